/** Math's exact operations, which first overflow after they are compiled. */
public class OverflowChecks {
    public static void main(String[] args) {
        Check.integerCorners("int add", (a, b) -> Math.addExact((int) a, (int) b));
        Check.integerCorners("int subtract", (a, b) -> Math.subtractExact((int) a, (int) b));
        Check.integerCorners("int multiply", (a, b) -> Math.multiplyExact((int) a, (int) b));
        Check.integerCorners("long add", Math::addExact);
        Check.integerCorners("long subtract", Math::subtractExact);
        Check.integerCorners("long multiply", Math::multiplyExact);
        Check.integerCorners("int steps",
                (a, b) -> Math.negateExact((int) a) + Math.incrementExact((int) b) * 3L + Math.decrementExact((int) b));
        Check.integerCorners("long steps",
                (a, b) -> Math.negateExact(a) + Math.incrementExact(b) * 3 + Math.decrementExact(b));
        Check.integerCorners("checkIndex", (a, b) -> java.util.Objects.checkIndex((int) b, (int) a));
    }
}
