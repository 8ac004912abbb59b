/** Loops that get unrolled, peeled or promoted, at the inputs where that must not show. */
public class LoopShapes {
    static final class Counter {
        int value;
    }

    record Pair(long first, Object second) {}

    static Pair last;

    static int edge(int i) { return i < Check.HOT ? i : (int) Check.INTEGERS[i % Check.INTEGERS.length] - i % 5; }

    static long threeTurns(int i) {
        long sum = 0;
        for (int start = edge(i), k = start; k < start + 3; k++) sum = sum * 31 + k;
        return sum;
    }

    static long upToTheLimit(int i) {
        long sum = 0;
        int limit = edge(i);
        for (int k = limit - 41, left = 60; k <= limit && left > 0; k += 2, left--) sum = sum * 31 + k;
        for (long k = limit * (1L << 32) + 40; k > limit * (1L << 32); k--) sum = sum * 31 + k;
        return sum;
    }

    static long onlyCounts(int i) {
        int narrow = i, limit = edge(i);
        long wide = 0;
        for (int k = limit - i % 9; k < limit; k++) {
            for (int j = 20; j >= i % 32; j--) {
                narrow += limit;
                wide -= 3;
            }
        }
        for (long k = limit; k > limit - 5L; k--) wide += 1L << 40;
        return narrow + wide * 31;
    }

    static long untilEqual(int i) {
        int[] cells = new int[12];
        int end = i < Check.HOT ? 9 + i % 3 : i % 16 - 2, most = i < Check.HOT ? 12 : i % 13 - 1;
        long sum = 0;
        for (int k = i & 1; k != end; k++) {
            if (k >= most) return -sum;
            sum += cells[k] + k;
        }
        return sum;
    }

    static long throughAView(int i) {
        byte[] bytes = new byte[16];
        java.nio.ByteBuffer view = java.nio.ByteBuffer.wrap(bytes);
        long sum = 0;
        for (int k = i & 1; k < 8; k++) {
            view.putInt(4, i * k);
            sum = sum * 31 + bytes[7];
            bytes[5]++;
            sum += view.getShort(4);
        }
        return sum + new int[3][edge(i) % 50].length;
    }

    static long twoNames(int i) {
        int[] weights = {i, 2, 3}, sums = i < Check.HOT ? new int[3] : weights;
        Counter counter = new Counter(), other = i % 7 == 0 && i > Check.HOT ? counter : new Counter();
        last = new Pair(i, new Object[] {weights, sums, counter, other});
        for (int k = 0; k < 9 + i % 2; k++) {
            sums[k % 3] += weights[1];
            counter.value += k;
            other.value ^= counter.value + 1;
        }
        return sums[0] + sums[1] * 31L + counter.value * 977L + other.value;
    }

    static long keepsItsIdentity(int i) {
        Pair pair = last, seen = null;
        for (int k = i & 1; k < 7; k++) {
            pair = new Pair(pair.first + k, null);
            if ((i + k) % 29 == 0) seen = last = pair;
        }
        return pair.first + (pair == seen ? 1 : 0) + (pair == last ? 2 : 0);
    }

    static int slowly(int i) { return i % 1000 == 999 ? slowly(i / (i % 7)) : String.valueOf(i).length(); }

    static long constructedAfterCalls(int i) {
        last = new Pair(slowly(i), new Pair(slowly(i + 1), last.first));
        return last.first + ((Pair) last.second).first;
    }

    static long ignoresItsExceptions(int i) {
        int[] cells = i % 11 == 0 ? null : new int[i % 4];
        try {
            try {
                return cells[i % 3] + 100 / (i % 5);
            } catch (IndexOutOfBoundsException e) {
                return -1;
            } catch (ArithmeticException e) {
                return e.getMessage().length();
            }
        } catch (RuntimeException e) {
            return -2;
        }
    }

    public static void main(String[] args) {
        Check.hot("three turns", LoopShapes::threeTurns);
        Check.hot("up to the limit", LoopShapes::upToTheLimit);
        Check.hot("only counts", LoopShapes::onlyCounts);
        Check.hot("until equal", LoopShapes::untilEqual);
        Check.hot("through a view", LoopShapes::throughAView);
        Check.hot("two names", LoopShapes::twoNames);
        Check.hot("keeps its identity", LoopShapes::keepsItsIdentity);
        Check.hot("constructed after calls", LoopShapes::constructedAfterCalls);
        Check.hot("ignores its exceptions", LoopShapes::ignoresItsExceptions);
    }
}
