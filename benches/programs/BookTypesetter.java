import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Typesets a book as plain text: fixes punctuation, wraps and justifies lines, and compiles an index of names. */
public class BookTypesetter {
    static final int COLUMNS = 64;
    static final String[] VOCABULARY = ("the a of and to was in harbour lantern captain slowly remembered evening "
            + "Marlow Ingrid Lisbon unexpectedly letter tide across \"never\" said -- window, storm. it's").split(" ");
    static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");
    static final Pattern NAME = Pattern.compile("\\b[A-Z][a-z]{3,}\\b");

    private final StringBuilder book = new StringBuilder();
    private final Map<String, TreeSet<Integer>> index = new TreeMap<>();
    private int lines;

    static String justify(List<String> words, int letters) {
        int gaps = Math.max(1, words.size() - 1), spaces = COLUMNS - letters;
        StringBuilder line = new StringBuilder(words.get(0));
        for (int i = 1; i < words.size(); i++) {
            line.append(" ".repeat(spaces / gaps + (i <= spaces % gaps ? 1 : 0))).append(words.get(i));
        }
        return line.toString();
    }

    void print(String line) {
        int page = lines / 40 + 1;
        book.append(String.format(Locale.ROOT, "%5d  %s\n", ++lines, line));
        for (Matcher names = NAME.matcher(line); names.find(); ) {
            index.computeIfAbsent(names.group(), name -> new TreeSet<>()).add(page);
        }
        if (lines % 40 == 0) book.append(" ".repeat(COLUMNS / 2) + "- " + page + " -\n");
    }

    void paragraph(String draft) {
        String text = QUOTED.matcher(draft).replaceAll("\u201c$1\u201d").replace(" -- ", "\u2014");
        List<String> words = new ArrayList<>();
        int letters = 0;
        boolean sentenceStart = true;
        for (String word : text.trim().split("\\s+")) {
            if (sentenceStart) word = word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
            sentenceStart = word.endsWith(".");
            if (!words.isEmpty() && letters + words.size() + word.length() > COLUMNS) {
                print(justify(words, letters));
                words.clear();
                letters = 0;
            }
            words.add(word);
            letters += word.length();
        }
        print(String.join(" ", words));
    }

    long typeset(int paragraphs) {
        Random random = new Random(1455);
        for (int i = 0; i < paragraphs; i++) {
            StringJoiner draft = new StringJoiner(" ", "", ".");
            for (int n = 20 + random.nextInt(100); n > 0; n--) draft.add(VOCABULARY[random.nextInt(VOCABULARY.length)]);
            paragraph(draft.toString());
        }
        index.forEach((name, pages) -> book.append(name).append(": ").append(pages).append('\n'));
        return 31L * book.toString().hashCode() + lines;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -42571987566L, () -> new BookTypesetter().typeset(250));
    }
}
