import java.math.BigInteger;

/**
 * BigInteger's inner loops on operands whose carries run the whole way, checked against algebra and against HotSpot.
 */
public class BigIntegerCarries {
    static BigInteger ones(int bits) { return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE); }

    static long exercise(BigInteger a, BigInteger b, int shift) {
        BigInteger product = a.multiply(b), square = a.multiply(a);
        boolean holds = product.divide(b).equals(a) && square.equals(a.multiply(a.add(BigInteger.ONE)).subtract(a))
                && a.shiftLeft(shift).shiftRight(shift).equals(a);
        return holds ? product.hashCode() * 31L + square.shiftRight(shift).hashCode() : -1;
    }

    public static void main(String[] args) {
        int[] sizes = {1, 32, 33, 64, 95, 128, 672, 705, 2600};
        BigInteger[] values = new BigInteger[sizes.length * 2];
        for (int i = 0; i < sizes.length; i++) {
            values[2 * i] = ones(sizes[i]);
            values[2 * i + 1] = BigInteger.ONE.shiftLeft(sizes[i]).add(BigInteger.ONE).negate();
        }
        int n = values.length;
        BigInteger small = ones(70), other = ones(65);
        Check.corners("products", n * n / 5, i -> exercise(values[i * 5 / n], values[i * 5 % n], i % 67),
                i -> small.multiply(other).intValue());
        for (int bits : new int[] {61, 96, 127, 521}) {
            BigInteger modulus = ones(bits);
            Check.show("modPow", bits, modulus.subtract(BigInteger.TWO).modPow(ones(90), modulus).toString(36));
        }
    }
}
