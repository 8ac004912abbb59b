/** Numerical kernels on rows of doubles: heat diffusion, over-relaxation, LU factoring and a sparse product. */
public class Relaxation {
    static double[][] matrix(int size) {
        java.util.Random random = new java.util.Random(size);
        double[][] matrix = new double[size][size];
        for (double[] row : matrix) java.util.Arrays.setAll(row, i -> random.nextDouble());
        return matrix;
    }

    static double diffuse(double[][] now, int steps) {
        int size = now.length;
        double[][] next = new double[size][size];
        for (int step = 0; step < steps; step++) {
            for (int i = 1; i < size - 1; i++) {
                for (int j = 1; j < size - 1; j++) {
                    next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
                }
            }
            double[][] spare = now;
            now = next;
            next = spare;
        }
        return now[size / 2][size / 2];
    }

    static double overRelax(double[][] grid, int steps) {
        for (int step = 0; step < steps; step++) {
            for (int i = 1; i < grid.length - 1; i++) {
                double[] above = grid[i - 1], row = grid[i], below = grid[i + 1];
                for (int j = 1; j < row.length - 1; j++) {
                    row[j] = 0.3125 * (above[j] + below[j] + row[j - 1] + row[j + 1]) - 0.25 * row[j];
                }
            }
        }
        return grid[5][5];
    }

    static double factor(double[][] a) {
        for (int k = 0; k < a.length; k++) {
            int pivot = k;
            for (int i = k + 1; i < a.length; i++) {
                if (Math.abs(a[i][k]) > Math.abs(a[pivot][k])) pivot = i;
            }
            double[] row = a[pivot];
            a[pivot] = a[k];
            a[k] = row;
            for (int i = k + 1; i < a.length; i++) {
                double scale = a[i][k] /= row[k];
                for (int j = k + 1; j < a.length; j++) a[i][j] -= scale * row[j];
            }
        }
        return a[a.length - 1][a.length - 1];
    }

    static double sparseProduct(int size, int perRow, int rounds) {
        int[] columns = new int[size * perRow], starts = new int[size + 1];
        double[] values = new double[columns.length], x = matrix(32)[0], y = new double[size];
        java.util.Arrays.setAll(columns, i -> i * 7 % x.length);
        java.util.Arrays.setAll(values, i -> 1.0 / (1 + i % 13));
        java.util.Arrays.setAll(starts, i -> i * perRow);
        for (int round = 0; round < rounds; round++) {
            for (int row = 0; row < size; row++) {
                double sum = 0;
                for (int i = starts[row]; i < starts[row + 1]; i++) sum += x[columns[i]] * values[i];
                y[row] += sum;
            }
        }
        return y[size / 2];
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 4643267414268503171L, () -> Double.doubleToLongBits(diffuse(matrix(200), 200)
                + overRelax(matrix(100), 100) + factor(matrix(300)) + sparseProduct(1000, 5, 800)));
    }
}
