/** A class that breaks a devirtualised call is loaded under running compiled frames, with work pending in each. */
public class LateClasses {
    static class Base { int id() { return 1; } }

    static class Derived extends Base { int id() { return 2; } }

    interface Service { long serve(long x); }

    static class Only implements Service { public long serve(long x) { return x + 1; } }

    static class Second implements Service { public long serve(long x) { return x * 2; } }

    abstract static class Shape { abstract double size(); }

    static class Disc extends Shape { double size() { return 1.5; } }

    static class Box extends Shape { double size() { return 4; } }

    static class Leaf { int id() { return 7; } }

    static class Twig extends Leaf { int id() { return 8; } }

    static class Lazy {
        static { counter += 1000; }

        static int touch() { return 1; }
    }

    static Base base = new Base();
    static Service service = new Only();
    static Shape shape = new Disc();
    static Leaf leaf = new Leaf();
    static int counter;

    /** By name, so that nothing loads the class sooner. */
    @SuppressWarnings("unchecked")
    static <T> T create(String name) {
        try {
            return (T) Class.forName("LateClasses$".concat(name)).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long recursive(int depth, boolean load) {
        if (depth > 0) return base.id() + 10 * recursive(depth - 1, load) + 3 * base.id();
        if (load) base = create("Derived");
        return 0;
    }

    static double swapService(boolean load) {
        if (load) service = create("Second");
        return 0.5;
    }

    static long pendingOperands(int i) {
        return combine(service.serve(i), new int[] {i}, swapService(i == Check.HOT + 9), service.serve(i));
    }

    static long combine(long before, int[] cell, double half, long after) {
        return before * 7 + cell[0] + (long) (after * half);
    }

    static void loadAndThrow(int i) {
        if (i == Check.HOT + 9) shape = create("Box");
        if (i % 100 == 9) throw new IllegalStateException();
    }

    static long inHandler(int i) {
        double total = shape.size();
        try {
            loadAndThrow(i);
        } catch (IllegalStateException e) {
            total += 10 * shape.size();
        }
        return (long) (total * 2);
    }

    static long inLoop() {
        long sum = 0;
        for (int i = 0; i < 150_000; i++) {
            sum += leaf.id();
            if (i == 140_000) leaf = create("Twig");
        }
        return sum;
    }

    public static void main(String[] args) {
        Check.hot("recursive frames", i -> recursive(3, i == Check.HOT + 9));
        Check.hot("pending operands", LateClasses::pendingOperands);
        Check.hot("in a handler", LateClasses::inHandler);
        Check.show("in a loop", inLoop());
        Check.hot("initialiser with an effect", i -> counter++ + (i > Check.HOT + 9 ? Lazy.touch() : 0) + counter);
    }
}
