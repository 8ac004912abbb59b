import java.util.Random;

/** Solves scrambled fifteen puzzles with iterative-deepening A* and the Manhattan distance. */
public class SlidingPuzzle {
    static final int SIDE = 4;
    static final int[][] STEPS = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

    private final int[] tiles = new int[SIDE * SIDE];
    private int blank;
    private long visited;

    SlidingPuzzle(Random random, int shuffles) {
        for (int i = 0; i < tiles.length; i++) tiles[i] = i;
        for (int i = 0; i < shuffles; i++) {
            int target = neighbour(STEPS[random.nextInt(STEPS.length)]);
            if (target >= 0) slide(target);
        }
    }

    private int neighbour(int[] step) {
        int row = blank / SIDE + step[0];
        int column = blank % SIDE + step[1];
        return row < 0 || row >= SIDE || column < 0 || column >= SIDE ? -1 : row * SIDE + column;
    }

    private void slide(int target) {
        tiles[blank] = tiles[target];
        tiles[target] = 0;
        blank = target;
    }

    static int distance(int tile, int position) {
        return Math.abs(tile / SIDE - position / SIDE) + Math.abs(tile % SIDE - position % SIDE);
    }

    private boolean search(int movesLeft, int estimate, int cameFrom) {
        visited++;
        if (estimate == 0) return true;
        if (estimate > movesLeft) return false;
        int origin = blank;
        for (int[] step : STEPS) {
            int target = neighbour(step);
            if (target < 0 || target == cameFrom) continue;
            int change = distance(tiles[target], origin) - distance(tiles[target], target);
            slide(target);
            if (search(movesLeft - 1, estimate + change, origin)) return true;
            slide(origin);
        }
        return false;
    }

    int fewestMoves() {
        int estimate = 0;
        for (int i = 0; i < tiles.length; i++) if (tiles[i] != 0) estimate += distance(tiles[i], i);
        int limit = estimate;
        while (!search(limit, estimate, -1)) limit += 2;
        return limit;
    }

    static long solveAll(int puzzles) {
        Random random = new Random(15);
        long checksum = 0;
        for (int i = 0; i < puzzles; i++) {
            SlidingPuzzle puzzle = new SlidingPuzzle(random, 110);
            checksum = checksum * 31 + puzzle.fewestMoves() + 100 * puzzle.visited;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 5676419250871954540L, () -> solveAll(100));
    }
}
