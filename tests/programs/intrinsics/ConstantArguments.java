// Checks the intrinsics that the compiler works out itself when their arguments are constants.
public class ConstantArguments {
    static long[] results() {
        return new long[] {
            Integer.numberOfLeadingZeros(0), Integer.numberOfLeadingZeros(64), Integer.numberOfLeadingZeros(-1),
            Integer.numberOfTrailingZeros(0), Integer.numberOfTrailingZeros(Integer.MIN_VALUE),
            Long.numberOfLeadingZeros(0), Long.numberOfLeadingZeros(64), Long.numberOfLeadingZeros(Long.MIN_VALUE),
            Long.numberOfTrailingZeros(0), Long.numberOfTrailingZeros(1L << 40),
            Long.bitCount(-1), Long.reverseBytes(258), Long.rotateLeft(3, 63), Integer.rotateRight(3, 1),
            Math.abs(Integer.MIN_VALUE), Math.abs(-5L), Math.min(-3, 2), Math.max(Long.MIN_VALUE, 7),
            Math.multiplyHigh(Long.MAX_VALUE, -3), Float.floatToRawIntBits(-2.5f),
            Double.doubleToRawLongBits(Math.sqrt(2)), Double.doubleToRawLongBits(Math.min(0.0, -0.0)),
            (long) Float.intBitsToFloat(0xc2c80000), (long) Math.floor(-2.5), (long) Math.pow(2, 40),
        };
    }

    public static void main(String[] args) {
        long[] last = null;
        for (int i = 0; i < 20_000; i++) last = results();
        System.out.println(java.util.Arrays.toString(last));
    }
}
