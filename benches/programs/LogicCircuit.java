import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Clocks a digital circuit of gates and flip-flops that multiplies its inputs into an accumulator. */
public class LogicCircuit {
    static final int WIDTH = 16;

    static class Wire {
        private boolean high;

        boolean isHigh() { return high; }

        void drive(boolean level) { high = level; }
    }

    interface Component {
        void settle();

        default void clockEdge() {}
    }

    record And(Wire left, Wire right, Wire output) implements Component {
        public void settle() { output.drive(left.isHigh() && right.isHigh()); }
    }

    record Or(Wire left, Wire right, Wire output) implements Component {
        public void settle() { output.drive(left.isHigh() || right.isHigh()); }
    }

    record Xor(Wire left, Wire right, Wire output) implements Component {
        public void settle() { output.drive(left.isHigh() != right.isHigh()); }
    }

    static class FlipFlop implements Component {
        final Wire output = new Wire();
        Wire input;
        private boolean stored;

        public void settle() { output.drive(stored); }

        public void clockEdge() { stored = input.isHigh(); }
    }

    interface GateType {
        Component create(Wire left, Wire right, Wire output);
    }

    private final List<Component> components = new ArrayList<>();

    Wire gate(GateType type, Wire left, Wire right) {
        Wire output = new Wire();
        components.add(type.create(left, right, output));
        return output;
    }

    long simulate(int cycles) {
        List<Wire> inputs = Stream.generate(Wire::new).limit(2 * WIDTH).toList();
        List<FlipFlop> accumulator = Stream.generate(FlipFlop::new).limit(WIDTH).toList();
        components.addAll(accumulator);
        Wire[] sum = accumulator.stream().map(bit -> bit.output).toArray(Wire[]::new);
        for (int shift = 0; shift < WIDTH; shift++) {
            Wire carry = new Wire();
            for (int bit = shift; bit < WIDTH; bit++) {
                Wire term = gate(And::new, inputs.get(bit - shift), inputs.get(WIDTH + shift));
                Wire half = gate(Xor::new, sum[bit], term);
                Wire carryOut = gate(Or::new, gate(And::new, sum[bit], term), gate(And::new, half, carry));
                sum[bit] = gate(Xor::new, half, carry);
                carry = carryOut;
            }
        }
        for (int bit = 0; bit < WIDTH; bit++) accumulator.get(bit).input = sum[bit];
        Random random = new Random(7400);
        long checksum = 0;
        for (int cycle = 0; cycle < cycles; cycle++) {
            for (Wire input : inputs) input.drive(random.nextBoolean());
            for (Component component : components) component.settle();
            for (Component component : components) component.clockEdge();
            for (Wire bit : sum) checksum = checksum * 3 + (bit.isHigh() ? 1 : 0);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -3787356372437505870L, () -> new LogicCircuit().simulate(1500));
    }
}
