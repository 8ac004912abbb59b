/** Arithmetic on long numbers in plain arrays: digits of pi, a factorial, and a transform modulo a prime. */
public class Spigot {
    static final long PRIME = 998_244_353;

    static long digitsOfPi(int count) {
        int[] remainders = new int[count * 10 / 3];
        java.util.Arrays.fill(remainders, 2);
        long checksum = 0;
        for (int digit = 0; digit < count; digit++) {
            int carry = 0;
            for (int i = remainders.length - 1; i > 0; i--) {
                int value = remainders[i] * 10 + carry * (i + 1);
                remainders[i] = value % (2 * i + 1);
                carry = value / (2 * i + 1);
            }
            checksum = checksum * 11 + (remainders[0] * 10 + carry) / 10;
            remainders[0] = (remainders[0] * 10 + carry) % 10;
        }
        return checksum;
    }

    static long factorial(int number) {
        int[] limbs = new int[number];
        int used = limbs[0] = 1;
        for (int factor = 2; factor <= number; factor++) {
            long carry = 0;
            for (int i = 0; i < used || carry > 0; used = Math.max(used, ++i)) {
                carry += (long) limbs[i] * factor;
                limbs[i] = (int) (carry % 1_000_000_000);
                carry /= 1_000_000_000;
            }
        }
        return limbs[used - 1] + used;
    }

    static long transform(int size) {
        long[] values = new long[size];
        for (int i = 0; i < size; i++) values[Integer.reverse(i) >>> Integer.numberOfLeadingZeros(size) + 1] = i;
        for (int half = 1; half < size; half *= 2) {
            long root = java.math.BigInteger.valueOf(3)
                    .modPow(java.math.BigInteger.valueOf((PRIME - 1) / half / 2), java.math.BigInteger.valueOf(PRIME))
                    .longValue();
            for (int start = 0; start < size; start += 2 * half) {
                long turn = 1;
                for (int i = start; i < start + half; i++, turn = turn * root % PRIME) {
                    long even = values[i], odd = values[i + half] * turn % PRIME;
                    values[i] = (even + odd) % PRIME;
                    values[i + half] = (even - odd + PRIME) % PRIME;
                }
            }
        }
        return values[12_345];
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 2039407732532400953L, () -> digitsOfPi(600) + factorial(3000) + transform(1 << 17));
    }
}
