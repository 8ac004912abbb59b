import java.nio.ByteBuffer;
import java.util.Arrays;

/** Filling, copying, comparing and hashing arrays, at each length where the method of doing so changes. */
public class ArrayEdges {
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130};

    static long fills(int length, int from, int end) {
        byte[] b = new byte[length];
        char[] c = new char[length];
        short[] s = new short[length];
        int[] i = new int[length];
        long[] l = new long[length];
        float[] f = new float[length];
        double[] d = new double[length];
        boolean[] z = new boolean[length];
        Arrays.fill(b, (byte) -2);
        Arrays.fill(l, Long.MIN_VALUE);
        Arrays.fill(f, -1.5f);
        byte[] oldBytes = b.clone();
        long[] oldLongs = l.clone();
        Arrays.fill(b, from, end, (byte) 3);
        Arrays.fill(c, from, end, '\u80f1');
        Arrays.fill(s, from, end, (short) -300);
        Arrays.fill(i, from, end, 0x89abcdef);
        Arrays.fill(l, from, end, 0x123456789abcdefL);
        Arrays.fill(f, from, end, 2.1f);
        Arrays.fill(d, from, end, -0.0);
        Arrays.fill(z, from, end, true);
        return Arrays.hashCode(new int[] {
            Arrays.hashCode(b), Arrays.hashCode(c), Arrays.hashCode(s), Arrays.hashCode(i), Arrays.hashCode(l),
            Arrays.hashCode(f), Arrays.hashCode(d), Arrays.hashCode(z), Arrays.mismatch(b, oldBytes),
            Arrays.mismatch(l, oldLongs), Arrays.compare(s, new short[length]), Arrays.mismatch(d, new double[length]),
            Arrays.equals(b, oldBytes) ? 1 : 0, Arrays.equals(l, oldLongs) ? 1 : 0,
            Arrays.equals(c, new char[length]) ? 1 : 0, Arrays.equals(z, new boolean[end]) ? 1 : 0,
            ByteBuffer.wrap(b, from, end - from).hashCode(),
            ByteBuffer.allocateDirect(length).put(b).flip().mismatch(ByteBuffer.wrap(oldBytes))
        });
    }

    static long overlappingCopies(int count, int from, int to) {
        byte[] bytes = new byte[count + 3];
        int[] ints = new int[count + 3];
        Integer[] boxes = new Integer[count + 3];
        Object[] objects = new Object[count + 3];
        for (int i = 0; i < bytes.length; i++) boxes[i] = ints[i] = 1000 + (bytes[i] = (byte) i);
        System.arraycopy(bytes, from, bytes, to, count);
        System.arraycopy(ints, from, ints, to, count);
        System.arraycopy(boxes, from, boxes, to, count);
        System.arraycopy(boxes, to, objects, from, count);
        return Check.mix(Check.mix(Arrays.hashCode(bytes), Arrays.hashCode(ints)), Arrays.hashCode(objects));
    }

    public static void main(String[] args) {
        int n = LENGTHS.length;
        int[] small = new int[5];
        Check.corners("fills", n * n,
                i -> fills(LENGTHS[i / n], LENGTHS[i % n] - 1, LENGTHS[i / n] - i % 3 + i % 7 / 6),
                i -> {
                    Arrays.fill(small, i & 3, 4, i);
                    return Arrays.hashCode(small);
                });
        Check.show("copies",
                Check.checksum(0, n * 36, i -> overlappingCopies(LENGTHS[i / 36], i / 6 % 6 - 1, i % 6 - 1)));
        int[] none = null;
        Check.show("null", Arrays.hashCode(none), Arrays.equals(none, none), Arrays.equals(none, new int[0]),
                Arrays.equals(small, none), Check.checksum(0, 1, i -> {
                    Arrays.fill(none, 1);
                    return 0;
                }));
    }
}
