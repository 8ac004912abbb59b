import java.util.Arrays;

/** Vector loops on NaNs, signed zeroes and numbers beyond an int, at lengths for both widths of vector. */
public class VectorCorners {
    static final int CORNERS = Check.REALS.length;

    interface Loop {
        void run(double[] doubles, float[] floats, int[] ints, int length);
    }

    static void check(String name, int length, Loop loop) {
        double[] doubles = new double[2 * length];
        float[] floats = new float[2 * length];
        int[] ints = new int[2 * length];
        Check.show(name, length, Check.checksum(0, 1500, round -> {
            for (int i = 0; i < 2 * length; i++) {
                doubles[i] = Check.REALS[(i < length ? i + round : i + round / CORNERS) % CORNERS];
                floats[i] = (float) doubles[i];
            }
            loop.run(doubles, floats, ints, length);
            return Arrays.deepHashCode(new Object[] {doubles, floats, ints});
        }));
    }

    static void narrow(double[] d, float[] f, int[] n, int length) {
        for (int i = 0; i < length; i++) n[i] = (int) d[i];
        for (int i = 0; i < length; i++) n[i + length] = (int) f[i];
        for (int i = 0; i < length; i++) d[i] = Math.min(d[i], d[i + length]);
        for (int i = 0; i < length; i++) f[i] = Math.max(f[i], f[i + length]);
        for (int i = 0; i < length; i++) f[i + length] = (float) Math.sqrt(Math.fma(f[i], 3f, f[i + length]));
    }

    static void narrowRounding(double[] d, float[] f, int[] n, int length) {
        for (int i = 0; i < length; i++) n[i] = Math.round(f[i]);
        for (int i = 0; i < length; i++) f[i] = Float.intBitsToFloat(n[i] >>> 2);
        for (int i = 0; i < length; i++) d[i] = Math.floor(d[i]);
        for (int i = length; i < 2 * length; i++) d[i] = Math.rint(d[i]) - Math.ceil(d[i]);
    }

    public static void main(String[] args) {
        check("narrow rounding", 12, VectorCorners::narrowRounding);
        check("rounding", 40, (d, f, n, length) -> {
            for (int i = 0; i < length; i++) n[i] = Math.round(f[i]);
            for (int i = 0; i < length; i++) f[i] = Float.intBitsToFloat(n[i] >>> 2);
            for (int i = 0; i < length; i++) d[i] = Math.floor(d[i]);
            for (int i = length; i < 2 * length; i++) d[i] = Math.rint(d[i]) - Math.ceil(d[i]);
        });
        check("narrow", 12, VectorCorners::narrow);
        check("to ints", 40, (d, f, n, length) -> {
            for (int i = 0; i < length; i++) n[i] = (int) d[i];
            for (int i = 0; i < length; i++) n[i + length] = (int) f[i];
        });
        check("minima", 40, (d, f, n, length) -> {
            for (int i = 0; i < length; i++) d[i] = Math.min(d[i], d[i + length]);
            for (int i = 0; i < length; i++) f[i] = Math.min(f[i], f[i + length]);
        });
        check("maxima", 40, (d, f, n, length) -> {
            for (int i = 0; i < length; i++) d[i] = Math.max(d[i], d[i + length]);
            for (int i = 0; i < length; i++) f[i] = Math.max(f[i], f[i + length]);
        });
        check("fused and roots", 40, (d, f, n, length) -> {
            for (int i = 0; i < length; i++) d[i] = Math.fma(d[i], d[i + length], -Math.abs(d[i]));
            for (int i = 0; i < length; i++) f[i] = (float) Math.sqrt(Math.fma(f[i], 3f, f[i + length]));
        });
    }
}
