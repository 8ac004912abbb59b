/** Locals beyond slot 255, increments beyond a byte, slots that change type, and arguments beyond the registers. */
public class WideLocals {
    static long beyondAByte(int seed) {
        long aa = seed + 0, ab = aa, ac = aa, ad = aa, ae = aa, af = aa, ag = aa, ah = aa, ai = aa, aj = aa;
        long ak = seed + 10, al = ak, am = ak, an = ak, ao = ak, ap = ak, aq = ak, ar = ak, as = ak, at = ak;
        long ba = seed + 20, bb = ba, bc = ba, bd = ba, be = ba, bf = ba, bg = ba, bh = ba, bi = ba, bj = ba;
        long bk = seed + 30, bl = bk, bm = bk, bn = bk, bo = bk, bp = bk, bq = bk, br = bk, bs = bk, bt = bk;
        long ca = seed + 40, cb = ca, cc = ca, cd = ca, ce = ca, cf = ca, cg = ca, ch = ca, ci = ca, cj = ca;
        long ck = seed + 50, cl = ck, cm = ck, cn = ck, co = ck, cp = ck, cq = ck, cr = ck, cs = ck, ct = ck;
        long ea = seed + 60, eb = ea, ec = ea, ed = ea, ee = ea, ef = ea, eg = ea, eh = ea, ei = ea, ej = ea;
        long ek = seed + 70, el = ek, em = ek, en = ek, eo = ek, ep = ek, eq = ek, er = ek, es = ek, et = ek;
        long ga = seed + 80, gb = ga, gc = ga, gd = ga, ge = ga, gf = ga, gg = ga, gh = ga, gi = ga, gj = ga;
        long gk = seed + 90, gl = gk, gm = gk, gn = gk, go = gk, gp = gk, gq = gk, gr = gk, gs = gk, gt = gk;
        long ha = seed + 100, hb = ha, hc = ha, hd = ha, he = ha, hf = ha, hg = ha, hh = ha, hi = ha, hj = ha;
        long hk = seed + 110, hl = hk, hm = hk, hn = hk, ho = hk, hp = hk, hq = hk, hr = hk, hs = hk, ht = hk;
        long ja = seed + 120, jb = ja, jc = ja, jd = ja, je = ja, jf = ja, jg = ja, jh = ja, ji = ja, jj = ja;
        int count = seed;
        float f = count;
        double d = f / 3;
        long sum = aa;
        int[] box = {seed};
        count += 32767;
        count -= 32768;
        count++;
        if (seed == Check.HOT + 5) System.gc();
        for (int i = 0; i < 2; i++) sum += count + box[0] + (long) (d += f);
        return sum + aj + at + bj + bt + cj + ct + ej + et + gj + gt + hj + ht + jj;
    }

    static long reusedSlots(int seed) {
        long sum = 0;
        { long wide = seed * 0x100000001L; sum += wide; }
        { int low = seed; int[] high = {seed}; sum += low + high[0]; }
        { Object low = "x"; double straddling = seed; sum += low.hashCode() + (long) straddling; }
        { float low; if ((seed & 1) == 0) { low = seed; sum += (long) low; } }
        if (seed == Check.HOT + 5) System.gc();
        return sum;
    }

    long manyArguments(byte a, double b, long c, float d, int[] e, char f, double g, short h, long i, float j,
            boolean k,
            double l, int m, String n, double o, float p, long q, double r, int s, float t, int[] u, double v) {
        if (m == Check.HOT + 5) System.gc();
        long integers = a + c * 3 + e[0] * 5L + f * 7L + h * 11L + i * 13 + (k ? 17 : 0) + m * 19L + n.length()
                + q * 23 + s * 29L + u[0];
        return integers + Check.bits(b + d * 3 + g * 5 + j * 7 + l * 11 + o * 13 + p * 17 + r * 19 + t * 23 + v * 29);
    }

    public static void main(String[] args) {
        Check.hot("beyond a byte", WideLocals::beyondAByte);
        Check.hot("reused slots", WideLocals::reusedSlots);
        Check.hot("many arguments",
                i -> new WideLocals().manyArguments((byte) i, i + 0.5, -i, i / 3f, new int[] {i}, (char) -i,
                1e9 / (i + 1), (short) (i * 9), (long) i << 40, -i, i % 3 == 0, 0.25, i, "text", -0.75 * i, 2f, ~i, i,
                        i * i, 7f,
                new int[] {-i}, i * 1e-3));
    }
}
