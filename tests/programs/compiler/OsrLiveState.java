/** Loops that turn hot with operands on the stack, locks held, in a handler, in a constructor and in nested form. */
public class OsrLiveState {
    static final int LAPS = 120_000;

    record Pair(Object first, long second) {}

    static String join(long a, String b, double c, int[] d, long e) {
        return a + " " + b + " " + c + " " + d[0] + " " + e;
    }

    static String operands(int seed) {
        return join(seed * 0x100000001L, String.valueOf(seed), seed / 4.0, new int[] {seed++}, switch (seed) {
            default -> {
                long sum = 0;
                for (int i = 0; i < LAPS; i++) {
                    sum += seed++ ^ i;
                    if (i == LAPS - 10) System.gc();
                }
                yield sum;
            }
        });
    }

    static Pair uninitialisedObject(int seed) {
        return new Pair("kept", switch (seed) {
            default -> {
                long sum = seed;
                for (int i = 0; i < LAPS; i++) sum = sum * 3 + i;
                System.gc();
                yield sum;
            }
        });
    }

    static synchronized String locks(Object first, Object second) {
        long sum = 0;
        boolean heldInside;
        synchronized (first) {
            synchronized (second) {
                synchronized (first) {
                    for (int i = 0; i < LAPS; i++) sum += i % 7;
                }
                heldInside = Thread.holdsLock(first) && Thread.holdsLock(second);
            }
            for (int i = 0; i < LAPS; i++) sum ^= i * 3L;
        }
        return sum + " " + heldInside + " " + Thread.holdsLock(first) + " " + Thread.holdsLock(second);
    }

    static long thrownOutOfLock(Object lock) {
        synchronized (lock) {
            for (long i = LAPS, sum = 0; ; i--) sum += 1000 / i;
        }
    }

    static String inHandler() {
        long sum = 0;
        try {
            throw new IllegalStateException("caught");
        } catch (IllegalStateException e) {
            for (int i = 0; i < LAPS; i++) sum += i;
            return e.getMessage() + " " + sum;
        } finally {
            for (int i = 0; i < LAPS; i++) sum--;
            Check.show("finally", sum);
        }
    }

    /** The innermost loop turns hot first, and the others are then entered from it. */
    static long nested(int outer) {
        long sum = 0;
        Object changing = null;
        for (int a = 0; a < outer; a++) {
            for (int b = 0; b < 3; b++) {
                for (int c = a + b == 0 ? -LAPS : 0; c < 10; c++) sum += changing == null ? c : changing.hashCode();
                changing = b == 1 ? "text" : (Object) (long) a;
            }
        }
        return sum;
    }

    final long total;

    OsrLiveState() {
        long sum = 0;
        for (int i = 0; i < LAPS; i++) sum += (long) i * i;
        total = sum;
    }

    public static void main(String[] args) {
        Object first = new Object(), second = new Object();
        Check.show("operands", operands(3), operands(4));
        Check.show("uninitialised object", uninitialisedObject(5).second());
        Check.show("locks", locks(first, second), locks(first, first), Thread.holdsLock(OsrLiveState.class));
        Check.show("thrown out of a lock", Check.outcome(() -> thrownOutOfLock(first)), Thread.holdsLock(first));
        Check.show("in a handler", inHandler());
        Check.show("nested", nested(500), nested(2));
        Check.show("constructor", new OsrLiveState().total);
    }
}
