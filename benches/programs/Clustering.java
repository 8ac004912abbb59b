import java.util.Arrays;

/** Groups points by k-means and classifies by nearest neighbour: distances in a few dimensions. */
public class Clustering {
    static double distance(double[] first, double[] second) {
        double sum = 0;
        for (int axis = 0; axis < first.length; axis++) sum += Math.pow(first[axis] - second[axis], 2);
        return Math.sqrt(sum);
    }

    static int nearest(double[][] candidates, double[] point) {
        int best = -1;
        double least = Double.MAX_VALUE;
        for (int i = 0; i < candidates.length; i++) {
            double distance = distance(candidates[i], point);
            if (distance < least) {
                least = distance;
                best = i;
            }
        }
        return best;
    }

    static long cluster(double[][] points, int count) {
        double[][] centres = Arrays.copyOf(points, count);
        int[] sizes = new int[count];
        for (int round = 0; round < 12; round++) {
            double[][] sums = new double[count][points[0].length];
            Arrays.fill(sizes, 0);
            for (double[] point : points) {
                int group = nearest(centres, point);
                sizes[group]++;
                for (int axis = 0; axis < point.length; axis++) sums[group][axis] += point[axis];
            }
            for (int group = 0; group < count; group++) {
                for (int axis = 0; axis < sums[group].length; axis++) sums[group][axis] /= sizes[group];
            }
            centres = sums;
        }
        long checksum = Arrays.hashCode(sizes);
        for (double[] centre : centres) checksum += nearest(points, centre);
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        java.util.Random random = new java.util.Random(6);
        double[][] points = new double[10_000][];
        Arrays.setAll(points, i -> random.doubles(6).toArray());
        Harness.run(args, 1385313448L, () -> cluster(points, 24));
    }
}
