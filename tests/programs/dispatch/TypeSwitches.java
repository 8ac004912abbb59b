// jdk: 21
import java.util.*;

/** Pattern switches: dominance, guards that restart the search, null, arrays and mixed labels. */
public class TypeSwitches {
    sealed interface Shape {}
    record Circle(int radius) implements Shape {}
    record Pair(Shape first, Shape second) implements Shape {}
    enum Dot implements Shape { ONE }

    static String kind(Object value) {
        return switch (value) {
            case null -> "null";
            case String text when text.isEmpty() -> "empty";
            case Integer number when number > 5 -> "large";
            case CharSequence text -> "text";
            case Number number -> "number";
            case int[] numbers -> "ints";
            case Object[] objects -> "objects";
            case Shape shape -> shape(shape);
            default -> "other";
        };
    }

    static String shape(Shape shape) {
        return switch (shape) {
            case Pair(Circle(int radius), Circle other) when radius == other.radius() -> "twins";
            case Pair(Dot dot, Shape other) -> "dot and " + shape(other);
            case Pair pair -> "pair";
            case Circle circle -> "circle";
            case Dot.ONE -> "dot";
        };
    }

    public static void main(String[] args) {
        Circle circle = new Circle(1);
        Object[] values = {null, "", "a", 5, 6, 1.5, new StringBuilder(), new int[0], new String[0], new long[0], circle,
            new Pair(circle, circle), new Pair(circle, new Circle(2)), new Pair(Dot.ONE, circle), new Pair(null, null), Dot.ONE};
        Map<String, Integer> counts = new TreeMap<>();
        for (int round = 0; round < 20_000; round++) counts.merge(kind(values[round % values.length]), 1, Integer::sum);
        System.out.println(Arrays.stream(values).map(TypeSwitches::kind).toList() + " " + counts);
        try {
            shape(null);
        } catch (NullPointerException expected) {
            System.out.println("no shape");
        }
    }
}
