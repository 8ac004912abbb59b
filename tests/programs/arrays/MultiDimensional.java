/** Arrays of arrays: partly given dimensions, empty and negative ones, and rows replaced in mid-loop. */
public class MultiDimensional {
    static long shape(int a, int b, int c) {
        short[][][] full = new short[a][b][c];
        String[][][] partial = new String[a][b][];
        if (a == 0 || b == 0) return full.length + partial.length;
        return full[a - 1][b - 1].length * 4 + (partial[a - 1][b - 1] == null ? 2 : 0)
                + (full[0][0] == full[a - 1][b - 1] ? 1 : 0);
    }

    static long rowReplaced(int i) {
        int[][] grid = new int[2][3];
        long sum = 0;
        for (int column = 0; column < 3; column++) {
            sum = sum * 31 + (grid[1][column] += i);
            if (i >= Check.HOT) grid[i & 1] = i % 3 == 0 ? null : new int[] {7, 8};
        }
        return sum;
    }

    public static void main(String[] args) {
        Check.corners("shapes", 64, i -> shape(i % 4 - 1, i / 4 % 4 - 1, i / 16 - 1), i -> shape(1, 2, i & 3));
        Check.hot("row replaced", MultiDimensional::rowReplaced);
        Check.show("negative after empty", Check.thrownBy(() -> shape(0, 2, -1)));
        double[][][][][][] deep = new double[2][1][2][1][2][];
        Check.show("classes", deep.getClass().getName(), deep[1][0][1].getClass().getName(), deep[1][0][1][0][1]);
        long[][][] large = new long[40][50][60];
        large[39][49][59] = 5;
        System.gc();
        Check.show("after a collection", java.util.Arrays.deepHashCode(large[39]), large[0][0].length);
    }
}
