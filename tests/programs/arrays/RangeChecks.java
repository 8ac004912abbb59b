/** Loops whose range checks a compiler would like to drop, on inputs where a check fails part of the way through. */
public class RangeChecks {
    static final int[] EDGES = {0, 1, 5, 6, 7, -1, Integer.MAX_VALUE, Integer.MAX_VALUE - 2, Integer.MIN_VALUE};

    interface Loop { void run(int[] array, int a, int b); }

    /** The stores made before the exception must be there. */
    static long effect(Loop loop, int a, int b) {
        int[] array = new int[6];
        long hash = 0;
        try {
            loop.run(array, a, b);
        } catch (ArrayIndexOutOfBoundsException e) {
            hash = 1;
        }
        return hash + 3 * array[0] + 31 * array[1] + 313 * array[2] + 3137 * array[3] + 31379 * array[4]
                + 313797 * array[5];
    }

    static void check(String name, Loop loop) {
        Check.corners(name, 81, i -> effect(loop, EDGES[i % 9], EDGES[i / 9]), i -> effect(loop, 1, 2 + (i & 1)));
    }

    public static void main(String[] args) {
        check("up", (array, a, b) -> { for (int i = a; i < b; i++) array[i] = i + 1; });
        check("inclusive", (array, a, b) -> { for (int i = a; i <= b; i++) array[i] = i + 1; });
        check("down", (array, a, b) -> { for (int i = b; i >= a; i--) array[i] = i + 1; });
        check("offset", (array, a, b) -> { for (int i = 0; i < b; i++) array[i + a] = i + 1; });
        check("scaled", (array, a, b) -> { for (int i = a; i < b; i++) array[2 * i + 1] = i + 1; });
        check("wrapping stride", (array, a, b) -> { for (int i = a; i < array.length; i += b | 1) array[i] = i + 1; });
        check("mirrored", (array, a, b) -> { for (int i = 0; i < b; i++) array[b - a - i] = i + 1; });
        check("neighbours", (array, a, b) ->
                { array[a + 1] = 1; array[a - 1] = 2; array[b % array.length] = 3; array[Math.abs(b) % 6] += 4; });
        check("shrinking", (array, a, b) ->
                { for (int i = 0; i < 3; i++) { array[i] = 9; if (i == a && b > 5) array = new int[2]; } });
    }
}
