import java.util.function.DoubleUnaryOperator;

/**
 * Math's inexact functions stay within their tolerance, keep their special cases, and give the same bits in every
 * tier.
 */
public class Transcendentals {
    static final double[] INPUTS = java.util.Arrays.copyOf(Check.REALS, 200);

    static void check(String name, DoubleUnaryOperator function, DoubleUnaryOperator strict) {
        long[] cold = new long[INPUTS.length];
        for (int i = 0; i < INPUTS.length; i++) cold[i] = Check.bits(function.applyAsDouble(INPUTS[i]));
        double sum = 0;
        for (int i = 0; i < Check.HOT; i++) sum += function.applyAsDouble(0.5 + i * 1e-5);
        int changed = 0, inexact = 0;
        for (int i = 0; i < INPUTS.length; i++) {
            double actual = function.applyAsDouble(INPUTS[i]), expected = strict.applyAsDouble(INPUTS[i]);
            boolean isSpecial = expected == 0 || !Double.isFinite(expected);
            if (Check.bits(actual) != cold[i]) changed++;
            boolean isClose = !isSpecial && Math.abs(actual - expected) <= 2 * Math.ulp(expected);
            if (!isClose && Check.bits(actual) != Check.bits(expected)) inexact++;
        }
        Check.show(name, "changed", changed, "inexact", inexact, "sum", Math.round(sum));
    }

    public static void main(String[] args) {
        for (int i = Check.REALS.length; i < INPUTS.length; i++) INPUTS[i] = (i - 80.3) * i / 700;
        // Huge angles that lie very close to a multiple of a right angle.
        INPUTS[198] = Math.scalb(6381956970095103.0, 797);
        INPUTS[199] = 2 * INPUTS[198];
        check("sin", Math::sin, StrictMath::sin);
        check("cos", Math::cos, StrictMath::cos);
        check("tan", Math::tan, StrictMath::tan);
        check("tanh", Math::tanh, StrictMath::tanh);
        check("cbrt", Math::cbrt, StrictMath::cbrt);
        check("exp", Math::exp, StrictMath::exp);
        check("log", Math::log, StrictMath::log);
        check("log10", Math::log10, StrictMath::log10);
        check("square", x -> Math.pow(x, 2), x -> StrictMath.pow(x, 2));
        check("root", x -> Math.pow(x, 0.5), x -> StrictMath.pow(x, 0.5));
        Check.hot("root as sqrt", i -> Math.pow(i / 7e4, 0.5) == Math.sqrt(i / 7e4) ? 0 : 1);
        check("power of one", x -> Math.pow(1, x), x -> StrictMath.pow(1, x));
        check("power of itself", x -> Math.pow(x, x), x -> StrictMath.pow(x, x));
        Check.show("exact cases", Math.pow(-3, 5), Math.pow(10, 15), Math.pow(Double.NaN, 0), Math.pow(-1, 1 / 0.0),
                Math.log10(1e15));
    }
}
