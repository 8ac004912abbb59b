import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Lays out pages of nested widgets, modelled as sealed records, and hit-tests the resulting boxes. */
public class WidgetLayout {
    sealed interface Widget permits Label, Icon, Padded, Group {}

    record Label(int characters) implements Widget {}

    record Icon(int side) implements Widget {}

    record Padded(int margin, Widget child) implements Widget {}

    record Group(boolean horizontal, List<Widget> children) implements Widget {}

    record Size(int width, int height) {
        Size beside(Size other) { return new Size(width + other.width, Math.max(height, other.height)); }

        Size above(Size other) { return new Size(Math.max(width, other.width), height + other.height); }
    }

    record Box(int left, int top, Size size) {
        boolean contains(int x, int y) {
            return x >= left && y >= top && x < left + size.width() && y < top + size.height();
        }
    }

    static Size measure(Widget widget) {
        if (widget instanceof Label label) return new Size(7 * label.characters(), 14);
        if (widget instanceof Icon icon) return new Size(icon.side(), icon.side());
        if (widget instanceof Padded padded) {
            Size inner = measure(padded.child());
            return new Size(inner.width() + 2 * padded.margin(), inner.height() + 2 * padded.margin());
        }
        Group group = (Group) widget;
        return group.children().stream()
                .map(WidgetLayout::measure)
                .reduce(new Size(0, 0), group.horizontal() ? Size::beside : Size::above);
    }

    static void place(Widget widget, int left, int top, Consumer<Box> canvas) {
        if (widget instanceof Padded padded) {
            place(padded.child(), left + padded.margin(), top + padded.margin(), canvas);
        } else if (widget instanceof Group group) {
            for (Widget child : group.children()) {
                place(child, left, top, canvas);
                if (group.horizontal()) left += measure(child).width();
                else top += measure(child).height();
            }
        } else {
            canvas.accept(new Box(left, top, measure(widget)));
        }
    }

    static Widget design(Random random, int depth) {
        return switch (depth == 0 ? random.nextInt(2) : random.nextInt(10)) {
            case 0 -> new Label(3 + random.nextInt(20));
            case 1 -> new Icon(16 << random.nextInt(3));
            case 2, 3 -> new Padded(2 + random.nextInt(8), design(random, depth - 1));
            default -> new Group(depth % 2 == 0,
                    Stream.generate(() -> design(random, depth - 1)).limit(2 + random.nextInt(4)).toList());
        };
    }

    static long layOut(int pages) {
        Random random = new Random(640);
        long checksum = 0;
        for (int page = 0; page < pages; page++) {
            List<Box> boxes = new ArrayList<>();
            place(design(random, 6), 0, 0, boxes::add);
            for (int click = 0; click < 10; click++) {
                int x = random.nextInt(800), y = random.nextInt(300);
                checksum += boxes.stream().filter(box -> box.contains(x, y)).findFirst().map(Box::left).orElse(-1);
            }
            checksum = checksum * 31 + boxes.stream().mapToLong(box -> box.left() * 1000L + box.top()).sum();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -5182419620751163451L, () -> layOut(70));
    }
}
