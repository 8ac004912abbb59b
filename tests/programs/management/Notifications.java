// flags: -Xmx128m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryNotificationInfo;
import java.lang.management.MemoryType;
import java.util.concurrent.CountDownLatch;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** Listeners hear of collections and of crossed thresholds, and contention is timed once that is switched on. */
public class Notifications {
    static volatile Object kept;

    static void makeGarbage() {
        for (int i = 0; i < 100_000; i++) kept = new int[60];
    }

    public static void main(String[] args) throws Exception {
        var collected = new CountDownLatch(1);
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, unused) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcCause().equals("System.gc()") && info.getGcAction().equals("end of major GC")) collected.countDown();
            }, null, null);
        }
        var crossed = new CountDownLatch(1);
        var stayed = new CountDownLatch(1);
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((notification, unused) -> {
            (notification.getType().equals(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED) ? crossed : stayed).countDown();
        }, null, null);
        var old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().get();
        old.setUsageThreshold(16 << 20);
        old.setCollectionUsageThreshold(16 << 20);
        System.out.println(old.isUsageThresholdExceeded());
        kept = new byte[20 << 20];
        System.gc();
        collected.await();
        crossed.await();
        stayed.await();
        System.out.println(old.isUsageThresholdExceeded() + " " + old.getUsageThresholdCount());

        // Compiled code fills the nursery beyond its end, and no usage may then exceed what is committed.
        for (int round = 0; round < 6; round++) {
            makeGarbage();
            for (var collector : ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class)) collector.getLastGcInfo();
        }

        var threads = ManagementFactory.getThreadMXBean();
        long id = Thread.currentThread().getId();
        var before = threads.getThreadInfo(id);
        threads.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(5);
        var after = threads.getThreadInfo(id);
        System.out.println(before.getWaitedTime() + " " + (after.getWaitedTime() > 0) + " " + (after.getWaitedCount() - before.getWaitedCount()));
    }
}
