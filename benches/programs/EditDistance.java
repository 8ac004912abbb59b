import java.util.Random;

/** Levenshtein distances between gene fragments: dynamic programming with charAt and Math.min. */
public class EditDistance {
    static int distance(String a, String b) {
        int[] above = new int[b.length() + 1], row = new int[b.length() + 1];
        for (int j = 0; j <= b.length(); j++) above[j] = j;
        for (int i = 1; i <= a.length(); i++) {
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int substitution = above[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(substitution, Math.min(above[j], row[j - 1]) + 1);
            }
            int[] finished = row;
            row = above;
            above = finished;
        }
        return above[b.length()];
    }

    static long compareAll(int count) {
        Random random = new Random(5);
        String[] genes = new String[count];
        for (int i = 0; i < count; i++) {
            StringBuilder gene = new StringBuilder();
            for (int length = 100 + random.nextInt(100); length > 0; length--) {
                gene.append("ACGT".charAt(random.nextInt(4)));
            }
            genes[i] = gene.toString();
        }
        long checksum = 0;
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < i; j++) checksum = checksum * 31 + distance(genes[i], genes[j]);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 5771231909505241656L, () -> compareAll(22));
    }
}
