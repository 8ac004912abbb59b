/** A check that fails must come after the effects before it and before the effects after it, even in a loop. */
public class OrderOfEffects {
    static final class Cell {
        int value;

        Cell(int value) { this.value = value; }

        int ignore(int argument) { return 1; }
    }

    static final class Broken {
        static final int VALUE = Integer.parseInt("broken");
    }

    static int effects;

    static int effect(int value) {
        effects++;
        return value;
    }

    static long counted(Check.Step step, int i) throws Throwable {
        effects = 0;
        try {
            return step.apply(i) * 100 + effects;
        } catch (RuntimeException | LinkageError e) {
            return e.getClass().getName().length() * -100 - effects;
        }
    }

    static void check(String name, Check.Step step) { Check.hot(name, i -> counted(step, i)); }

    static Cell cell(int i) { return i >= Check.HOT && (i & 1) == 0 ? null : new Cell(i); }

    static int divisor(int i) { return i >= Check.HOT && (i & 2) == 0 ? 0 : 3; }

    /** The load and the division are invariant, but may not run in a loop of no laps. */
    static long invariants(Cell cell, int divisor, int laps) {
        long sum = 0;
        for (int lap = 0; lap < laps; lap++) {
            effects++;
            sum += cell.value;
            effects += 10;
            sum += 1000 / divisor;
        }
        return sum;
    }

    public static void main(String[] args) {
        check("store", i -> cell(i).value = effect(i / divisor(i)));
        check("compound store", i -> cell(i).value += effect(i));
        check("unused receiver", i -> cell(i).ignore(effect(i)));
        check("array store", i ->
                (i % 7 == 0 && i > Check.HOT ? null : new int[1])[effect(3 - divisor(i))] = effect(5));
        check("invariants", i -> invariants(cell(i), divisor(i), i < Check.HOT ? 2 : i % 3));
        check("overwritten store", i -> { effects = 5; int q = i / divisor(i); effects = 6; return q; });
        check("failing initialiser", i -> effect(i) + (i > Check.HOT ? Broken.VALUE : 0) + effect(1));
    }
}
