import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/** Compresses text three ways: a dictionary of strings, a Huffman tree, and a sliding window. */
public class Compression {
    record Tree(int weight, int symbol, Tree zero, Tree one) {}

    static List<Integer> dictionaryCodes(String text) {
        Map<String, Integer> dictionary = new HashMap<>();
        for (char symbol = 0; symbol < 128; symbol++) dictionary.put(String.valueOf(symbol), (int) symbol);
        List<Integer> codes = new ArrayList<>();
        String prefix = "";
        for (char symbol : text.toCharArray()) {
            String longer = prefix + symbol;
            if (!dictionary.containsKey(longer)) {
                codes.add(dictionary.get(prefix));
                dictionary.put(longer, dictionary.size());
                longer = String.valueOf(symbol);
            }
            prefix = longer;
        }
        return codes;
    }

    static void assign(Tree tree, String bits, String[] codes) {
        if (tree.zero == null) {
            codes[tree.symbol] = bits;
        } else {
            assign(tree.zero, bits + "0", codes);
            assign(tree.one, bits + "1", codes);
        }
    }

    static int huffmanRoundTrip(String text) {
        int[] counts = new int[128];
        for (int i = 0; i < text.length(); i++) counts[text.charAt(i)]++;
        PriorityQueue<Tree> trees = new PriorityQueue<>((a, b) -> a.weight - b.weight);
        for (int symbol = 0; symbol < 128; symbol++) trees.add(new Tree(counts[symbol], symbol, null, null));
        while (trees.size() > 1) {
            Tree zero = trees.poll(), one = trees.poll();
            trees.add(new Tree(zero.weight + one.weight, -1, zero, one));
        }
        String[] codes = new String[128];
        assign(trees.peek(), "", codes);
        StringBuilder bits = new StringBuilder(), decoded = new StringBuilder();
        for (int i = 0; i < text.length(); i++) bits.append(codes[text.charAt(i)]);
        Tree at = trees.peek();
        for (int i = 0; i < bits.length(); i++) {
            at = bits.charAt(i) == '0' ? at.zero : at.one;
            if (at.zero == null) {
                decoded.append((char) at.symbol);
                at = trees.peek();
            }
        }
        return bits.length() + decoded.toString().hashCode();
    }

    static int windowed(byte[] data) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int[] latest = new int[4096];
        for (int at = 0; at + 3 < data.length; ) {
            int hash = (data[at] * 961 + data[at + 1] * 31 + data[at + 2]) & 4095, from = latest[hash], length = 0;
            latest[hash] = at;
            while (from < at && length < 255 && at + length < data.length && data[from + length] == data[at + length]) {
                length++;
            }
            out.write(length);
            out.write(length > 2 ? at - from : data[at]);
            at += length > 2 ? length : 1;
        }
        return java.util.Arrays.hashCode(out.toByteArray());
    }

    public static void main(String[] args) throws Exception {
        String[] words = "the of and a to in is you that it he was for on are as with his they at be this".split(" ");
        StringBuilder builder = new StringBuilder();
        new java.util.Random(9).ints(60_000, 0, words.length).forEach(word -> builder.append(words[word]).append(' '));
        String text = builder.toString();
        Harness.run(args, -609114578L,
                () -> (long) dictionaryCodes(text).hashCode() + huffmanRoundTrip(text) + windowed(text.getBytes()));
    }
}
