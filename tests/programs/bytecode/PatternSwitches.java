// jdk: 21
/** Switches on types, records and enums, which link through invokedynamic. */
public class PatternSwitches {
    sealed interface Term {}

    record Literal(long value) implements Term {}

    record Sum(Term left, Term right) implements Term {}

    enum Special implements Term { ZERO, UNKNOWN }

    static long evaluate(Term term) {
        return switch (term) {
            case null -> -1;
            case Literal(long value) when value < 0 -> -value;
            case Literal(long value) -> value;
            case Sum(Literal(long left), Term right) -> left + evaluate(right);
            case Sum sum -> 2 * evaluate(sum.left());
            case Special.ZERO -> 0;
            case Special.UNKNOWN -> throw new IllegalStateException();
        };
    }

    public static void main(String[] args) {
        Term[] late = {null, new Literal(-4), new Sum(new Sum(null, null), null), Special.ZERO, Special.UNKNOWN};
        Check.hot("terms", i -> evaluate(i < Check.HOT ? new Literal(i) : new Sum(new Literal(i), late[i % 5])));
    }
}
