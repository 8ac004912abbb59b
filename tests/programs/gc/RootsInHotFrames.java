// flags: -Xmx32m
/** Objects move while compiled frames hold them in registers, spills, operands, arguments and half-built objects. */
public class RootsInHotFrames {
    record Box(int value) {}

    record Triple(Box first, int middle, Box last) {}

    static Object ballast;

    /** Allocates enough that collections come often, and now and then forces a full one. */
    static int disturb(int i) {
        ballast = new byte[2000];
        if (i == Check.HOT + 9) System.gc();
        return i;
    }

    static long manyLive(int i) {
        Box a = new Box(i), b = new Box(i + 1), c = new Box(i + 2), d = new Box(i + 3), e = new Box(i + 4),
                f = new Box(i + 5),
                g = new Box(i + 6), h = new Box(i + 7), j = new Box(i + 8), k = new Box(i + 9), l = new Box(i + 10),
                m = new Box(i + 11);
        long looksLikeAPointer = 0x10000L + i * 8L;
        disturb(i);
        ballast = new Box[] {a, b, c, d, e, f, g, h, j, k, l, m};
        return looksLikeAPointer + a.value + b.value * 2 + c.value * 3 + d.value * 4 + e.value * 5 + f.value * 6
                + g.value * 7
                + h.value * 8 + j.value * 9 + k.value * 10 + l.value * 11 + m.value * 12;
    }

    static long halfBuilt(int i) {
        Triple triple = new Triple(new Box(i), disturb(i), new Box(disturb(-i)));
        ballast = triple;
        return triple.first.value * 3L + triple.middle + triple.last.value;
    }

    static long elementAddresses(int i) {
        long[] array = {i, 1, 2};
        for (int at = 0; at < array.length; at++) array[at] += disturb(i) + array[0];
        return array[0] + array[1] * 3 + array[2] * 5;
    }

    static long onlyInHandler(int i) {
        Box kept = new Box(i);
        try {
            return 1000 / (disturb(i) % 100 - 9);
        } catch (ArithmeticException e) {
            disturb(i);
            return kept.value + e.getMessage().length();
        }
    }

    static long recursive(Box box, int depth, int i) {
        return depth == 0 ? disturb(i) : recursive(new Box(box.value + 1), depth - 1, i) * 3 + box.value;
    }

    public static void main(String[] args) {
        Check.hot("many live", RootsInHotFrames::manyLive);
        Check.hot("half built", RootsInHotFrames::halfBuilt);
        Check.hot("element addresses", RootsInHotFrames::elementAddresses);
        Check.hot("only in a handler", RootsInHotFrames::onlyInHandler);
        Check.hot("recursive", i -> recursive(new Box(i), i < Check.HOT ? 2 : 300, i));
    }
}
