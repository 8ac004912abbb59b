import java.util.Arrays;

/** Finds the largest singular value of an implicit matrix by the power method: small calls and division. */
public class SpectralNorm {
    static double entry(int row, int column) {
        return 1.0 / ((row + column) * (row + column + 1) / 2 + row + 1);
    }

    static double[] multiply(double[] vector, boolean transposed) {
        double[] product = new double[vector.length];
        for (int i = 0; i < product.length; i++) {
            double sum = 0;
            for (int j = 0; j < vector.length; j++) sum += (transposed ? entry(j, i) : entry(i, j)) * vector[j];
            product[i] = sum;
        }
        return product;
    }

    static double dot(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i] * b[i];
        return sum;
    }

    static long norm(int size) {
        double[] current = new double[size], previous = current;
        Arrays.fill(current, 1);
        for (int round = 0; round < 20; round++) {
            previous = current;
            current = multiply(multiply(previous, false), true);
        }
        return Math.round(Math.sqrt(dot(current, previous) / dot(previous, previous)) * 1e12);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 1274224131364L, () -> norm(600));
    }
}
