import java.util.concurrent.atomic.AtomicInteger;

/** Registers are right after a callee that needed them all ends abruptly, and an int is only its low half. */
public class ValuesAcrossCalls {
    static final RuntimeException FAILURE = new RuntimeException();
    static final AtomicInteger CELL = new AtomicInteger();

    /** Recursive, so that it is not inlined away, with more live values than any CPU has registers. */
    static long crowded(long[] v, int depth, boolean fails) {
        long a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6], h = v[7];
        long i = a * b, j = b * c, k = c * d, l = d * e, m = e * f, n = f * g, o = g * h, p = h * a;
        long q = a ^ m, r = b ^ n, s = c ^ o, t = d ^ p, u = e ^ i, w = f ^ j, x = g ^ k, y = h ^ l;
        for (int round = 0; round < v.length; round++) {
            a += y; b += a; c += b; d += c; e += d; f += e; g += f; h += g; i += h; j += i; k += j; l += k;
            m += l; n += m; o += n; p += o; q += p; r += q; s += r; t += s; u += t; w += u; x += w; y += x;
        }
        if (depth > 0) return y + crowded(v, depth - 1, fails);
        if (fails) throw FAILURE;
        return y;
    }

    /** The wide constants are worth a register from one side of the call to the other. */
    static long caller(long[] v, long seed) {
        long sum = seed;
        for (int i = 0; i < 4; i++) {
            sum = sum * 0x5851_f42d_4c95_7f2dL + 0x1405_7b7e_f767_814fL;
            try {
                sum += crowded(v, 3, (sum & 1 << 20) == 0);
            } catch (RuntimeException e) {
                sum ^= 0x1405_7b7e_f767_814fL;
            }
            sum = sum * 0x5851_f42d_4c95_7f2dL + 0x1405_7b7e_f767_814fL;
        }
        return sum;
    }

    static int swapLowHalf(long expected, int update) {
        CELL.set((int) expected);
        return CELL.compareAndSet((int) expected, update) ? CELL.get() : -1;
    }

    public static void main(String[] args) {
        long[] values = {1, 2, 3, 5, 8, 13, 21, 34};
        long sum = 0, swapped = 0;
        for (int i = 0; i < 6_000; i++) sum = caller(values, sum);
        for (int i = 0; i < 30_000; i++) swapped += swapLowHalf(i * 0x1_0000_0001L, 3 * i);
        System.out.println(sum + " " + swapped);
    }
}
