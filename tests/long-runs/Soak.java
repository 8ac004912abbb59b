import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;

/** Starts threads, allocates, loads and drops classes and recompiles for some minutes. Resident memory must level off. */
public class Soak {
    static final int PERIODS = 10, THREADS = 4;
    static final Map<Integer, Object> CACHE = new ConcurrentHashMap<>();

    static void work(int job) {
        try {
            IntUnaryOperator plugin = Load.plugin();
            for (int i = 0; i < 60_000; i++) {
                int value = plugin.applyAsInt(i % 20_000 == 19_999 ? -i : i);
                if (i % 16 == 0) CACHE.put((job * 3750 + i / 16) % 100_000, new int[value & 63]);
                if (i % 1000 == 0) synchronized (CACHE) { ("name " + job + " " + i).intern(); }
            }
            CACHE.put(-1 - job % 16, ByteBuffer.allocateDirect(4096));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1);
        });
        long periodNanos = (long) (Double.parseDouble(args[0]) * 60e9 / PERIODS), start = System.nanoTime();
        long[] peaks = new long[2];
        int jobs = 0;
        System.out.println("| Period | Threads and loaders | Classes unloaded | Peak resident MiB |\n|---|---|---|---|");
        for (int period = 1; period <= PERIODS; period++) {
            long peak = 0;
            while (System.nanoTime() - start < period * periodNanos) {
                Thread[] threads = new Thread[THREADS];
                for (int i = 0; i < THREADS; i++) {
                    int job = jobs++ % 500_000;
                    (threads[i] = new Thread(() -> work(job))).start();
                }
                for (Thread thread : threads) thread.join();
                peak = Math.max(peak, Load.mebibytes("VmRSS"));
            }
            long unloaded = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
            System.out.printf("| %d | %d | %d | %d |%n", period, jobs, unloaded, peak);
            int half = period > PERIODS / 2 ? 1 : 0;
            peaks[half] = Math.max(peaks[half], peak);
        }
        if (peaks[1] > peaks[0] * 1.1) throw new AssertionError("memory grew by over a tenth in the second half");
    }
}
