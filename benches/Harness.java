import java.util.concurrent.Callable;

/** Times a benchmark and checks its result. */
final class Harness {
    private Harness() {}

    /**
     * Arguments: the least number of iterations (10 unless given), and the milliseconds for which to go on after that.
     * Prints each iteration's time and then the result. A wrong result ends the program with exit code 1.
     */
    static void run(String[] args, long expected, Callable<Long> benchmark) throws Exception {
        int iterations = args.length > 0 ? Integer.parseInt(args[0]) : 10;
        long budgetNanos = args.length > 1 ? Long.parseLong(args[1]) * 1_000_000 : 0;
        long result;
        long spent = 0;
        int done = 0;
        do {
            long start = System.nanoTime();
            result = benchmark.call();
            long nanos = System.nanoTime() - start;
            if (result != expected) {
                System.err.println("wrong result " + result + ", expected " + expected);
                System.exit(1);
            }
            spent += nanos;
            System.out.println("iteration " + ++done + ": " + nanos / 1000 / 1000.0 + " ms");
        } while (done < iterations || spent < budgetNanos);
        System.out.println("result " + result);
    }
}
