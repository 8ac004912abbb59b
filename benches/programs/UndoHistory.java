import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Edits a document held as an immutable rope and keeps every version for undo: a growing, shared live heap. */
public class UndoHistory {
    record Rope(Rope left, String text, Rope right, int priority, int length) {
        static Rope of(Rope left, String text, Rope right, int priority) {
            return new Rope(left, text, right, priority, lengthOf(left) + text.length() + lengthOf(right));
        }

        Rope withChildren(Rope newLeft, Rope newRight) {
            return of(newLeft, text, newRight, priority);
        }

        char charAt(int position) {
            int offset = position - lengthOf(left);
            if (offset < 0) return left.charAt(position);
            return offset < text.length() ? text.charAt(offset) : right.charAt(offset - text.length());
        }
    }

    record Halves(Rope before, Rope after) {}

    record Version(String description, Rope content) {}

    static int lengthOf(Rope rope) {
        return rope == null ? 0 : rope.length();
    }

    static Rope join(Rope first, Rope second) {
        if (first == null) return second;
        if (second == null) return first;
        return first.priority() > second.priority()
                ? first.withChildren(first.left(), join(first.right(), second))
                : second.withChildren(join(first, second.left()), second.right());
    }

    /** Splits at the first boundary between words that is not before the position. */
    static Halves split(Rope rope, int position) {
        if (rope == null) return new Halves(null, null);
        if (position <= lengthOf(rope.left())) {
            Halves halves = split(rope.left(), position);
            return new Halves(halves.before(), rope.withChildren(halves.after(), rope.right()));
        }
        Halves halves = split(rope.right(), position - lengthOf(rope.left()) - rope.text().length());
        return new Halves(rope.withChildren(rope.left(), halves.before()), halves.after());
    }

    static long edit(int edits) {
        Random random = new Random(1976);
        List<Version> history = new ArrayList<>();
        Rope document = null;
        for (int i = 0; i < edits; i++) {
            Halves halves = split(document, random.nextInt(lengthOf(document) + 1));
            String word = Integer.toString(random.nextInt(1 << 28), 36) + " ";
            Rope rest = random.nextInt(5) == 0 ? split(halves.after(), 12).after() : halves.after();
            document = join(join(halves.before(), Rope.of(null, word, null, random.nextInt())), rest);
            history.add(new Version("Type " + word, document));
            if (i > 10 && random.nextInt(40) == 0) document = history.get(i - random.nextInt(10)).content();
        }
        long checksum = 0;
        for (Version version : history) {
            Rope content = version.content();
            checksum = checksum * 31 + content.charAt(content.length() / 3) + version.description().length();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -6689166663413004131L, () -> edit(15_000));
    }
}
