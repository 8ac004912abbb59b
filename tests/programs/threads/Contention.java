import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that fight over monitors, locks and atomics while others hash the monitor and collect. */
public class Contention {
    static final int THREADS = 4, LAPS = 10_000;
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final AtomicLong ATOMIC = new AtomicLong();
    static long underMonitor, underClass, underLock;
    static int turn;

    static synchronized void addUnderClass(int amount) { underClass += amount; }

    static void lap(int thread, int lap) {
        synchronized (MONITOR) {
            long seen = underMonitor;
            if (lap % 2500 == 0) Thread.yield();
            if (lap == LAPS / 2 + thread) System.gc();
            if (lap == 100) MONITOR.hashCode();
            underMonitor = seen + lap;
        }
        addUnderClass(thread);
        ATOMIC.addAndGet(lap);
        LOCK.lock();
        try {
            underLock++;
        } finally {
            LOCK.unlock();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Check.inThreads(THREADS, thread -> {
            for (int lap = 0; lap < LAPS; lap++) lap(thread, lap);
            return 0;
        });
        Check.show("totals", underMonitor, underClass, underLock, ATOMIC.get());

        StringBuilder order = new StringBuilder();
        Check.inThreads(THREADS, thread -> {
            for (int round = 0; round < 100; round++) {
                synchronized (order) {
                    synchronized (order) {
                        while (turn % THREADS != thread) order.wait();
                    }
                    order.append(thread);
                    turn++;
                    order.notifyAll();
                }
            }
            return 0;
        });
        Check.show("taking turns", order.toString().equals("0123".repeat(100)));
    }
}
