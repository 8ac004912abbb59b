/** Exceptions from small callees that are inlined: which handler takes them, what the locals hold, and their traces. */
public class ThroughInlinedCalls {
    static final class Signal extends RuntimeException {
        Signal() { super(null, null, false, false); }
    }

    static final int[] TABLE = {1, 2, 3, 4};
    static int progress;

    static int leaf(int fault, Object value) {
        progress = 1;
        int result = 100 / (fault == 1 ? 0 : 7);
        progress = 2;
        result += TABLE[fault == 2 ? 4 : 1];
        progress = 3;
        result += ((String) value).length();
        progress = 4;
        if (fault == 5) throw new Signal();
        if (fault == 6) throw null;
        return result + new int[fault == 7 ? -1 : 1].length;
    }

    static int middle(int fault) {
        try {
            return 1 + leaf(fault, fault == 3 ? null : fault == 4 ? TABLE : "text");
        } catch (ArithmeticException | ClassCastException e) {
            return -progress;
        }
    }

    static long outer(int fault, int i) {
        long stage = i;
        double real = 0.5;
        String text = "a";
        try {
            stage += middle(0);
            real = i;
            text = "bc";
            stage = stage * 3 + middle(fault);
            text = "def";
        } catch (NullPointerException | Signal e) {
            stage = -stage;
        }
        return stage * 100 + progress * 10 + text.length() + (long) real;
    }

    static int unwinding(int depth) {
        if (depth == 0) throw new Signal();
        if (depth % 3 != 0) return unwinding(depth - 1) + 1;
        try {
            return unwinding(depth - 1);
        } catch (Signal e) {
            if (depth < 6) throw e;
            return depth * 100;
        }
    }

    public static void main(String[] args) {
        Check.hot("first thrown when hot", i -> outer(i < Check.HOT ? 0 : i & 7, i));
        Check.hot("thrown now and then", i -> outer(i % 8 == 0 ? i >> 3 & 7 : 0, i));
        Check.show("rethrown", Check.checksum(0, 5000, i -> unwinding(i % 9)));
        for (int fault : new int[] {2, 7}) {
            try {
                outer(fault, 0);
            } catch (RuntimeException e) {
                Check.show(e.toString(), (Object[]) e.getStackTrace());
            }
        }
    }
}
