import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills, escapes, wraps and searches text: regular expressions and the everyday methods of String. */
public class TextTemplates {
    static final Pattern SLOT = Pattern.compile("\\{(\\w+)(?::(upper|reverse))?}");
    static final Pattern ADDRESS = Pattern.compile("[a-z0-9.]+@(?:[a-z]+\\.)+(com|org)\\b", Pattern.CASE_INSENSITIVE);
    static final String LETTER = "Dear {name:upper}, your <order> of {count} \u00e9clairs & {name:reverse} tarts "
            + "is ready. Write to {name}.{count}@bakery.example.org, or \"call\" us.  ";

    static String fill(Map<String, Object> values) {
        return SLOT.matcher(LETTER).replaceAll(slot -> {
            String value = values.get(slot.group(1)).toString();
            return slot.group(2) == null ? value : slot.group(2).equals("upper") ? value.toUpperCase(Locale.ROOT)
                    : new StringBuilder(value).reverse().toString();
        });
    }

    static List<String> wrap(String text, int width) {
        List<String> lines = new ArrayList<>();
        while (text.length() > width) {
            int space = text.lastIndexOf(' ', width);
            lines.add(text.substring(0, space) + ".".repeat(width - space));
            text = text.substring(space).strip();
        }
        return lines;
    }

    static long post(int letters) {
        TreeSet<String> addresses = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        long checksum = 0;
        for (int i = 0; i < letters; i++) {
            String letter = fill(Map.of("name", "guest" + Integer.toString(i * 7919, 36), "count", i % 97));
            for (Matcher found = ADDRESS.matcher(letter); found.find(); ) addresses.add(found.group());
            String escaped = letter.replace("&", "&amp;").replace("<", "&lt;").replace('"', '\'');
            checksum += String.join("\n", wrap(escaped, 50)).hashCode()
                    + escaped.chars().filter(Character::isLetter).count();
        }
        return checksum + addresses.first().hashCode();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 54599473188L, () -> post(4000));
    }
}
