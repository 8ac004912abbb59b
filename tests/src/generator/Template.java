// A generated program. Arguments, if any, name the tests to run.
// flags: FLAGS
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

public class Template {
    static final int LENGTH = 32, WIDE = 200;

    /** Phase 0 is tame; 1 has extreme numbers, 2 new receivers, 3 nulls, zeroes and short arrays; 4 is tame again. */
    static final int[] CALLS_BY_PHASE = {WARM_CALLS, 300, 300, 300, LAST_CALLS};

    static final long[] EXTREME_LONGS = {
        0, 1, -1, 31, 32, 63, 64, 127, -128, 65_535, -32_768, Integer.MAX_VALUE, Integer.MIN_VALUE,
        Integer.MAX_VALUE - 1, Integer.MIN_VALUE + 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE,
    };
    static final double[] EXTREME_DOUBLES = {
        0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE,
        Float.MIN_VALUE, -Float.MAX_VALUE, 0x1p31, -0x1p63, 0.49999999999999994, -2.5,
    };

    interface Test {
        long call(int phase, int a, long b, double c, int divisor, Node node, Shape shape, Object any, int[] data);
    }

    interface Shape {
        int area(int scale);

        default long twice(long x) { return x * 2 + area((int) x); }
    }

    record Square(int side) implements Shape {
        public int area(int scale) { return side * side + scale; }
    }

    record Strip(long length) implements Shape {
        public int area(int scale) { return (int) (length >> 3) ^ scale; }

        public long twice(long x) { return x - length; }
    }

    static final class Hollow implements Shape {
        public int area(int scale) {
            if ((scale & 7) == 0) throw new Failure(scale);
            return -scale;
        }
    }

    static final class Failure extends RuntimeException {
        final int code;

