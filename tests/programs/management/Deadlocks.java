import java.lang.management.ManagementFactory;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.ReentrantLock;

/** One deadlock of monitors, and one of a monitor and a ReentrantLock. */
public class Deadlocks {
    static class Left {}
    static class Right {}

    static final Phaser ALL_HOLD_ONE = new Phaser(4);

    static Thread start(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void holding(Object monitor, Runnable work) {
        synchronized (monitor) {
            work.run();
        }
    }

    static void then(Runnable work) {
        ALL_HOLD_ONE.arriveAndAwaitAdvance();
        work.run();
    }

    public static void main(String[] args) throws Exception {
        Object left = new Left(), right = new Right(), third = new Left();
        var lock = new ReentrantLock();
        Thread[] stuck = {
            start("a", () -> holding(left, () -> then(() -> holding(right, null)))),
            start("b", () -> holding(right, () -> then(() -> holding(left, null)))),
            start("c", () -> holding(third, () -> then(lock::lock))),
            start("d", () -> {
                lock.lock();
                then(() -> holding(third, null));
            }),
        };
        var bean = ManagementFactory.getThreadMXBean();
        while (bean.findDeadlockedThreads() == null || bean.findDeadlockedThreads().length < 4) Thread.sleep(5);
        System.out.println(bean.findMonitorDeadlockedThreads().length);
        for (Thread thread : stuck) {
            var info = bean.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName());
            for (var monitor : info.getLockedMonitors()) {
                System.out.println("  holds " + monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
            }
            for (var synchronizer : info.getLockedSynchronizers()) System.out.println("  holds " + synchronizer.getClassName());
            System.out.println("  " + bean.getThreadInfo(thread.getId(), 2).getStackTrace().length);
        }
    }
}
