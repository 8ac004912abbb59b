import java.util.ArrayList;
import java.util.List;

/** Searches the moves of four-in-a-row with alpha-beta pruning: boards are copied, and moves are lists. */
public class GameTree {
    enum Piece {
        NONE, RED, YELLOW;

        Piece opponent() {
            return switch (this) {
                case RED -> YELLOW;
                case YELLOW -> RED;
                case NONE -> NONE;
            };
        }
    }

    static final int WIDTH = 7, HEIGHT = 6;
    static final int[][] LINES = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

    record Board(Piece[] cells, int[] heights) {
        Piece at(int x, int y) { return x < 0 || y < 0 || x >= WIDTH || y >= HEIGHT ? null : cells[y * WIDTH + x]; }

        List<Integer> moves() {
            List<Integer> moves = new ArrayList<>();
            for (int x = 0; x < WIDTH; x++) {
                if (heights[x] < HEIGHT) moves.add(x);
            }
            return moves;
        }

        Board after(int x, Piece piece) {
            Board next = new Board(cells.clone(), heights.clone());
            next.cells[next.heights[x]++ * WIDTH + x] = piece;
            return next;
        }

        int longestLine(int x) {
            int y = heights[x] - 1, longest = 0;
            for (int[] line : LINES) {
                int length = 1;
                for (int i = 1; at(x + i * line[0], y + i * line[1]) == at(x, y); i++) length++;
                for (int i = 1; at(x - i * line[0], y - i * line[1]) == at(x, y); i++) length++;
                longest = Math.max(longest, length);
            }
            return longest;
        }
    }

    private long visited;

    int search(Board board, Piece piece, int depth, int alpha, int beta) {
        visited++;
        for (int move : board.moves()) {
            Board next = board.after(move, piece);
            int line = next.longestLine(move);
            int score = line >= 4 ? 100 + depth
                    : depth == 0 ? line * 3 - Math.abs(3 - move)
                    : -search(next, piece.opponent(), depth - 1, -beta, -alpha);
            alpha = Math.max(alpha, score);
            if (alpha >= beta) break;
        }
        return alpha;
    }

    static long play() {
        Piece[] cells = new Piece[WIDTH * HEIGHT];
        java.util.Arrays.fill(cells, Piece.NONE);
        GameTree tree = new GameTree();
        return tree.search(new Board(cells, new int[WIDTH]), Piece.RED, 8, -1000, 1000) + tree.visited * 1000;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 77418008L, GameTree::play);
    }
}
