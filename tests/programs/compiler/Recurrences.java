import java.util.Arrays;

/** Loops whose turns read what the last one stored, unless another store or a branch gets in between. */
public class Recurrences {
    static void sums(int[] cells, int[] other, int from, int to) {
        for (int i = from; i < to; i++) cells[i] += cells[i - 1];
    }

    static void downwards(int[] cells, int[] other, int from, int to) {
        for (int i = to - 2; i >= from; i -= 2) cells[from + i] = cells[from + i + 2] * 3 + other[i];
    }

    static void overwritten(int[] cells, int[] other, int from, int to) {
        for (int i = from; i < to; i++) {
            cells[i] = cells[i - 1] + 5;
            other[i] ^= 9;
        }
    }

    static void sometimes(int[] cells, int[] other, int from, int to) {
        for (int i = from; i < to; i++) {
            int last = cells[i - 1];
            if (last % 3 != 0) cells[i] = last + other[i];
        }
    }

    interface Loop { void run(int[] cells, int[] other, int from, int to); }

    static void check(String name, Loop loop) {
        Check.hot(name, i -> {
            int[] cells = new int[44], other = i % 5 == 0 ? cells : new int[44];
            Arrays.setAll(cells, at -> at * i >> 2);
            loop.run(cells, other, i < Check.HOT ? 1 : i % 4, i < Check.HOT ? 30 + i % 9 : i % 47);
            return Arrays.hashCode(cells);
        });
    }

    public static void main(String[] args) {
        check("sums", Recurrences::sums);
        check("downwards", Recurrences::downwards);
        check("overwritten", Recurrences::overwritten);
        check("sometimes", Recurrences::sometimes);
    }
}
