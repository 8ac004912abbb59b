import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;

/** JDK 17 can still stop and suspend a thread. Later ones refuse, or no longer have the methods. */
public class StopAndSuspend {
    static final Object LOCK = new Object();
    static volatile long laps;

    static void call(Thread thread, String method) throws Exception {
        Thread.class.getMethod(method).invoke(thread);
    }

    static void spin() {
        synchronized (LOCK) {
            for (;;) laps++;
        }
    }

    static Thread start(String name, Check.Action work) throws InterruptedException {
        CountDownLatch begun = new CountDownLatch(1);
        Thread thread = new Thread(() -> Check.show(name, Check.thrownBy(() -> {
            begun.countDown();
            work.run();
        })));
        thread.start();
        begun.await();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        Check.show("can stop", Runtime.version().feature() == 17);
        if (Runtime.version().feature() != 17) return;

        Thread sleeper = start("asleep", () -> Thread.sleep(600_000));
        while (sleeper.getState() != Thread.State.TIMED_WAITING) Thread.yield();
        call(sleeper, "stop");
        sleeper.join();

        Thread spinner = start("in a loop", StopAndSuspend::spin);
        while (laps < 300_000) Thread.yield();
        call(spinner, "suspend");
        boolean isSuspended = ManagementFactory.getThreadMXBean().getThreadInfo(spinner.getId()).isSuspended();
        long before = laps;
        System.gc();
        Check.show("suspended", isSuspended, laps == before);
        call(spinner, "resume");
        while (laps == before) Thread.yield();
        call(spinner, "stop");
        spinner.join();
        synchronized (LOCK) {
            Check.show("its lock", "is free");
        }
    }
}
