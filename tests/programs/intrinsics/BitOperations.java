/** Counting, reversing, rotating and reinterpreting bits, and unsigned arithmetic. */
public class BitOperations {
    static long counts(int a) {
        return Integer.bitCount(a) + Integer.numberOfLeadingZeros(a) * 100 + Integer.numberOfTrailingZeros(a) * 10_000;
    }

    static long counts(long a) {
        return Long.bitCount(a) + Long.numberOfLeadingZeros(a) * 100 + Long.numberOfTrailingZeros(a) * 10_000;
    }

    public static void main(String[] args) {
        Check.integerCorners("counts", (a, b) -> counts((int) (a ^ b)) * 1_000_000 + counts(a ^ b));
        Check.integerCorners("reverse", (a, b) -> Integer.reverse((int) a) + Long.reverse(b) * 3);
        Check.integerCorners("reverseBytes", (a, b) -> Integer.reverseBytes((int) a) + Long.reverseBytes(b) * 3
                + Short.reverseBytes((short) a) * 5L + Character.reverseBytes((char) b) * 7L);
        Check.integerCorners("rotate",
                (a, b) -> Integer.rotateLeft((int) a, (int) b) + Integer.rotateRight((int) a, 7) * 3L
                + Long.rotateRight(a, (int) b) * 5 + ((int) a << 5 | (int) a >> 27));
        Check.integerCorners("single bits", (a, b) -> Integer.highestOneBit((int) a) + Long.lowestOneBit(b) * 3
                + Long.signum(a) + (a & a - 1) + (~a & b));
        Check.integerCorners("compare", (a, b) -> Integer.compareUnsigned((int) a, (int) b)
                + Long.compareUnsigned(a, b) * 3 + Long.compare(a, b) * 9);
        Check.integerCorners("unsigned int division",
                (a, b) -> Integer.divideUnsigned((int) a, (int) b) * 31L + Integer.remainderUnsigned((int) a, (int) b));
        Check.integerCorners("unsigned long division",
                (a, b) -> Long.divideUnsigned(a, b) * 31 + Long.remainderUnsigned(a, b));
        Check.integerCorners("NaNs made canonical", (a, b) -> Float.floatToIntBits(Float.intBitsToFloat((int) a))
                + Double.doubleToLongBits(Double.longBitsToDouble(b)));
        Check.integerCorners("quiet NaNs kept",
                (a, b) -> Float.floatToRawIntBits(Float.intBitsToFloat((int) a | 1 << 22))
                + Double.doubleToRawLongBits(Double.longBitsToDouble(b | 1L << 51)));
        Check.realCorners("classes of number", (a, b) -> (Double.isInfinite(a) ? 1 : 0) + (Double.isFinite(a) ? 2 : 0)
                + (Float.isInfinite((float) b) ? 4 : 0));
    }
}
