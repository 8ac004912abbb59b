/** Every way out of a try block, with finally blocks and resources that override, add to or suppress it. */
public class FinallyPaths {
    static final RuntimeException FIRST = new IllegalStateException(), SECOND = new IllegalArgumentException();
    static long trace;

    static void mark(int step) { trace = trace * 11 + step; }

    static int exits(int inner, int outer) {
        int value = 1;
        for (int lap = 0; lap < 2; lap++) {
            try {
                try {
                    mark(1);
                    if (inner == 1) return value;
                    if (inner == 2) break;
                    if (inner == 3) continue;
                    if (inner == 4) throw FIRST;
                    mark(2);
                } finally {
                    value += 10;
                    if (outer == 1) return value;
                    if (outer == 2) break;
                    if (outer == 3) continue;
                    if (outer == 4) throw SECOND;
                }
            } catch (IllegalArgumentException e) {
                mark(3);
                if (lap == 1) throw e;
            } finally {
                mark(4);
                value *= 2;
            }
        }
        return value;
    }

    static long traced(int inner, int outer) {
        trace = 0;
        try {
            return exits(inner, outer) + trace * 1000;
        } catch (RuntimeException e) {
            return (e == FIRST ? -1 : -2) - trace * 1000;
        }
    }

    record Resource(int number, boolean fails) implements AutoCloseable {
        public void close() {
            mark(number);
            if (fails) throw new UnsupportedOperationException();
        }
    }

    static long resources(int faults) {
        trace = 0;
        try (Resource a = new Resource(5, (faults & 1) != 0);
                Resource b = (faults & 8) != 0 ? null : new Resource(6, (faults & 2) != 0)) {
            return 12 / (~faults & 4);
        } catch (RuntimeException e) {
            return trace * 100 + e.getSuppressed().length * 10 + (e instanceof ArithmeticException ? 1 : 0);
        }
    }

    public static void main(String[] args) {
        Check.corners("exits, after a calm warm-up", 25, i -> traced(i % 5, i / 5), i -> traced(0, 0));
        Check.hot("exits, all warm", i -> traced(i % 5, i / 5 % 5));
        Check.corners("resources", 16, FinallyPaths::resources, i -> resources(0));
    }
}
