/** The Math functions whose results are specified to the bit. */
public class ExactMath {
    static long pair(double a, double b) { return Check.mix(Check.bits(a) * 3, Check.bits(b)); }

    public static void main(String[] args) {
        Check.realCorners("min, max", (a, b) -> pair(Math.min(a, b), Math.max(a, b)));
        Check.realCorners("float min, max",
                (a, b) -> pair(Math.min((float) a, (float) b), Math.max((float) a, (float) b)));
        Check.realCorners("abs, sqrt", (a, b) -> pair(Math.abs(a) + Math.abs((float) a), Math.sqrt(b)));
        Check.realCorners("floor, ceil", (a, b) -> pair(Math.floor(a), Math.ceil(b)));
        Check.realCorners("rint, signum", (a, b) -> pair(Math.rint(a), Math.signum(b)));
        Check.realCorners("round", (a, b) -> Math.round(a) * 31 + Math.round((float) b));
        Check.realCorners("copySign", (a, b) -> b != b ? 0 : Check.bits(Math.copySign(a, b)));
        Check.integerCorners("integer abs, min, max",
                (a, b) -> Math.abs((int) a) + Math.abs(b) * 3 + Math.min((int) a, (int) b) * 5L + Math.max(a, b));
        Check.integerCorners("floorDiv, floorMod",
                (a, b) -> Math.floorDiv(a, b) * 31 + Math.floorMod((int) a, (int) b));
        Check.hot("round near halves", i -> {
            double half = (i / 8 - 1250.5) * (i % 8 < 6 ? 1 : 1L << i % 47);
            float narrow = (float) half;
            return Math.round(half + Math.ulp(half) * (i % 3 - 1)) * 31
                    + Math.round(narrow + Math.ulp(narrow) * (i % 3 - 1));
        });
        Check.integerCorners("multiplyExact", Math::multiplyExact);
        Check.integerCorners("multiplyHigh", Math::multiplyHigh);
        Check.show("fma rounds once", Math.fma(0.1, 10, -1), Math.fma(0.1f, 10f, -1f), Math.fma(-0.0, 1, 0.0),
                Math.fma(1e308, 10, -1 / 0.0));
    }
}
