// flags: -Xss512k
/**
 * Stack overflow in compiled frames, with locks and finally blocks on the way out, and cold paths taken at the bottom.
 */
public class OverflowInHotCode {
    static final Object LOCK = new Object();
    static int entered, left;

    static int guarded(int depth) {
        if (depth == 0) return 0;
        synchronized (LOCK) {
            entered++;
            try {
                return guarded(depth - 1) + 1;
            } finally {
                left++;
            }
        }
    }

    /** The handler is first reached with almost no stack left. */
    static long recovering(int depth, long a, double b) {
        if (depth == 0) return 42;
        try {
            return recovering(depth - 1, a + 1, b + 1);
        } catch (StackOverflowError e) {
            return a == (long) b ? -1 : -2;
        }
    }

    interface Walker { int walk(int depth, int[] cell); }

    static final Walker WALKER = (depth, cell) -> depth == 0
            ? cell[0] : OverflowInHotCode.WALKER.walk(depth - 1, new int[] {depth});

    public static void main(String[] args) {
        Check.hot("shallow", i -> guarded(i & 3) + recovering(i & 3, i, i) + WALKER.walk(i & 3, new int[1]));
        for (int round = 0; round < 3; round++) {
            Check.show("guarded", Check.outcome(() -> guarded(-1)), entered == left, Thread.holdsLock(LOCK));
            Check.show("recovering", recovering(-1, 0, 0));
            Check.show("allocating", Check.outcome(() -> WALKER.walk(-1, new int[1])));
        }
    }
}
