import java.util.Random;

/** Prices a book of American options on binomial lattices and finds their implied volatilities by bisection. */
public class OptionLattice {
    static final double SPOT = 100;
    static final double RATE = 0.04;

    record Option(boolean call, double strike, double years) {
        double payoff(double price) {
            return Math.max(0, call ? price - strike : strike - price);
        }
    }

    static double price(Option option, double volatility, int steps) {
        double interval = option.years() / steps;
        double up = 1 + volatility * Math.sqrt(interval);
        double down = 1 / up;
        double growth = 1 + RATE * interval;
        double upChance = (growth - down) / (up - down);
        double[] prices = new double[steps + 1];
        double[] values = new double[steps + 1];
        prices[0] = SPOT;
        for (int i = 0; i < steps; i++) prices[0] *= down;
        for (int i = 1; i <= steps; i++) prices[i] = prices[i - 1] * up * up;
        for (int i = 0; i <= steps; i++) values[i] = option.payoff(prices[i]);
        for (int step = steps - 1; step >= 0; step--) {
            for (int i = 0; i <= step; i++) {
                prices[i] *= up;
                double holding = (upChance * values[i + 1] + (1 - upChance) * values[i]) / growth;
                values[i] = Math.max(holding, option.payoff(prices[i]));
            }
        }
        return values[0];
    }

    static double impliedVolatility(Option option, double quote) {
        double low = 0.05, high = 1.0;
        while (high - low > 1e-4) {
            double middle = (low + high) / 2;
            if (price(option, middle, 120) < quote) low = middle;
            else high = middle;
        }
        return low;
    }

    static long valueBook(int options) {
        Random random = new Random(1973);
        long checksum = 0;
        for (int i = 0; i < options; i++) {
            Option option = new Option(random.nextBoolean(), 80 + random.nextInt(40), 0.25 + random.nextDouble());
            double quote = price(option, 0.15 + 0.3 * random.nextDouble(), 300);
            checksum = checksum * 31 + Math.round(quote * 1e4) + Math.round(impliedVolatility(option, quote) * 1e4);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -482480870781601426L, () -> valueBook(55));
    }
}
