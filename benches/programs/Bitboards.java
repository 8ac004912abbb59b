/** Counts the moves of Othello to a depth: shifts, masks and bit counts on longs. */
public class Bitboards {
    static final int[] SHIFTS = {1, 7, 8, 9};
    static final long[] MASKS = {0x7e7e7e7e7e7e7e7eL, 0x007e7e7e7e7e7e00L, 0x00ffffffffffff00L, 0x007e7e7e7e7e7e00L};

    static long shift(long bits, int distance) { return distance > 0 ? bits << distance : bits >>> -distance; }

    static long run(long from, long through, int distance) {
        long run = shift(from, distance) & through;
        for (int i = 0; i < 5; i++) run |= shift(run, distance) & through;
        return run;
    }

    static long moves(long own, long other) {
        long moves = 0;
        for (int way = 0; way < 8; way++) {
            int distance = way < 4 ? SHIFTS[way] : -SHIFTS[way - 4];
            moves |= shift(run(own, other & MASKS[way & 3], distance), distance);
        }
        return moves & ~(own | other);
    }

    static long flipped(long move, long own, long other) {
        long flipped = 0;
        for (int way = 0; way < 8; way++) {
            int distance = way < 4 ? SHIFTS[way] : -SHIFTS[way - 4];
            long run = run(move, other & MASKS[way & 3], distance);
            if ((shift(run, distance) & own) != 0) flipped |= run;
        }
        return flipped;
    }

    static long count(long own, long other, int depth) {
        long moves = moves(own, other), total = 0;
        if (depth == 1) return Long.bitCount(moves);
        for (; moves != 0; moves &= moves - 1) {
            long move = 1L << Long.numberOfTrailingZeros(moves), flipped = flipped(move, own, other);
            total += count(other ^ flipped, own | flipped | move, depth - 1);
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 3005264L, () -> count(0x0000000810000000L, 0x0000001008000000L, 9));
    }
}
