import java.util.concurrent.locks.LockSupport;

public class ThreadLives {
    static int depth;

    static void descend() {
        depth++;
        descend();
    }

    static int depthWith(long stackSize) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, ThreadLives::descend, "deep", stackSize);
        thread.setUncaughtExceptionHandler((t, e) -> System.out.println(e));
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        System.out.println(main.getName() + " " + main.getPriority() + " " + main.getThreadGroup().getParent());
        System.out.println(depthWith(1) < depthWith(8 << 20));

        Thread once = new Thread(LockSupport::park);
        once.start();
        LockSupport.unpark(once);
        once.join();
        LockSupport.unpark(once);
        once.interrupt();
        System.out.println(once.isAlive() + " " + once.getState() + " " + once.getThreadGroup());
        try {
            once.start();
        } catch (IllegalThreadStateException e) {
            System.out.println(e);
        }
        LockSupport.parkUntil(1);
        LockSupport.parkNanos(-1);

        new Thread(() -> {
            try {
                main.join();
                System.out.println("main is " + main.getState());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
    }
}
