import java.util.Random;

/** Multiplies polynomials with the fast Fourier transform: strided access to double arrays. */
public class Fft {
    static void reorder(double[] values) {
        int shift = Integer.numberOfLeadingZeros(values.length) + 1;
        for (int i = 0; i < values.length; i++) {
            int j = Integer.reverse(i) >>> shift;
            if (i < j) {
                double held = values[i];
                values[i] = values[j];
                values[j] = held;
            }
        }
    }

    static void transform(double[] re, double[] im, int direction) {
        reorder(re);
        reorder(im);
        for (int half = 1; half < re.length; half *= 2) {
            double stepRe = Math.cos(Math.PI / half), stepIm = direction * Math.sin(Math.PI / half);
            for (int start = 0; start < re.length; start += 2 * half) {
                double wRe = 1, wIm = 0;
                for (int even = start; even < start + half; even++) {
                    int odd = even + half;
                    double tRe = re[odd] * wRe - im[odd] * wIm, tIm = re[odd] * wIm + im[odd] * wRe;
                    re[odd] = re[even] - tRe;
                    im[odd] = im[even] - tIm;
                    re[even] += tRe;
                    im[even] += tIm;
                    double nextRe = wRe * stepRe - wIm * stepIm;
                    wIm = wRe * stepIm + wIm * stepRe;
                    wRe = nextRe;
                }
            }
        }
    }

    static long squarePolynomials(int count, int size) {
        Random random = new Random(11);
        long checksum = 0;
        for (int round = 0; round < count; round++) {
            double[] re = new double[size], im = new double[size];
            for (int i = 0; i < size / 2; i++) re[i] = random.nextInt(10);
            transform(re, im, 1);
            for (int i = 0; i < size; i++) {
                double squareRe = re[i] * re[i] - im[i] * im[i];
                im[i] *= 2 * re[i];
                re[i] = squareRe;
            }
            transform(re, im, -1);
            for (double coefficient : re) checksum = checksum * 31 + Math.round(coefficient / size);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 1668371330797696980L, () -> squarePolynomials(40, 1 << 13));
    }
}
