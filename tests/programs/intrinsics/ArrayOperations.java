import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Filling, comparing, hashing and summing arrays, at every short length and alignment. */
public class ArrayOperations {
    static long bytes(int length, int from) {
        byte[] a = new byte[length + 4], b = new byte[length + 4];
        Arrays.fill(a, from, from + length, (byte) -3);
        return Arrays.mismatch(a, b) + Arrays.hashCode(a) * 3L + (Arrays.equals(a, b) ? 1 : 0);
    }

    /** The arrays differ only in their last element. */
    static long lastDiffers(int length) {
        byte[] bytes = new byte[length]; char[] chars = new char[length]; short[] shorts = new short[length];
        int[] ints = new int[length]; long[] longs = new long[length];
        bytes[length - 1] = -1; chars[length - 1] = 0xff00; shorts[length - 1] = -256; ints[length - 1] = 1 << 31;
                longs[length - 1] = 1L << 63;
        return Arrays.compare(bytes, new byte[length]) + Arrays.compareUnsigned(bytes, new byte[length]) * 3L
                + Arrays.mismatch(chars, new char[length]) * 5L + Arrays.mismatch(ints, new int[length + 1]) * 7L
                + Arrays.compare(longs, new long[length]) * 11L + Arrays.hashCode(chars) * 13L
                + Arrays.hashCode(shorts) * 17L + Arrays.hashCode(ints);
    }

    public static void main(String[] args) {
        Check.corners("bytes", 70 * 6, i -> bytes(i / 6, i % 6), i -> bytes(0, i & 1));
        Check.show("last differs", Check.checksum(1, 70, ArrayOperations::lastDiffers),
                Check.checksum(0, 3000, i -> lastDiffers(1 + i % 9)));
        double[] nans = {0, 1, Double.NaN, 0.0}, otherNans = {0, 1, Double.longBitsToDouble(-1), -0.0};
        Check.hot("NaNs and zeroes", i -> Arrays.mismatch(nans, otherNans));
        byte[] data = new byte[1100];
        for (int i = 0; i < data.length; i++) data[i] = (byte) (i * i + 200);
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            Check.corners(sum.getClass().getSimpleName(), 70, i -> {
                sum.update(data, i % 9, i < 66 ? i : 1030 + i);
                return sum.getValue();
            }, i -> {
                sum.update(i);
                return sum.getValue();
            });
        }
    }
}
