import java.util.BitSet;

/** Division and bit tricks on ints and longs: primes by trial, common divisors, digits and Collatz chains. */
public class NumberTheory {
    static boolean isPrime(int number) {
        if (number % 2 == 0) return number == 2;
        for (int divisor = 3; divisor * divisor <= number; divisor += 2) {
            if (number % divisor == 0) return false;
        }
        return number > 1;
    }

    static long gcd(long a, long b) { return b == 0 ? a : gcd(b, a % b); }

    static int chainLength(long number) {
        int length = 1;
        for (; number != 1; length++) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
        return length;
    }

    static boolean isPalindrome(int number) {
        int reversed = 0;
        for (int rest = number; rest > 0; rest /= 10) reversed = reversed * 10 + rest % 10;
        return reversed == number;
    }

    static int composites(int limit) {
        BitSet composite = new BitSet(limit);
        for (int prime = 2; prime * prime < limit; prime = composite.nextClearBit(prime + 1)) {
            for (int multiple = prime * prime; multiple < limit; multiple += prime) composite.set(multiple);
        }
        return composite.cardinality();
    }

    static long survey() {
        long sum = composites(1_000_000);
        for (int i = 1; i < 150_000; i++) sum += isPrime(i) ? i : 0;
        for (int i = 1; i < 80_000; i++) sum += gcd(i * 7919L, 1_000_003L * 840 + i);
        for (int i = 1; i < 30_000; i++) sum += chainLength(i);
        for (int i = 1; i < 500_000; i++) sum += isPalindrome(i) ? 1 : 0;
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 992191545L, NumberTheory::survey);
    }
}
