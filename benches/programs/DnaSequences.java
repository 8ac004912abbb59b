import java.util.HashMap;
import java.util.Map;

/** Scans strings of bases one character at a time: complements, substring counts, searches and alignments. */
public class DnaSequences {
    static String reverseComplement(String bases) {
        StringBuilder result = new StringBuilder(bases.length());
        for (int i = bases.length() - 1; i >= 0; i--) {
            switch (bases.charAt(i)) {
                case 'A' -> result.append('T');
                case 'C' -> result.append('G');
                case 'G' -> result.append('C');
                default -> result.append('A');
            }
        }
        return result.toString();
    }

    static int commonest(String bases, int length) {
        Map<String, int[]> counts = new HashMap<>();
        int most = 0;
        for (int i = 0; i + length <= bases.length(); i++) {
            most = Math.max(most, ++counts.computeIfAbsent(bases.substring(i, i + length), key -> new int[1])[0]);
        }
        return most;
    }

    static int occurrences(String bases, String pattern) {
        int[] fallback = new int[pattern.length() + 1];
        for (int i = 1, matched = 0; i < pattern.length(); i++) {
            while (matched > 0 && pattern.charAt(i) != pattern.charAt(matched)) matched = fallback[matched];
            if (pattern.charAt(i) == pattern.charAt(matched)) matched++;
            fallback[i + 1] = matched;
        }
        int count = 0;
        for (int i = 0, matched = 0; i < bases.length(); i++) {
            while (matched > 0 && bases.charAt(i) != pattern.charAt(matched)) matched = fallback[matched];
            if (bases.charAt(i) == pattern.charAt(matched) && ++matched == pattern.length()) {
                count++;
                matched = fallback[matched];
            }
        }
        return count;
    }

    static int commonLength(String first, String second) {
        int[][] lengths = new int[first.length() + 1][second.length() + 1];
        for (int i = 1; i <= first.length(); i++) {
            for (int j = 1; j <= second.length(); j++) {
                lengths[i][j] = first.charAt(i - 1) == second.charAt(j - 1) ? lengths[i - 1][j - 1] + 1
                        : Math.max(lengths[i - 1][j], lengths[i][j - 1]);
            }
        }
        return lengths[first.length()][second.length()];
    }

    public static void main(String[] args) throws Exception {
        StringBuilder builder = new StringBuilder();
        new java.util.Random(4).ints(200_000, 0, 4).forEach(base -> builder.append("ACGT".charAt(base)));
        String bases = builder.toString();
        Harness.run(args, 1997553495L, () -> (long) reverseComplement(bases).hashCode() + commonest(bases, 6)
                + occurrences(bases, "ACACG") + commonLength(bases.substring(0, 1000), bases.substring(1000, 2000)));
    }
}
