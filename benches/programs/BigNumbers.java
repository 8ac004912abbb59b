import java.math.BigInteger;

/** Digits of pi, a large factorial and modular powers: BigInteger's multiplication and division. */
public class BigNumbers {
    /** Returns arctan(1 / x), scaled by {@code one}. */
    static BigInteger arctanOfInverse(int x, BigInteger one) {
        BigInteger square = BigInteger.valueOf((long) x * x), power = one.divide(BigInteger.valueOf(x)), sum = power;
        for (int n = 3; power.signum() != 0; n += 2) {
            power = power.divide(square).negate();
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
        }
        return sum;
    }

    static BigInteger pi(int digits) {
        BigInteger one = BigInteger.TEN.pow(digits);
        return arctanOfInverse(5, one).shiftLeft(4).subtract(arctanOfInverse(239, one).shiftLeft(2));
    }

    static BigInteger product(int from, int to) {
        if (from == to) return BigInteger.valueOf(from);
        int middle = (from + to) >>> 1;
        return product(from, middle).multiply(product(middle + 1, to));
    }

    static long calculate() {
        String digits = pi(4600).toString();
        if (!digits.startsWith("314159265358979")) throw new AssertionError("pi is wrong");
        BigInteger modulus = BigInteger.ONE.shiftLeft(1279).subtract(BigInteger.ONE);
        BigInteger residue = product(1, 15_000).mod(modulus);
        for (int i = 0; i < 3; i++) residue = residue.modPow(residue, modulus);
        return residue.longValue() + digits.hashCode();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 7034081751996165691L, BigNumbers::calculate);
    }
}
