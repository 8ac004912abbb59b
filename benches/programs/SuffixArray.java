import java.util.Arrays;

/** Indexes a text and answers range queries: a hand-written heap sort, binary searches and a segment tree. */
public class SuffixArray {
    static void siftDown(long[] heap, int at, int size) {
        long moving = heap[at];
        for (int child; (child = 2 * at + 1) < size; at = child) {
            if (child + 1 < size && heap[child + 1] > heap[child]) child++;
            if (heap[child] <= moving) break;
            heap[at] = heap[child];
        }
        heap[at] = moving;
    }

    static int[] sortedSuffixes(char[] text) {
        int length = text.length;
        int[] ranks = new int[length], order = new int[length];
        long[] keys = new long[length];
        for (int i = 0; i < length; i++) ranks[i] = text[i];
        for (int span = 1; span < 32; span *= 2) {
            for (int i = 0; i < length; i++) {
                keys[i] = (long) ranks[i] << 40 | (i + span < length ? ranks[i + span] + 1L : 0) << 20 | i;
            }
            for (int i = length / 2; i >= 0; i--) siftDown(keys, i, length);
            for (int end = length - 1; end > 0; end--) {
                long greatest = keys[0];
                keys[0] = keys[end];
                keys[end] = greatest;
                siftDown(keys, 0, end);
            }
            for (int i = 0, rank = 0; i < length; i++) {
                if (i > 0 && keys[i] >> 20 != keys[i - 1] >> 20) rank++;
                ranks[order[i] = (int) (keys[i] & 0xfffff)] = rank;
            }
        }
        return order;
    }

    static int least(int[] tree, int node, int low, int high, int from, int to) {
        if (from <= low && high <= to) return tree[node];
        if (to <= low || high <= from) return Integer.MAX_VALUE;
        int middle = (low + high) / 2;
        return Math.min(least(tree, 2 * node, low, middle, from, to),
                least(tree, 2 * node + 1, middle, high, from, to));
    }

    static long query(char[] text) {
        int[] order = sortedSuffixes(text), tree = new int[2 * text.length];
        System.arraycopy(order, 0, tree, text.length, text.length);
        for (int node = text.length - 1; node > 0; node--) tree[node] = Math.min(tree[2 * node], tree[2 * node + 1]);
        long checksum = 0;
        for (int start = 0; start + 8 < text.length; start++) {
            int low = 0, high = text.length;
            while (low < high) {
                int middle = (low + high) >>> 1, at = order[middle], end = Math.min(at + 8, text.length);
                if (Arrays.compare(text, at, end, text, start, start + 8) < 0) low = middle + 1;
                else high = middle;
            }
            checksum += least(tree, 1, 0, text.length, low, low + 300);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        char[] text = new char[1 << 14];
        java.util.Random random = new java.util.Random(10);
        for (int i = 0; i < text.length; i++) text[i] = (char) ('a' + random.nextInt(3));
        Harness.run(args, 856532L, () -> query(text));
    }
}
