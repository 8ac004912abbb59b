import java.util.List;

/** Walks the syntax tree of a Collatz program: calls through an interface with many receivers. */
public class TreeInterpreter {
    interface Node {
        long evaluate(long[] variables);
    }

    record Constant(long value) implements Node {
        public long evaluate(long[] variables) { return value; }
    }

    record Variable(int slot) implements Node {
        public long evaluate(long[] variables) { return variables[slot]; }
    }

    record Assign(Variable target, Node value) implements Node {
        public long evaluate(long[] variables) { return variables[target.slot()] = value.evaluate(variables); }
    }

    enum Operator { PLUS, TIMES, DIVIDE, REMAINDER, LESS }

    record Binary(Node left, Operator operator, Node right) implements Node {
        public long evaluate(long[] variables) {
            long a = left.evaluate(variables), b = right.evaluate(variables);
            return switch (operator) {
                case PLUS -> a + b;
                case TIMES -> a * b;
                case DIVIDE -> a / b;
                case REMAINDER -> a % b;
                case LESS -> a < b ? 1 : 0;
            };
        }
    }

    record If(Node condition, Node then, Node otherwise) implements Node {
        public long evaluate(long[] variables) {
            return (condition.evaluate(variables) != 0 ? then : otherwise).evaluate(variables);
        }
    }

    record While(Node condition, List<Node> body) implements Node {
        public long evaluate(long[] variables) {
            long last = 0;
            while (condition.evaluate(variables) != 0) {
                for (Node statement : body) last = statement.evaluate(variables);
            }
            return last;
        }
    }

    static long countCollatzSteps(int limit) {
        Variable start = new Variable(0), n = new Variable(1), steps = new Variable(2);
        Node one = new Constant(1), two = new Constant(2);
        Node step = new If(
                new Binary(n, Operator.REMAINDER, two),
                new Binary(new Binary(n, Operator.TIMES, new Constant(3)), Operator.PLUS, one),
                new Binary(n, Operator.DIVIDE, two));
        Node program = new While(new Binary(start, Operator.LESS, new Constant(limit)), List.of(
                new Assign(n, new Assign(start, new Binary(start, Operator.PLUS, one))),
                new While(new Binary(one, Operator.LESS, n), List.of(
                        new Assign(n, step),
                        new Assign(steps, new Binary(steps, Operator.PLUS, one))))));
        long[] variables = new long[3];
        program.evaluate(variables);
        return variables[steps.slot()];
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 568077L, () -> countCollatzSteps(7000));
    }
}
