import java.util.Arrays;
import java.util.Random;

/** Solves dense linear systems by LU decomposition with partial pivoting. */
public class LinearSystems {
    static int[] decompose(double[][] matrix) {
        int size = matrix.length;
        int[] order = new int[size];
        Arrays.setAll(order, i -> i);
        for (int column = 0; column < size; column++) {
            int pivot = column;
            for (int row = column + 1; row < size; row++) {
                if (Math.abs(matrix[row][column]) > Math.abs(matrix[pivot][column])) pivot = row;
            }
            double[] pivotRow = matrix[pivot];
            matrix[pivot] = matrix[column];
            matrix[column] = pivotRow;
            int original = order[pivot];
            order[pivot] = order[column];
            order[column] = original;
            for (int row = column + 1; row < size; row++) {
                double factor = matrix[row][column] /= pivotRow[column];
                for (int k = column + 1; k < size; k++) matrix[row][k] -= factor * pivotRow[k];
            }
        }
        return order;
    }

    static double[] solve(double[][] factors, int[] order, double[] rightSide) {
        int size = factors.length;
        double[] solution = new double[size];
        for (int i = 0; i < size; i++) {
            double sum = rightSide[order[i]];
            for (int j = 0; j < i; j++) sum -= factors[i][j] * solution[j];
            solution[i] = sum;
        }
        for (int i = size - 1; i >= 0; i--) {
            for (int j = i + 1; j < size; j++) solution[i] -= factors[i][j] * solution[j];
            solution[i] /= factors[i][i];
        }
        return solution;
    }

    static long solveAll(int systems, int size) {
        Random random = new Random(41);
        long checksum = 0;
        for (int system = 0; system < systems; system++) {
            double[][] matrix = new double[size][];
            for (int row = 0; row < size; row++) matrix[row] = random.doubles(size, -1, 1).toArray();
            int[] order = decompose(matrix);
            for (int load = 0; load < 20; load++) {
                for (double value : solve(matrix, order, random.doubles(size).toArray())) {
                    checksum = checksum * 31 + Math.round(value * 1e6);
                }
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -746192981397301242L, () -> solveAll(5, 240));
    }
}
