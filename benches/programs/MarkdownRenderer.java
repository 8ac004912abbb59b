import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** Converts Markdown articles to HTML: headings, lists, quotes, emphasis, code and links. */
public class MarkdownRenderer {
    static final String[] PHRASES = {"the garden", "needs *plenty* of", "water & light", "in **early** spring", "when",
        "`depth < 5`", "see [the guide](guide/soil.html)", "seedlings", "grow quickly", "after the last frost"};
    static final String[] PREFIXES = {"", "", "", "- ", "- ", "> ", "## ", "\n# ", "\n"};
    static final Pattern LINK = Pattern.compile("\\[([^]]+)]\\(([^)]+)\\)");
    static final Pattern NOT_WORD = Pattern.compile("[^a-z0-9]+");

    static String inline(String text) {
        String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
        StringBuilder html = new StringBuilder();
        Deque<String> open = new ArrayDeque<>();
        for (int i = 0; i < escaped.length(); i++) {
            char c = escaped.charAt(i);
            if (c != '*' && c != '`') {
                html.append(c);
                continue;
            }
            String tag = c == '`' ? "code" : escaped.startsWith("**", i) ? "strong" : "em";
            if (tag.equals("strong")) i++;
            if (tag.equals(open.peek())) {
                html.append("</").append(open.pop()).append('>');
            } else {
                open.push(tag);
                html.append('<').append(tag).append('>');
            }
        }
        return LINK.matcher(html).replaceAll("<a href=\"$2\">$1</a>");
    }

    static String render(String markdown) {
        StringBuilder html = new StringBuilder();
        String block = "";
        for (String rawLine : markdown.split("\n")) {
            String line = rawLine.strip();
            String wanted = line.startsWith("- ") ? "ul" : line.startsWith("> ") ? "blockquote" : "p";
            if (line.isEmpty() || line.startsWith("#")) wanted = "";
            if (!wanted.equals(block)) {
                if (!block.isEmpty()) html.append("</" + block + ">\n");
                if (!wanted.isEmpty()) html.append("<" + wanted + ">");
                block = wanted;
            }
            if (line.startsWith("#")) {
                int level = line.indexOf(' ');
                String title = line.substring(level + 1);
                String anchor = NOT_WORD.matcher(title.toLowerCase(Locale.ROOT)).replaceAll("-");
                html.append(String.format(Locale.ROOT, "<h%d id=\"%s\">%s</h%1$d>", level, anchor, inline(title)));
            } else {
                switch (block) {
                    case "ul" -> html.append("<li>").append(inline(line.substring(2))).append("</li>");
                    case "blockquote" -> html.append(inline(line.substring(2)));
                    default -> html.append(inline(line));
                }
            }
            html.append('\n');
        }
        return block.isEmpty() ? html.toString() : html + "</" + block + ">";
    }

    static long publish(int articles) {
        Random random = new Random(12);
        long checksum = 0;
        for (int article = 0; article < articles; article++) {
            StringBuilder markdown = new StringBuilder();
            for (int line = 0; line < 80; line++) {
                StringJoiner words = new StringJoiner(" ", PREFIXES[random.nextInt(PREFIXES.length)], "\n");
                for (int i = 2 + random.nextInt(6); i > 0; i--) words.add(PHRASES[random.nextInt(PHRASES.length)]);
                markdown.append(words);
            }
            checksum = checksum * 31 + render(markdown.toString()).hashCode();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -8708819257963487307L, () -> publish(50));
    }
}
