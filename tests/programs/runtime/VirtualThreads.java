// jdk: 21
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

public class VirtualThreads {
    public static void main(String[] args) throws Exception {
        AtomicLong sum = new AtomicLong();
        CountDownLatch allStarted = new CountDownLatch(500);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 500; i++) {
                int value = i;
                executor.submit(() -> {
                    allStarted.countDown();
                    allStarted.await();
                    Thread.sleep(Duration.ofMillis(1));
                    return sum.addAndGet(value);
                });
            }
        }
        System.out.println(sum);

        List<Object> seen = new ArrayList<>();
        Thread parked = Thread.ofVirtual().name("parked").unstarted(() -> {
            Thread self = Thread.currentThread();
            while (!self.isInterrupted()) LockSupport.park();
            seen.addAll(List.of(self.isVirtual(), self.isDaemon(), self.getName(), self.getThreadGroup().getName()));
        });
        System.out.println(parked.getState());
        parked.start();
        while (parked.getState() != Thread.State.WAITING) Thread.yield();
        System.out.println(Thread.getAllStackTraces().containsKey(parked) + " " + (parked.getStackTrace().length > 0));
        parked.interrupt();
        parked.join();
        System.out.println(seen + " " + parked.getState());

        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> System.out.println(e)).start(() -> {
            throw new IllegalStateException("uncaught");
        }).join();
    }
}
