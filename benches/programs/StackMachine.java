/** Runs a prime counter on a small stack machine: a switch in a loop, with its state in fields. */
public class StackMachine {
    static final int PUSH = 0, LOAD = 1, STORE = 2, ADD = 3, MULTIPLY = 4, REMAINDER = 5, INCREMENT = 6,
            JUMP = 7, JUMP_IF_ZERO = 8, JUMP_IF_GREATER = 9, HALT = 10;

    private final int[] stack = new int[16], registers = new int[4];
    private int top;

    private void push(int value) { stack[top++] = value; }

    private int pop() { return stack[--top]; }

    int execute(int[] code) {
        int pc = 0;
        while (true) {
            switch (code[pc++]) {
                case PUSH -> push(code[pc++]);
                case LOAD -> push(registers[code[pc++]]);
                case STORE -> registers[code[pc++]] = pop();
                case ADD -> push(pop() + pop());
                case MULTIPLY -> push(pop() * pop());
                case REMAINDER -> {
                    int divisor = pop();
                    push(pop() % divisor);
                }
                case INCREMENT -> registers[code[pc++]]++;
                case JUMP -> pc = code[pc];
                case JUMP_IF_ZERO -> pc = pop() == 0 ? code[pc] : pc + 1;
                case JUMP_IF_GREATER -> pc = pop() < pop() ? code[pc] : pc + 1;
                case HALT -> { return pop(); }
                default -> throw new IllegalStateException("bad instruction at " + (pc - 1));
            }
        }
    }

    static long sumPrimes(int limit) {
        final int candidate = 0, divisor = 1, sum = 2;
        int[] code = {
            /*  0 */ PUSH, 1, STORE, candidate,
            /*  4 */ INCREMENT, candidate, LOAD, candidate, PUSH, limit, JUMP_IF_GREATER, 45, PUSH, 2, STORE, divisor,
            /* 16 */ LOAD, divisor, LOAD, divisor, MULTIPLY, LOAD, candidate, JUMP_IF_GREATER, 36,
            /* 25 */ LOAD, candidate, LOAD, divisor, REMAINDER, JUMP_IF_ZERO, 4, INCREMENT, divisor, JUMP, 16,
            /* 36 */ LOAD, sum, LOAD, candidate, ADD, STORE, sum, JUMP, 4,
            /* 45 */ LOAD, sum, HALT,
        };
        return new StackMachine().execute(code);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 121013308L, () -> sumPrimes(50_000));
    }
}
