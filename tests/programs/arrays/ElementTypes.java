/** Loads, stores, clones and checks of arrays of each type. */
public class ElementTypes {
    static long primitives(int i) {
        int n = 1 + (i & 3), k = i % n;
        boolean[] z = new boolean[n]; byte[] b = new byte[n]; char[] c = new char[n]; short[] s = new short[n];
        int[] ints = new int[n]; long[] j = new long[n]; float[] f = new float[n]; double[] d = new double[n];
        int value = i * 0x9E3779B1;
        z[k] = value < 0; b[k] = (byte) value; c[k] = (char) value; s[k] = (short) value;
        ints[k] = value; j[k] = (long) value << 20; f[k] = value; d[k] = value / 3.0;
        long sum = 0;
        for (int at = 0; at < n; at++) {
            sum = sum * 31 + (z[at] ? 1 : 0) + b[at] + c[at] + s[at] + ints[at] + j[at] + (long) f[at] + (long) d[at];
        }
        return sum;
    }

    static final int[] INDICES = {-1, 3, 4, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 29, 1 << 30, 2};
    static boolean[] z = new boolean[3]; static byte[] b = new byte[3]; static char[] c = new char[3];
    static short[] s = new short[3]; static int[] ints = new int[3]; static long[] j = new long[3];
    static float[] f = new float[3]; static double[] d = new double[3]; static Object[] objects = new Object[3];

    static long load(int type, int at) {
        return switch (type) {
            case 0 -> z[at] ? 1 : 0; case 1 -> b[at]; case 2 -> c[at]; case 3 -> s[at]; case 4 -> ints[at];
                    case 5 -> j[at];
            case 6 -> (long) f[at]; case 7 -> (long) d[at]; default -> objects[at] == null ? 0 : 1;
        };
    }

    static long store(int type, int at) {
        switch (type) {
            case 0 -> z[at] = true; case 1 -> b[at] = -1; case 2 -> c[at] = 0xffff; case 3 -> s[at] = -1;
                    case 4 -> ints[at] = -1;
            case 5 -> j[at] = -1; case 6 -> f[at] = -1; case 7 -> d[at] = -1; default -> objects[at] = "";
        }
        return 0;
    }

    static int index(int i) { return i < Check.HOT ? i & 1 : INDICES[i & 7]; }

    static long clones(int i) {
        byte[] bytes = new byte[i % 19];
        long[][] rows = {{i}, null};
        if (bytes.length > 0) bytes[bytes.length - 1] = (byte) i;
        byte[] copy = bytes.clone();
        long[][] shallow = rows.clone();
        rows[0][0]++;
        rows[0] = null;
        return copy.length + (copy.length > 0 ? copy[copy.length - 1] : 0) * 31L + shallow[0][0]
                + (copy == bytes ? 1 : 0);
    }

    public static void main(String[] args) {
        Check.hot("primitives", ElementTypes::primitives);
        Check.hot("stores", i -> store(i % 9, index(i)));
        Check.hot("loads", i -> load(i % 9, index(i)));
        Check.hot("clones", ElementTypes::clones);
        Check.hot("negative lengths", i -> new long[i < Check.HOT ? 2 : -(i & 1)].length
                + new String[Check.HOT + 99 - i & 0x80000003].length);
        z = null; b = null; c = null; s = null; ints = null; j = null; f = null; d = null; objects = null;
        Check.show("null before bounds", Check.checksum(0, 9, i -> load(i, -1)),
                Check.checksum(0, 9, i -> store(i, -1)));
    }
}
