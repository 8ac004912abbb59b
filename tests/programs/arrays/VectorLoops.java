import java.util.Arrays;

/** Maps and reductions that invite vectorising, at every short length and with arrays that overlap. */
public class VectorLoops {
    static final int SIZE = 72;
    static final byte[] BYTES = new byte[SIZE];
    static final short[] SHORTS = new short[SIZE];
    static final int[] INTS = new int[SIZE], OTHER = new int[SIZE];
    static final float[] FLOATS = new float[SIZE];

    static void shifted(int[] to, int[] from, int distance, int count) {
        for (int i = 0; i < count; i++) to[i + distance] = from[i] * 3 + 1;
    }

    static void narrow(int count) {
        for (int i = 0; i < count; i++) BYTES[i] = (byte) ((BYTES[i] >>> 2) + (BYTES[i] & 0xff) * 3 + i);
        for (int i = 0; i < count; i++) SHORTS[i] = (short) (SHORTS[i] * 5 + (SHORTS[i] >>> 9) + BYTES[i]);
    }

    static long integerReductions(int count) {
        int sum = 0, least = Integer.MAX_VALUE, hash = 1;
        long wide = 0;
        for (int i = 0; i < count; i++) sum += INTS[i] * OTHER[i];
        for (int i = 0; i < count; i++) wide += INTS[i];
        for (int i = 0; i < count; i++) least = Math.min(least, INTS[i]);
        for (int i = 0; i < count; i++) hash = hash * 31 + BYTES[i];
        return sum + wide * 3 + least * 5L + hash * 7L;
    }

    /** The order of the additions shows in the result. */
    static long floatSum(int count) {
        float sum = 0;
        for (int i = 0; i < count; i++) sum += FLOATS[i];
        return Check.bits(sum);
    }

    public static void main(String[] args) {
        for (int i = 0; i < SIZE; i++) FLOATS[i] = (INTS[i] = (i + 1) * 0x9E3779B1) / (float) (1 << i % 23);
        Check.corners("overlap", 6 * 66, i -> {
            shifted(INTS, INTS, i % 6, i / 6);
            return Arrays.hashCode(INTS);
        }, i -> {
            shifted(OTHER, INTS, 1, i % 64 == 0 ? 64 : 2);
            return OTHER[2];
        });
        Check.corners("narrow", SIZE + 2, i -> {
            narrow(i);
            return Arrays.hashCode(BYTES) * 31L + Arrays.hashCode(SHORTS);
        }, i -> {
            narrow(i % 64 == 0 ? 64 : 1);
            return SHORTS[0];
        });
        Check.corners("integer reductions", SIZE + 2, VectorLoops::integerReductions,
                i -> integerReductions(i % 64 == 0 ? 64 : 1));
        Check.corners("float sum", SIZE + 2, VectorLoops::floatSum, i -> floatSum(i % 64 == 0 ? 64 : 2));
    }
}
