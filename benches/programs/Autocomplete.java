import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Builds a large trie of search terms and completes prefixes from it: many small objects that stay alive. */
public class Autocomplete {
    static final String LETTERS = "eeettaaooinnsshrdlcumwfgyp";

    record Suggestion(String term, int searches) {}

    static class Node {
        final Map<Character, Node> children = new HashMap<>(4);
        int searches;
    }

    private final Node root = new Node();
    private int nodes;

    void record(String term, int searches) {
        Node node = root;
        for (char letter : term.toCharArray()) {
            Node child = node.children.get(letter);
            if (child == null) {
                child = new Node();
                node.children.put(letter, child);
                nodes++;
            }
            node = child;
        }
        node.searches += searches;
    }

    private static void collect(Node node, String prefix, List<Suggestion> found) {
        if (node.searches > 0) found.add(new Suggestion(prefix, node.searches));
        for (Map.Entry<Character, Node> branch : node.children.entrySet()) {
            collect(branch.getValue(), prefix + branch.getKey(), found);
        }
    }

    List<Suggestion> complete(String prefix, int limit) {
        Node node = root;
        for (int i = 0; i < prefix.length() && node != null; i++) node = node.children.get(prefix.charAt(i));
        List<Suggestion> found = new ArrayList<>();
        if (node != null) collect(node, prefix, found);
        found.sort(Comparator.comparingInt(Suggestion::searches).reversed().thenComparing(Suggestion::term));
        return found.subList(0, Math.min(limit, found.size()));
    }

    static String term(Random random, int length) {
        char[] letters = new char[length];
        for (int i = 0; i < length; i++) letters[i] = LETTERS.charAt(random.nextInt(LETTERS.length()));
        return new String(letters);
    }

    static long serve(int terms, int queries) {
        Random random = new Random(26);
        Autocomplete index = new Autocomplete();
        for (int i = 0; i < terms; i++) index.record(term(random, 5 + random.nextInt(10)), 1 + random.nextInt(500));
        long checksum = index.nodes;
        for (int i = 0; i < queries; i++) {
            for (Suggestion suggestion : index.complete(term(random, 3), 5)) {
                checksum = checksum * 31 + suggestion.term().hashCode() + suggestion.searches();
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 4717208761699489259L, () -> serve(18_000, 400));
    }
}
