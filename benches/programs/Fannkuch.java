/** Counts pancake flips over all permutations: short loops on small int arrays. */
public class Fannkuch {
    static void reverse(int[] values, int from, int to) {
        for (; from < to; from++, to--) swap(values, from, to);
    }

    static void swap(int[] values, int i, int j) {
        int held = values[i];
        values[i] = values[j];
        values[j] = held;
    }

    static boolean nextPermutation(int[] values) {
        int pivot = values.length - 2;
        while (pivot >= 0 && values[pivot] > values[pivot + 1]) pivot--;
        if (pivot < 0) return false;
        int successor = values.length - 1;
        while (values[successor] < values[pivot]) successor--;
        swap(values, pivot, successor);
        reverse(values, pivot + 1, values.length - 1);
        return true;
    }

    static long flipAll(int size) {
        int[] permutation = new int[size], stack = new int[size];
        for (int i = 0; i < size; i++) permutation[i] = i;
        long total = 0;
        int most = 0;
        do {
            System.arraycopy(permutation, 0, stack, 0, size);
            int flips = 0;
            for (; stack[0] != 0; flips++) reverse(stack, 0, stack[0]);
            total += flips;
            most = Math.max(most, flips);
        } while (nextPermutation(permutation));
        return total * 100 + most;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 191150530L, () -> flipAll(9));
    }
}
