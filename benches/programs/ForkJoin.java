import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** Splits work over the common pool: recursive tasks, a parallel stream, a parallel sort and futures. */
public class ForkJoin {
    static final class Sum extends RecursiveTask<Long> {
        final int[] numbers;
        final int from, to;

        Sum(int[] numbers, int from, int to) {
            this.numbers = numbers;
            this.from = from;
            this.to = to;
        }

        @Override
        protected Long compute() {
            if (to - from <= 32) return Arrays.stream(numbers, from, to).asLongStream().sum();
            Sum left = new Sum(numbers, from, (from + to) >>> 1);
            left.fork();
            return new Sum(numbers, left.to, to).compute() + left.join();
        }
    }

    static long run() {
        int[] numbers = IntStream.range(0, 1 << 20).parallel().map(i -> i * 0x9E3779B9 >>> 8).toArray();
        LongAdder odd = new LongAdder();
        Arrays.stream(numbers).parallel().filter(number -> Integer.bitCount(number) % 2 == 1).forEach(odd::add);
        int[] sorted = Arrays.copyOf(numbers, 100_000);
        Arrays.parallelSort(sorted);
        CompletableFuture<Integer> start = new CompletableFuture<>(), chain = start;
        for (int i = 0; i < 50_000; i++) chain = chain.thenApply(value -> value * 31 + 1);
        start.complete(1);
        return new Sum(numbers, 0, numbers.length).invoke() + odd.sum() + sorted[50_000] + chain.join();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 13196751748266L, ForkJoin::run);
    }
}
