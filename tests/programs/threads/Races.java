// flags: -Xmx48m
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToLongFunction;

/**
 * Class initialisation, compilation, deoptimisation, contended locks, collection and unloading, all at once. Each round
 * loads the same classes afresh, and four threads race into them.
 */
public class Races {
    static final int THREADS = 4, ROUNDS = 6, CALLS = 6000;

    public static class Shape { int sides() { return 3; } }
    public static class Square extends Shape { @Override int sides() { return 4; } }

    public static class Slow {
        static final AtomicInteger RUNS = new AtomicInteger();
        static int[] table;

        static {
            RUNS.incrementAndGet();
            Thread.yield();
            System.gc();
            table = new int[] {7};
        }
    }

    public static class Work implements IntToLongFunction {
        static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 0));
        static final MethodHandle EPOCH = SITE.dynamicInvoker();
        static volatile int published;
        static volatile Shape shape = new Shape();
        long total;

        /** Gives the number of things that it saw which cannot be. */
        int step(int i) throws Throwable {
            int atLeast = published, wrong = (int) EPOCH.invokeExact() < atLeast ? 1 : 0;
            Shape seen = shape;
            int[] boxed = {i};
            synchronized (this) {
                total += boxed[0];
                if (seen.sides() != (seen.getClass() == Shape.class ? 3 : 4)) wrong++;
                if (i > CALLS / 2 && Slow.table[0] * Slow.RUNS.get() != 7) wrong++;
            }
            return wrong;
        }

        static class Changes {
            static void make(int i) {
                if (i == CALLS * 3 / 4) shape = new Square();
                if (i % 2000 != 0) return;
                SITE.setTarget(MethodHandles.constant(int.class, i));
                MutableCallSite.syncAll(new MutableCallSite[] {SITE});
                published = i;
            }
        }

        @Override public long applyAsLong(int thread) {
            if (thread < 0) return total;
            long wrong = 0;
            try {
                for (int i = 0; i < CALLS; i++) {
                    if (thread == 0) Changes.make(i);
                    if (thread == 1 && i % 1000 == 0) Thread.getAllStackTraces();
                    wrong += step(i);
                }
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            return wrong;
        }
    }

    public static void main(String[] args) throws Exception {
        java.net.URL[] classPath = {Races.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int round = 0; round < ROUNDS; round++) {
            ClassLoader loader = new java.net.URLClassLoader(classPath, null);
            IntToLongFunction work = (IntToLongFunction) loader.loadClass("Races$Work").getConstructor().newInstance();
            CyclicBarrier start = new CyclicBarrier(THREADS);
            long[] wrong = new long[THREADS];
            Check.inThreads(THREADS, thread -> {
                start.await();
                return wrong[thread] = work.applyAsLong(thread);
            });
            Check.show("wrong", java.util.Arrays.toString(wrong), "total", work.applyAsLong(-1));
        }
    }
}
