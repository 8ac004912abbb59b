import java.util.Arrays;
import java.util.Random;

/** Solves word-search boards: backtracking through adjacent letters, pruned by binary search in a word list. */
public class LetterGrid {
    static final String LETTERS = "aaeeeiioostnrldm";
    static final int SIDE = 5;

    private final String[] dictionary;
    private final char[][] board = new char[SIDE][SIDE];
    private final boolean[][] used = new boolean[SIDE][SIDE];
    private final boolean[] found;

    LetterGrid(String[] dictionary, Random random) {
        this.dictionary = dictionary;
        found = new boolean[dictionary.length];
        for (char[] row : board) {
            for (int column = 0; column < SIDE; column++) row[column] = anyLetter(random);
        }
    }

    static char anyLetter(Random random) {
        return LETTERS.charAt(random.nextInt(LETTERS.length()));
    }

    private int firstAtLeast(int letter, int depth, int low, int high) {
        while (low < high) {
            int middle = (low + high) >>> 1;
            String word = dictionary[middle];
            if (word.length() <= depth || word.charAt(depth) < letter) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    private int explore(int row, int column, int depth, int low, int high) {
        if (row < 0 || row >= SIDE || column < 0 || column >= SIDE || used[row][column]) return 0;
        int from = firstAtLeast(board[row][column], depth, low, high);
        int to = firstAtLeast(board[row][column] + 1, depth, from, high);
        if (from == to) return 0;
        int points = 0;
        if (dictionary[from].length() == depth + 1 && !found[from]) {
            found[from] = true;
            points = depth * depth;
        }
        used[row][column] = true;
        for (int down = -1; down <= 1; down++) {
            for (int across = -1; across <= 1; across++) {
                points += explore(row + down, column + across, depth + 1, from, to);
            }
        }
        used[row][column] = false;
        return points;
    }

    static long solveAll(int words, int boards) {
        Random random = new Random(1972);
        String[] dictionary = new String[words];
        for (int i = 0; i < words; i++) {
            char[] word = new char[4 + random.nextInt(5)];
            for (int j = 0; j < word.length; j++) word[j] = anyLetter(random);
            dictionary[i] = String.valueOf(word);
        }
        Arrays.sort(dictionary);
        long checksum = 0;
        for (int i = 0; i < boards; i++) {
            LetterGrid grid = new LetterGrid(dictionary, random);
            for (int cell = 0; cell < SIDE * SIDE; cell++) {
                checksum = checksum * 31 + grid.explore(cell / SIDE, cell % SIDE, 0, 0, words);
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 2264017050601914067L, () -> solveAll(4000, 20));
    }
}
