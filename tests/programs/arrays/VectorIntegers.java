import java.util.Arrays;

/** Vector loops that rotate, count bits, divide and multiply, on extreme integers and at both widths of vector. */
public class VectorIntegers {
    interface Loop {
        long run(int[] ints, long[] longs, int distance);
    }

    static void check(String name, int length, Loop loop) {
        int[] ints = new int[length];
        long[] longs = new long[length];
        Check.show(name, length, Check.checksum(0, 1500, round -> {
            for (int i = 0; i < length; i++) {
                long corner = Check.INTEGERS[(i + round) % Check.INTEGERS.length];
                // Whole multiples of the divisors, and their neighbours, are where a quotient could be one off.
                long multiple = (int) Check.mix(round, i) / 147_000 * 147_000 + i % 3 - 1;
                ints[i] = (int) (longs[i] = round % 3 == 0 ? corner : round % 3 == 1 ? multiple : Check.mix(i, round));
            }
            return loop.run(ints, longs, round - 70) * 31 + Arrays.deepHashCode(new Object[] {ints, longs});
        }));
    }

    static long narrow(int[] n, long[] l, int distance) {
        int product = distance, either = 0;
        for (int i = 0; i < n.length; i++) product *= n[i] | 1;
        for (int i = 0; i < n.length; i++) if (n[i] < distance) either |= n[i];
        for (int i = 0; i < n.length; i++) n[i] = Integer.rotateRight(n[i], distance) + Integer.bitCount(n[i]);
        for (int i = 0; i < n.length; i++) n[i] += (int) (Long.rotateLeft(l[i], distance) >> 7);
        return product * 31L + either;
    }

    public static void main(String[] args) {
        check("narrow", 13, VectorIntegers::narrow);
        check("rotations", 70, (n, l, distance) -> {
            for (int i = 0; i < n.length; i++) n[i] = Integer.rotateLeft(n[i], distance) ^ (n[i] << 5 | n[i] >>> 27);
            for (int i = 0; i < l.length; i++) l[i] = Long.rotateRight(l[i], distance);
            return 0;
        });
        check("halves and signs", 70, (n, l, distance) -> {
            for (int i = 0; i < n.length; i++) n[i] = (int) (l[i] >> distance) + Integer.bitCount(n[i]);
            return 0;
        });
        check("quotients", 70, (n, l, distance) -> {
            for (int i = 0; i < n.length; i++) l[i] = n[i] / 49;
            for (int i = 0; i < n.length; i++) l[i] += n[i] / -3 * 5L;
            for (int i = 0; i < n.length; i++) l[i] += n[i] / Integer.MIN_VALUE * 7L;
            for (int i = 0; i < n.length; i++) n[i] /= Integer.MAX_VALUE;
            return 0;
        });
        check("remainders", 70, (n, l, distance) -> {
            for (int i = 0; i < n.length; i++) l[i] = n[i] % 1000;
            for (int i = 0; i < n.length; i++) l[i] += n[i] % -8 * 5L;
            for (int i = 0; i < n.length; i++) n[i] %= 1_000_000_007;
            return 0;
        });
        check("products", 70, (n, l, distance) -> {
            int product = distance, both = -1;
            long wide = distance;
            for (int i = 0; i < n.length; i++) product *= n[i] | 1;
            for (int i = 0; i < n.length; i++) both &= n[i] | distance;
            for (int i = 0; i < l.length; i++) wide *= l[i] | 1;
            return wide + product * 31L + both;
        });
    }
}
