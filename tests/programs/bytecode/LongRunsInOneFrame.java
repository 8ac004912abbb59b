// flags: -Xss256k -XX:CompileCommand=quiet -XX:CompileCommand=exclude,LongRunsInOneFrame::main
// Runs each kind of instruction a great many times in one interpreted frame, on a small stack. A handler that calls
// the next one instead of jumping to it would use the stack up.
import java.util.function.IntUnaryOperator;

public class LongRunsInOneFrame {
    static class Cell implements IntUnaryOperator {
        byte small;
        long wide;
        double real;
        volatile int shared;
        Object link;

        @Override public int applyAsInt(int n) { return n + 1; }
        synchronized long locked(long n) { return n ^ wide; }
    }

    static int counter;
    static volatile double total;

    static int twice(int n) { return 2 * n; }

    public static void main(String[] args) {
        Cell cell = new Cell();
        IntUnaryOperator operator = cell;
        int[] ints = new int[4];
        byte[] bytes = new byte[4];
        double[] reals = new double[4];
        Object[] objects = new Object[4];
        long sum = 0;
        for (int i = 1; i <= 60_000; i++) {
            int at = i & 3;
            cell.small = (byte) i;
            cell.wide += (long) i * i / (at + 1) % 1000 << 2 >>> 1;
            cell.real = -(cell.real + i) / 3 % 7;
            cell.shared++;
            cell.link = at == 0 ? "text" : at == 1 ? new int[at] : at == 2 ? new Cell() : Cell.class;
            counter += twice(i) + operator.applyAsInt(i) + cell.applyAsInt(cell.small);
            total += Math.sqrt(i) + (float) i % 3f;
            ints[at] += i;
            bytes[at] = (byte) ints[3 - at];
            reals[at] = cell.real * bytes[at];
            objects[at] = cell.link;
            System.arraycopy(ints, 0, ints, 1, 2);
            if (objects[at] instanceof Cell other) sum += other.locked(i);
            if (reals[at] > 0 && cell.wide != i) sum += ints.length;
            switch (at) { case 0 -> sum++; case 1 -> sum--; case 2 -> sum += 2; default -> sum += 3; }
            switch (i % 1000) { case 7 -> sum += 5; case 700 -> sum += 7; default -> { } }
            for (int j = 0; j < 2; j++) sum += j;
        }
        System.out.println(sum + " " + counter + " " + total + " " + cell.wide + " " + cell.shared + " " + ints[3]);
    }
}
