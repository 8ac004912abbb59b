import java.util.Random;

/** Multiplies matrices in two loop orders: one that reduces down a column and one that can be vectorised. */
public class MatrixProduct {
    static double[][] randomMatrix(int size, Random random) {
        double[][] matrix = new double[size][size];
        for (double[] row : matrix) {
            for (int j = 0; j < size; j++) row[j] = random.nextInt(19) - 9;
        }
        return matrix;
    }

    static double[][] byDotProducts(double[][] a, double[][] b) {
        int size = a.length;
        double[][] product = new double[size][size];
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double sum = 0;
                for (int k = 0; k < size; k++) sum += a[i][k] * b[k][j];
                product[i][j] = sum;
            }
        }
        return product;
    }

    static double[][] byRows(double[][] a, double[][] b) {
        int size = a.length;
        double[][] product = new double[size][size];
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < size; k++) {
                double factor = a[i][k];
                double[] source = b[k], target = product[i];
                for (int j = 0; j < size; j++) target[j] += factor * source[j];
            }
        }
        return product;
    }

    static long multiply(int size) {
        Random random = new Random(3);
        double[][] a = randomMatrix(size, random), b = randomMatrix(size, random);
        long checksum = 0;
        for (double[] row : byRows(byDotProducts(a, b), a)) {
            for (double value : row) checksum = checksum * 31 + (long) value;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 223499939061821188L, () -> multiply(280));
    }
}
