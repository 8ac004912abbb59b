import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Splits a text and counts its words and word pairs: strings, hashing, boxing and maps. */
public class WordFrequency {
    static final String[] SYLLABLES = {"Ka", "ri", "mo", "tan", "su", "El", "ba", "gon", "di", "ya", "pur", "ne"};

    static String compose(int words) {
        Random random = new Random(17);
        StringBuilder text = new StringBuilder();
        for (int i = 1; i <= words; i++) {
            for (int n = random.nextInt(3); n >= 0; n--) text.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
            text.append(i % 12 == 0 ? '\n' : ' ');
        }
        return text.toString();
    }

    static long count(String text) {
        Map<String, Integer> words = new TreeMap<>(), pairs = new HashMap<>();
        for (String line : text.split("\n")) {
            String previous = "";
            for (String word : line.toLowerCase(Locale.ROOT).split(" ")) {
                words.merge(word, 1, Integer::sum);
                pairs.merge(previous + " " + word, 1, Integer::sum);
                previous = word;
            }
        }
        long checksum = pairs.hashCode();
        for (var entry : words.entrySet()) checksum = checksum * 31 + entry.getKey().length() * entry.getValue();
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        String text = compose(90_000);
        Harness.run(args, -146743776842351961L, () -> count(text));
    }
}
