/** Float and double arithmetic and comparison on NaNs, signed zeroes, infinities and subnormals. */
public class FloatingPoint {
    static int comparisons(double a, double b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
                | (a != b ? 32 : 0)
                | (!(a < b) ? 64 : 0) | (!(a <= b) ? 128 : 0) | (!(a > b) ? 256 : 0) | (!(a >= b) ? 512 : 0)
                | (a == a ? 1024 : 0) | (a >= 0 ? 2048 : 0) | (0 > a ? 4096 : 0);
    }

    static int comparisons(float a, float b) {
        return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
                | (a != b ? 32 : 0)
                | (!(a < b) ? 64 : 0) | (!(a <= b) ? 128 : 0) | (!(a > b) ? 256 : 0) | (!(a >= b) ? 512 : 0)
                | (a == a ? 1024 : 0) | (a >= 0 ? 2048 : 0) | (0 > a ? 4096 : 0);
    }

    static long hash(double a, double b, double c, double d, double e) {
        long hash = Check.mix(Check.mix(0, Check.bits(a)), Check.bits(b));
        return Check.mix(Check.mix(Check.mix(hash, Check.bits(c)), Check.bits(d)), Check.bits(e));
    }

    static long floats(float a, float b) { return hash(a + b, a - b, a * b, a / b, a % b); }

    /** None of these may be simplified, fused or reordered as real numbers would allow. */
    static long tempting(double a, double b) {
        return hash(a + 0.0, 0.0 - a, a * 0.0, a - a, a / a)
                ^ hash(a / 3, a * b + b, a + b - b, a < b ? a : b, -(a - b));
    }

    static long tempting(float a, float b) { return hash(a + 0f, -a, a * 2f / 2f, a * b + 1f, a > b ? a : b); }

    public static void main(String[] args) {
        Check.realCorners("doubles", (a, b) -> hash(a + b, a - b, a * b, a / b, a % b));
        Check.realCorners("floats", (a, b) -> floats((float) a, (float) b));
        Check.realCorners("double comparisons", FloatingPoint::comparisons);
        Check.realCorners("float comparisons", (a, b) -> comparisons((float) a, (float) b));
        Check.realCorners("tempting doubles", FloatingPoint::tempting);
        Check.realCorners("tempting floats", (a, b) -> tempting((float) a, (float) b));
    }
}
