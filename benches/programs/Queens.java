/** Counts the ways to place queens: backtracking over boolean arrays and bit masks. */
public class Queens {
    static int place(int row, boolean[] columns, boolean[] rising, boolean[] falling) {
        int size = columns.length, solutions = 0;
        if (row == size) return 1;
        for (int column = 0; column < size; column++) {
            if (columns[column] || rising[row + column] || falling[row - column + size]) continue;
            columns[column] = rising[row + column] = falling[row - column + size] = true;
            solutions += place(row + 1, columns, rising, falling);
            columns[column] = rising[row + column] = falling[row - column + size] = false;
        }
        return solutions;
    }

    static int placeByBits(int all, int columns, int rising, int falling) {
        if (columns == all) return 1;
        int solutions = 0;
        for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1) {
            int bit = Integer.lowestOneBit(free);
            solutions += placeByBits(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
        }
        return solutions;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 14924L,
                () -> (long) place(0, new boolean[10], new boolean[20], new boolean[20]) + placeByBits(0xfff, 0, 0, 0));
    }
}
