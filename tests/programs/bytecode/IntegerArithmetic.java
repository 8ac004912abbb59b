/** Int and long arithmetic on corner values, with variable operands and with the constants that compilers rewrite. */
public class IntegerArithmetic {
    static long ints(int a, int b) {
        return (a + b) * 3L + (a - b) * 5L + a * b * 7L + -a * 11L + (a & b) * 13L + (a | b) * 17L + (a ^ ~b) * 19L
                + (a << b) * 23L + (a >> b) * 29L + (a >>> b) * 31L + (b - 7) * 37L + (7 - b) * 41L;
    }

    static long longs(long a, long b) {
        return (a + b) * 3 + (a - b) * 5 + a * b * 7 + -a * 11 + (a & b) * 13 + (a | b) * 17 + (a ^ ~b) * 19
                + (a << b) * 23 + (a >> b) * 29 + (a >>> b) * 31 + (7 - b) * 41 + (a & 0xffffffffL) + (b | 0x80000000L);
    }

    static long intsByConstants(int a) {
        return a / 1 + a / -1 * 3L + a / 2 * 5L + a / -8 * 7L + a / 7 * 11L + a / -3 * 13L + a / Integer.MIN_VALUE * 17L
                + a / Integer.MAX_VALUE * 19L + a % -1 + a % 2 * 23L + a % -16 * 29L + a % 10 * 31L
                + a % Integer.MIN_VALUE
                + (a << 32) * 37L + (a >>> -1) * 41L + (a >> 33) * 43L + (a << 24 >> 24) * 47L + (a << 8 >>> 8)
                + a * 8 / 8;
    }

    static long longsByConstants(long a) {
        return a / -1 * 3 + a / 2 * 5 + a / -8 * 7 + a / 7 * 11 + a / 0x100000000L * 13 + a / Long.MIN_VALUE * 17
                + a / 1_000_000_007 * 19 + a % -1 + a % 4 * 23 + a % -10 * 29 + a % Long.MIN_VALUE * 31
                + (a << 64) * 37 + (a >>> -1) * 41 + (a >> 65) * 43 + (a << 32 >> 32) * 47 + (a << 32 >>> 32)
                + a * 8 / 8;
    }

    static int comparisons(int a, int b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
                | (a != b ? 32 : 0)
                | (a < 0 ? 64 : 0) | (a <= 0 ? 128 : 0) | (0 < a ? 256 : 0) | (a >= 0 ? 512 : 0) | (32 >= a ? 1024 : 0)
                | (a + 1 > a ? 2048 : 0) | (a - b < 0 ? 4096 : 0) | (a >= 0 && a < b ? 8192 : 0) | (-a < 0 ? 16384 : 0);
    }

    static int comparisons(long a, long b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
                | (a != b ? 32 : 0)
                | (a < 0 ? 64 : 0) | (a > 0xffffffffL ? 128 : 0) | (a + 1 > a ? 256 : 0) | ((int) a == a ? 512 : 0);
    }

    static int unusedQuotient(int a, int b) {
        int unused = a / b;
        return a;
    }

    public static void main(String[] args) {
        Check.integerCorners("ints", (a, b) -> ints((int) a, (int) b));
        Check.integerCorners("longs", IntegerArithmetic::longs);
        Check.integerCorners("int division", (a, b) -> (int) a / (int) b * 31L + (int) a % (int) b);
        Check.integerCorners("long division", (a, b) -> a % b * 31 + a / b);
        Check.integerCorners("unused quotient", (a, b) -> unusedQuotient((int) a, (int) b));
        Check.integerCorners("ints by constants", (a, b) -> intsByConstants((int) (a + b)));
        Check.integerCorners("longs by constants", (a, b) -> longsByConstants(a + b));
        Check.integerCorners("int comparisons", (a, b) -> comparisons((int) a, (int) b));
        Check.integerCorners("long comparisons", IntegerArithmetic::comparisons);
    }
}
