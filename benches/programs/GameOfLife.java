/** Runs cellular automata on grids of booleans and bytes: neighbourhood loops with a constant number of turns. */
public class GameOfLife {
    static final int SIZE = 128;
    static final int[] DX = {-1, -1, -1, 0, 0, 1, 1, 1}, DY = {-1, 0, 1, -1, 1, -1, 0, 1};

    static int neighbours(boolean[][] cells, int row, int column) {
        int count = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                if ((dx != 0 || dy != 0) && cells[(row + dy + SIZE) % SIZE][(column + dx + SIZE) % SIZE]) count++;
            }
        }
        return count;
    }

    static long onTorus(int generations) {
        boolean[][] cells = new boolean[SIZE][SIZE];
        for (int i = 0; i < SIZE * SIZE; i++) cells[i / SIZE][i % SIZE] = i * i * 0x9E3779B9 < 0;
        for (int generation = 0; generation < generations; generation++) {
            boolean[][] next = new boolean[SIZE][SIZE];
            for (int row = 0; row < SIZE; row++) {
                for (int column = 0; column < SIZE; column++) {
                    int count = neighbours(cells, row, column);
                    next[row][column] = count == 3 || count == 2 && cells[row][column];
                }
            }
            cells = next;
        }
        return java.util.Arrays.deepHashCode(cells);
    }

    static long withEdges(int size, int generations) {
        byte[] cells = new byte[size * size], next = cells.clone();
        for (int i = 0; i < cells.length; i++) cells[i] = (byte) (i * i * 0x9E3779B9 >>> 31);
        for (int generation = 0; generation < generations; generation++) {
            for (int y = 0; y < size; y++) {
                for (int x = 0; x < size; x++) {
                    int count = 0;
                    for (int way = 0; way < 8; way++) {
                        int nx = x + DX[way], ny = y + DY[way];
                        if (nx >= 0 && nx < size && ny >= 0 && ny < size) count += cells[ny * size + nx];
                    }
                    next[y * size + x] = (byte) ((count | cells[y * size + x]) == 3 ? 1 : 0);
                }
            }
            System.arraycopy(next, 0, cells, 0, cells.length);
        }
        return java.util.Arrays.hashCode(cells);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -361024306L, () -> onTorus(40) + withEdges(SIZE, 40));
    }
}
