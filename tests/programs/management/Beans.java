// flags: -Xms48m -Xmx64m -Dsetting=1
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import javax.management.ObjectName;

/** The figures of the beans move as the program acts. */
public class Beans {
    static class Late {}

    static volatile Object kept;

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(bean -> bean.getCollectionCount()).sum();
    }

    public static void main(String[] args) throws Exception {
        var runtime = ManagementFactory.getRuntimeMXBean();
        System.out.println(runtime.getInputArguments().contains("-Dsetting=1") + " " + (runtime.getPid() == ProcessHandle.current().pid()));
        System.out.println(runtime.getUptime() > 0 && runtime.getStartTime() <= System.currentTimeMillis());

        var classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        kept = new Late();
        System.out.println("classes " + (classes.getTotalLoadedClassCount() > loaded));

        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = threads.getCurrentThreadAllocatedBytes();
        kept = new byte[8 << 20];
        System.out.println("allocated MiB " + (threads.getCurrentThreadAllocatedBytes() - allocated >> 20));
        System.out.println("cpu " + (threads.getCurrentThreadCpuTime() > 0) + " " + (threads.getCurrentThreadUserTime() >= 0) + " " + threads.getThreadCpuTime(1 << 30));
        long started = threads.getTotalStartedThreadCount();
        var thread = new Thread(() -> System.out.println("peak " + (threads.getPeakThreadCount() >= threads.getThreadCount())));
        thread.start();
        thread.join();
        System.out.println("started " + (threads.getTotalStartedThreadCount() > started) + " " + threads.getThreadInfo(thread.getId()));

        long before = collections();
        System.gc();
        var heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println("heap " + (collections() > before) + " " + (heap.getUsed() > 8 << 20) + " " + (heap.getMax() <= 64 << 20));
        var pools = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.HEAP).toList();
        System.out.println("pools " + (pools.stream().mapToLong(pool -> pool.getCollectionUsage().getUsed()).sum() > 8 << 20));
        System.out.println("initial MiB " + (heap.getInit() >> 20));
        var others = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.NON_HEAP).toList();
        System.out.println("others " + others.stream().anyMatch(pool -> pool.getName().startsWith("Code") && pool.getUsage().getMax() > 0)
                + " " + others.stream().allMatch(pool -> pool.getUsage().getUsed() <= pool.getPeakUsage().getUsed()));
        System.out.println("last " + ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream()
                .anyMatch(bean -> bean.getLastGcInfo() != null && !bean.getLastGcInfo().getMemoryUsageAfterGc().isEmpty()));

        System.out.println(ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() == Runtime.getRuntime().availableProcessors());
        var diagnostics = ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class);
        for (String name : "ObjectAlignmentInBytes UseCompressedOops UseCompressedClassPointers CompactStrings MaxDirectMemorySize".split(" ")) {
            System.out.println(name + " " + diagnostics.getVMOption(name).getValue());
        }
        System.out.println(ManagementFactory.getPlatformMBeanServer().getAttribute(new ObjectName("java.lang:type=Memory"), "Verbose"));
    }
}
