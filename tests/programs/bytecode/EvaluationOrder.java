/** An operand keeps the value that it had when it was loaded, whatever happens to its source afterwards. */
public class EvaluationOrder {
    static int global;
    static long wideGlobal;
    int field;
    long wide;
    double real;
    EvaluationOrder next;

    static int bump() { return global += 10; }

    static long three(int a, long b, int c) { return a * 1_000_003L + b * 1009 + c; }

    static long locals(int a) {
        int b = a + 1;
        long sum = a + (a = b) * 3L + a++ * 5L + ++a * 7L + (a - a--) + (b = b++ + b);
        a ^= b ^= a ^= b;
        b = a + (a = b) * 0;
        a += a += a += 2;
        return sum * 31 + three(a, a = 5, a++) + three(b++, b++, b) + (b < (b = 9) ? a : -a);
    }

    static long wideLocals(int i) {
        long a = i;
        double d = i;
        float f = i;
        long sum = a - (a <<= 33) + a-- + (a = 4) * a;
        return sum + Check.bits(d / (d = 3) + d++ * d) + Check.bits(f - (f *= 2) + f--);
    }

    static long acrossBranches(int a) {
        int b = a * 3;
        long sum = a + ((a & 1) == 0 ? (a = 7) : a + 1) + a;
        sum = sum * 31 + b + switch (b & 3) { case 0 -> b = 1; case 1 -> b++; default -> a; } + b;
        return sum + three(a, (b & 2) == 0 && (a = b) > 5 || a++ > 9 ? 1 : 2, a);
    }

    static long memory(int i) {
        global = i;
        int[] values = {i, 1, 2, 3}, other = {9, 8, 7, 6}, first = values;
        int k = 0;
        values[k] = k = 2;
        values[k++] = values[k--] + k;
        values[(values = other)[3] & 3] += global + bump() + global;
        global += bump();
        EvaluationOrder a = new EvaluationOrder(), b = new EvaluationOrder(), original = a;
        a.next = a = b;
        a.field += (a = original).field = i;
        return three(first[0], first[2], other[2]) + three(global, b.field, original.next == b ? original.field : -1);
    }

    /** Has dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2, pop and pop2. */
    static long duplicates(int i) {
        EvaluationOrder o = new EvaluationOrder();
        long[] longs = {i, -i};
        double[] doubles = {i, 0.5};
        byte[] bytes = {(byte) i};
        long sum = (o.field = i) + o.field++ + (o.wide = wideGlobal = i * 0x100000001L) + o.wide-- + wideGlobal++;
        sum += (longs[i & 1] += sum) + longs[0]++ + (bytes[0] += 200) + bytes[0]-- + (longs[1] = o.wide);
        bump();
        three(1, 2, 3);
        return sum + longs[0] + bytes[0] + Check.bits((doubles[i & 1] *= o.real = 1.5) + doubles[1]++ + --o.real);
    }

    static long rotation(int n) {
        int a = 1, b = 2, c = 3;
        long x = 4, y = 5;
        for (int i = n & 7; i > 0; i--) {
            int held = a; a = b; b = c; c = held;
            x = y + (y = x) * 0;
        }
        return three(a, x * 10 + y, b * 10 + c);
    }

    public static void main(String[] args) {
        Check.hot("locals", EvaluationOrder::locals);
        Check.hot("wide locals", EvaluationOrder::wideLocals);
        Check.hot("across branches", EvaluationOrder::acrossBranches);
        Check.hot("memory", EvaluationOrder::memory);
        Check.hot("duplicates", EvaluationOrder::duplicates);
        Check.hot("rotation", EvaluationOrder::rotation);
    }
}