        Failure(int code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    static final class Node {
        boolean z; byte b; short s; char c; int i; long j; float f; double d;
        Node next;

        Node(int i, long j, Node next) {
            this.i = i;
            this.j = j;
            this.next = next;
        }

        synchronized int bump(int by) { return i += by; }
    }

    static boolean sz; static byte sb; static short ss; static char sc;
    static int si; static volatile long sj; static float sf; static double sd;
    static boolean[] az; static byte[] ab; static short[] as; static char[] ac;
    static int[] ai; static long[] aj; static float[] af; static double[] ad;
    static byte[] wb, vb; static short[] ws, vs; static char[] wc, vc; static int[] wi, vi;
    static long[] wj, vj; static float[] wf, vf; static double[] wd, vd;
    static Node escaped;
    static Node[] nodes;
    static long random;

    static long mix(long hash, long value) { return (Long.rotateLeft(hash, 23) ^ value) * 0x9E3779B97F4A7C15L + 1; }

    static long mix(long hash, boolean value) { return mix(hash, value ? 1 : 2); }

    static long mix(long hash, double value) { return mix(hash, Double.doubleToLongBits(value)); }

    static long mix(long hash, Node n) {
        if (n == null) return hash + 1;
        long integers = (n.z ? 1 : 0) + n.b * 3 + n.s * 5 + n.c * 7 + n.i * 11L + n.j;
        return mix(mix(mix(hash, integers), n.f), n.d) + (n.next == null ? 0 : n.next.i);
    }

    static int next(int bound) {
        random = random * 6364136223846793005L + 1442695040888963407L;
        return (int) (random >>> 33) % bound;
    }

    /** Gives each test the same start, so that a fault in one does not show in the others. */
    static void reset() {
        random = 1;
        sz = false; sb = 1; ss = 2; sc = 3; si = 4; sj = 5; sf = 6; sd = 7;
        az = new boolean[LENGTH]; ab = new byte[LENGTH]; as = new short[LENGTH]; ac = new char[LENGTH];
        ai = new int[LENGTH]; aj = new long[LENGTH]; af = new float[LENGTH]; ad = new double[LENGTH];
        nodes = new Node[LENGTH];
        for (int k = 0; k < LENGTH; k++) {
            int v = next(200_000) - 100_000;
            az[k] = v > 0; ab[k] = (byte) v; as[k] = (short) v; ac[k] = (char) v;
            ai[k] = v; aj[k] = (long) v * v * v; af[k] = v / 8f; ad[k] = v / 7.0;
            nodes[k] = new Node(v, k, null);
        }
        escaped = nodes[0];
        wb = new byte[WIDE]; ws = new short[WIDE]; wc = new char[WIDE]; wi = new int[WIDE];
        wj = new long[WIDE]; wf = new float[WIDE]; wd = new double[WIDE];
        vb = wb.clone(); vs = ws.clone(); vc = wc.clone(); vi = wi.clone();
        vj = wj.clone(); vf = wf.clone(); vd = wd.clone();
        for (int k = 0; k < WIDE; k++) {
            int v = next(1 << 30) * 5;
            wb[k] = (byte) v; ws[k] = (short) v; wc[k] = (char) v; wi[k] = v;
            wj[k] = (long) v * v * v; wf[k] = v / 8f; wd[k] = v / 7.0;
        }
    }

    static long state(long hash) {
        hash = mix(mix(mix(mix(mix(hash, sz), sb + ss * 3 + sc * 5 + si * 7L + sj), sf), sd), escaped);
        for (int k = 0; k < LENGTH; k++) {
            hash = mix(mix(hash, az[k]), ab[k] + as[k] * 3 + ac[k] * 5 + ai[k] * 7L + aj[k]);
            hash = mix(mix(mix(hash, af[k]), ad[k]), nodes[k]);
        }
        return hash + Arrays.deepHashCode(new Object[] {wb, vb, ws, vs, wc, vc, wi, vi, wj, vj, wf, vf, wd, vd});
    }

    static long callOnce(Test test, int phase, Node node, int[] data) {
        int a = next(200) - 20, divisor = next(9) + 1;
        long b = next(1 << 30) * 5L;
        double c = next(4000) / 16.0 - 50;
        Shape shape = new Square(a);
        Object any = node;
        if (phase >= 1 && phase <= 3) {
            if (next(2) == 0) a = (int) EXTREME_LONGS[next(EXTREME_LONGS.length)];
            if (next(2) == 0) b = EXTREME_LONGS[next(EXTREME_LONGS.length)];
            if (next(2) == 0) c = EXTREME_DOUBLES[next(EXTREME_DOUBLES.length)];
            if (next(4) == 0) divisor = -1;
        }
        if (phase == 2 || phase == 3) {
            if (next(2) == 0) shape = next(3) == 0 ? new Hollow() : new Strip(b);
            if (next(4) == 0) any = shape;
            if (next(4) == 0) data = ai;
        }
        if (phase == 3) {
            switch (next(10)) {
                case 0 -> divisor = 0;
                case 1 -> node = null;
                case 2 -> shape = null;
                case 3 -> any = null;
                case 4 -> data = null;
                case 5, 6 -> data = Arrays.copyOf(data, next(LENGTH));
                default -> {}
            }
        }
        try {
            return test.call(phase, a, b, c, divisor, node, shape, any, data);
        } catch (RuntimeException e) {
            return e.getClass().getName().hashCode();
        }
    }

    /** A test that holds its own long loop is called once, and steps through the phases by itself. */
    static void run(String[] wanted, String name, boolean loopsItself, Test test) {
        if (wanted.length > 0 && !List.of(wanted).contains(name)) return;
        reset();
        StringBuilder line = new StringBuilder(name);
        int[] data = ai.clone();
        for (int phase = 0; phase < (loopsItself ? 1 : CALLS_BY_PHASE.length); phase++) {
            long hash = 0;
            Node node = new Node(phase, 9, new Node(1, 2, null));
            for (int k = loopsItself ? 1 : CALLS_BY_PHASE[phase]; k > 0; k--) {
                hash = mix(hash, callOnce(test, phase, node, data));
            }
            boolean leftLocked = Thread.holdsLock(node) || Thread.holdsLock(escaped)
                    || Thread.holdsLock(Template.class);
            line.append(' ').append(Long.toHexString(state(mix(mix(hash, node), Arrays.hashCode(data)))));
            if (leftLocked) line.append(" (left locked)");
        }
        System.out.println(line);
    }

    // TESTS
    public static void main(String[] args) {
        // CALLS
    }
}
