// flags: -Xmx64m
import java.util.concurrent.CountDownLatch;

/** Two thousand threads wait on one monitor through a collection, each with an object of its own. */
public class ThousandsOfThreads {
    static final int COUNT = 2000;
    static final Object LOCK = new Object();
    static boolean isOpen;
    static long sum;

    public static void main(String[] args) throws Exception {
        CountDownLatch arrived = new CountDownLatch(COUNT);
        Thread opener = new Thread(() -> Check.thrownBy(() -> {
            arrived.await();
            System.gc();
            Check.show("all alive", Thread.activeCount() > COUNT);
            synchronized (LOCK) {
                isOpen = true;
                LOCK.notifyAll();
            }
        }));
        opener.start();
        Check.inThreads(COUNT, number -> {
            long[] own = {number};
            synchronized (LOCK) {
                arrived.countDown();
                while (!isOpen) LOCK.wait();
                return sum += own[0];
            }
        });
        Check.show("sum", sum);
    }
}
