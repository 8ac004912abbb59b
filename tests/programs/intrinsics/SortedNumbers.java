import java.util.Arrays;
import java.util.Random;

/** Arrays.sort of each wide number type: ranges, repeats, signed zeroes, NaNs, and lengths past the private copy. */
public class SortedNumbers {
    static long sortAll(int seed) {
        Random random = new Random(seed);
        int length = seed % 97 == 0 ? 40_000 : seed % 70, from = random.nextInt(5) - 1, to = length - random.nextInt(4) + 1;
        long[] longs = random.longs(length).map(number -> number >> seed).toArray();
        int[] ints = Arrays.stream(longs).mapToInt(number -> (int) number).toArray();
        int corners = Check.REALS.length - (seed % 4 == 0 ? 0 : 3);
        double[] doubles = Arrays.stream(ints)
                .mapToDouble(number -> number % 3 == 0 ? Check.REALS[Math.floorMod(number, corners)] : number).toArray();
        float[] floats = new float[length];
        for (int i = 0; i < length; i++) floats[i] = (float) doubles[i];
        if (seed % 2 == 0) {
            Arrays.sort(ints);
            Arrays.sort(longs);
            Arrays.sort(floats);
            Arrays.sort(doubles);
        } else if (seed % 3 == 0) {
            Arrays.parallelSort(ints, from, to);
            Arrays.parallelSort(longs);
            Arrays.parallelSort(floats);
            Arrays.parallelSort(doubles, from, to);
        } else {
            Arrays.sort(ints, from, to);
            Arrays.sort(longs, from, to);
            Arrays.sort(floats, from, to);
            Arrays.sort(doubles, from, to);
        }
        return Arrays.deepHashCode(new Object[] {ints, longs, floats, doubles});
    }

    public static void main(String[] args) {
        Check.show("sorted", Check.checksum(0, 300, SortedNumbers::sortAll));
        Check.show("null", Check.thrownBy(() -> Arrays.sort((int[]) null)));
    }
}
