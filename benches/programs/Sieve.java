import java.util.BitSet;

/** Sieves primes in a boolean array and in a BitSet: strided stores and bit operations. */
public class Sieve {
    static long sumWithArray(int limit) {
        boolean[] composite = new boolean[limit];
        long sum = 0;
        for (int n = 2; n < limit; n++) {
            if (composite[n]) continue;
            sum += n;
            for (int multiple = 2 * n; multiple < limit; multiple += n) composite[multiple] = true;
        }
        return sum;
    }

    static int countWithBitSet(int limit) {
        BitSet primes = new BitSet(limit);
        primes.set(2, limit);
        for (int n = 2; n * n < limit; n = primes.nextSetBit(n + 1)) {
            for (int multiple = n * n; multiple < limit; multiple += n) primes.clear(multiple);
        }
        return primes.cardinality();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 838596807263L, () -> sumWithArray(5_000_000) + countWithBitSet(1_500_000));
    }
}
