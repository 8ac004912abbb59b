import java.util.Random;

/** Prices options and integrates by sampling: random numbers, rounding and the transcendental functions. */
public class MonteCarlo {
    static long state;

    static double uniform() {
        state ^= state << 13;
        state ^= state >>> 7;
        state ^= state << 17;
        return (state >>> 11) / (double) (1L << 53);
    }

    static int insideCircle(int samples) {
        int inside = 0;
        for (int i = 0; i < samples; i++) {
            double x = uniform(), y = uniform();
            if (x * x + y * y <= 1) inside++;
        }
        return inside;
    }

    static double optionPrice(int paths) {
        Random random = new Random(7);
        double total = 0;
        for (int path = 0; path < paths; path++) {
            double price = 100, highest = price;
            for (int day = 0; day < 50; day++) {
                price *= Math.exp(0.0001 + 0.01 * random.nextGaussian());
                highest = Math.max(highest, price);
            }
            total += Math.min(highest - 100, 20);
        }
        return total / paths;
    }

    static int histogram(int samples) {
        int[] bins = new int[64];
        for (int i = 0; i < samples; i++) {
            double angle = 2 * Math.PI * uniform(), radius = Math.sqrt(-2 * Math.log(1 - uniform()));
            bins[Math.floorMod(Math.round(radius * Math.cos(angle) * 8), 64)]++;
            bins[(int) (Math.pow(uniform(), 1.5) * 64)]++;
        }
        return java.util.Arrays.hashCode(bins);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -1962280082L, () -> {
            state = 88172645463325252L;
            return insideCircle(1_200_000) + Math.round(optionPrice(3000) * 1000) + histogram(100_000);
        });
    }
}
