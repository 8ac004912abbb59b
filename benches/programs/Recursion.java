/** Fibonacci, Takeuchi and Ackermann: the cost of a call. */
public class Recursion {
    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int takeuchi(int x, int y, int z) {
        return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }

    static long ackermann(int m, long n) {
        if (m == 0) return n + 1;
        return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 5702887091021L,
                () -> fibonacci(34) * 1_000_000L + takeuchi(24, 16, 8) * 10_000 + ackermann(3, 7));
    }
}
