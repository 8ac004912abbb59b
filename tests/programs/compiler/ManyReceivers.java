/** Calls that are compiled for several receiver classes, and then meet others. */
public class ManyReceivers {
    interface Step {
        int apply(int x);
    }

    abstract static class Scaling implements Step {
        int factor() { return 3; }

        public int apply(int x) { return x * factor(); }
    }

    static class Triple extends Scaling {}

    static class Fivefold extends Scaling {
        int factor() { return 5; }
    }

    static class Sevenfold extends Fivefold {
        int factor() { return super.factor() + 2; }
    }

    static class Failing extends Scaling {
        int factor() { throw new IllegalStateException(); }
    }

    record Twice(Step step) implements Step {
        public int apply(int x) { return step.apply(step.apply(x)); }
    }

    static final Step[] STEPS = {
        new Triple(), new Fivefold(), new Sevenfold(), x -> x / 4, x -> x % 8, new Twice(x -> x - 9),
        new Twice(new Twice(new Triple())), x -> ~x, x -> 100 / (x & 3), new Failing(), null,
    };

    static int four(Step step, int x) { return step.apply(x); }

    static int seven(Step step, int x) { return step.apply(x); }

    static int factor(Scaling scaling) { return scaling.factor(); }

    static Step step(int i, int whileWarming) { return STEPS[i % (i < Check.HOT ? whileWarming : STEPS.length)]; }

    public static void main(String[] args) {
        Check.hot("all are tested for", i -> four(step(i, 4), Check.HOT - i));
        Check.hot("some are left over", i -> seven(step(i, 7), Check.HOT - i));
        Check.hot("virtual", i -> factor((Scaling) step(i, 3)));
    }
}
