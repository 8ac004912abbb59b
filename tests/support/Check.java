import java.util.concurrent.Callable;

/** What the test programs share: ways to make code hot, and to print what it computes. */
final class Check {
    /** Enough calls for every tier. */
    static final int HOT = 20_000;

    static final long[] INTEGERS = {
        0, 1, -1, 2, -7, 31, 32, 33, 63, 64, 127, -128, 255, 0x8000, 0xffff, Integer.MAX_VALUE, Integer.MIN_VALUE,
        0xffffffffL, 1L << 32, (1L << 53) + 1, 0x123456789abcdefL, Long.MAX_VALUE, Long.MIN_VALUE,
    };
    static final double[] REALS = {
        0.0, -0.0, 1, -1, 0.5, -0.5, 0.49999999999999994, 1.5, -2.5, 1e10, -0x1p31, 0x1p31, 0x1p52 + 1, 0x1p63, -0x1p63,
        Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
    };

    interface Step { long apply(int i) throws Throwable; }

    interface OnIntegers { long apply(long a, long b) throws Throwable; }

    interface OnReals { long apply(double a, double b) throws Throwable; }

    interface Action { void run() throws Throwable; }

    private static Object garbage;

    private Check() {}

    static long mix(long hash, long value) {
        return (hash ^ hash >>> 31 ^ value) * 0x9E3779B97F4A7C15L + 1;
    }

    /** The bits of a number, with every NaN alike. */
    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    static void show(String name, Object... values) {
        StringBuilder line = new StringBuilder(name).append(':');
        for (Object value : values) line.append(' ').append(value);
        System.out.println(line);
    }

    /** The result, or the class of what was thrown. */
    static Object outcome(Callable<?> action) {
        try {
            return action.call();
        } catch (Throwable e) {
            return e.getClass().getSimpleName();
        }
    }

    static Object thrownBy(Action action) {
        try {
            action.run();
            return "nothing";
        } catch (Throwable e) {
            return e.getClass().getSimpleName();
        }
    }

    /** A checksum of the steps in a range. An exception counts by its class. */
    static String checksum(int from, int to, Step step) {
        long hash = 0;
        int thrown = 0;
        for (int i = from; i < to; i++) {
            long value;
            try {
                value = step.apply(i);
            } catch (Throwable e) {
                value = e.getClass().getName().hashCode();
                thrown++;
            }
            hash = mix(hash, value);
        }
        String text = Long.toHexString(hash);
        return thrown == 0 ? text : text.concat("/thrown=").concat(Integer.toString(thrown));
    }

    /** Shows checksums of the first steps, of those that warm the code up, and of those from HOT on. */
    static void hot(String name, Step step) {
        show(name, checksum(0, 50, step), checksum(50, HOT, step), checksum(HOT, HOT + 200, step));
    }

    /** Tries every pair of corner values while cold, and again after a warm-up that has seen none of them. */
    static void integerCorners(String name, OnIntegers operation) {
        int n = INTEGERS.length;
        corners(name, n * n, i -> operation.apply(INTEGERS[i / n], INTEGERS[i % n]), i -> operation.apply(i + 100, 5));
    }

    static void realCorners(String name, OnReals operation) {
        int n = REALS.length;
        corners(name, n * n, i -> operation.apply(REALS[i / n], REALS[i % n]), i -> operation.apply(i + 7.25, 3));
    }

    /** Shows the checksums of the {@code count} corner cases, of a tame warm-up, and of the corner cases again. */
    static void corners(String name, int count, Step corner, Step tame) {
        show(name, checksum(0, count, corner), checksum(0, HOT, tame), checksum(0, count, corner));
    }

    /** Allocates enough garbage to fill the nursery of a small heap. */
    static void churn(int mebibytes) {
        for (int i = 0; i < mebibytes * 256; i++) garbage = new byte[4096];
        garbage = null;
    }

    /** Runs the step once on each of {@code count} threads, with the thread's number, and waits for them. */
    static void inThreads(int count, Step step) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) {
            int number = i;
            threads[i] = new Thread(() -> {
                try {
                    step.apply(number);
                } catch (Throwable e) {
                    show("a thread failed", e);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
    }
}
