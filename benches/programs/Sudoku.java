/** Solves sudokus by plain backtracking: short nested loops over a two-dimensional array. */
public class Sudoku {
    static final String[] PUZZLES = {
        "530070000600195000098000060800060003400803001700020006060000280000419005000080079",
        "800000000003600000070090200050007000000045700000100030001000068008500010090000400",
    };

    private final int[][] grid = new int[9][9];
    private long tries;

    boolean fits(int row, int column, int digit) {
        for (int i = 0; i < 9; i++) {
            if (grid[row][i] == digit || grid[i][column] == digit) return false;
        }
        int top = row - row % 3, left = column - column % 3;
        for (int i = top; i < top + 3; i++) {
            for (int j = left; j < left + 3; j++) {
                if (grid[i][j] == digit) return false;
            }
        }
        return true;
    }

    boolean solve() {
        for (int row = 0; row < 9; row++) {
            for (int column = 0; column < 9; column++) {
                if (grid[row][column] != 0) continue;
                for (int digit = 1; digit <= 9; digit++) {
                    tries++;
                    if (!fits(row, column, digit)) continue;
                    grid[row][column] = digit;
                    if (solve()) return true;
                    grid[row][column] = 0;
                }
                return false;
            }
        }
        return true;
    }

    static long solveAll() {
        long checksum = 0;
        for (String puzzle : PUZZLES) {
            Sudoku sudoku = new Sudoku();
            for (int i = 0; i < 81; i++) sudoku.grid[i / 9][i % 9] = puzzle.charAt(i) - '0';
            sudoku.solve();
            checksum = checksum * 31 + sudoku.tries + java.util.Arrays.deepHashCode(sudoku.grid);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -9726983382L, Sudoku::solveAll);
    }
}
