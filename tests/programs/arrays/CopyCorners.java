import java.util.Arrays;

/** System.arraycopy and Arrays.copyOf: overlap, every short length, bad ranges, bad types and partial copies. */
public class CopyCorners {
    static final int[] RANGE = {0, 1, 7, 8, 9, -1, Integer.MAX_VALUE, Integer.MIN_VALUE};

    static long overlap(int from, int to, int count) {
        byte[] bytes = BYTES.clone();
        char[] chars = CHARS.clone();
        long[] longs = LONGS.clone();
        Integer[] boxes = BOXES.clone();
        System.arraycopy(bytes, from, bytes, to, count);
        System.arraycopy(chars, from, chars, to, count);
        System.arraycopy(longs, from, longs, to, count);
        System.arraycopy(boxes, from, boxes, to, count);
        long hash = 0;
        for (int at = Math.max(to - 1, 0); at <= to + count;
                at += count > 8 && at > to && at < to + count - 3 ? 3 : 1) {
            hash = hash * 31 + bytes[at] + chars[at] + longs[at] + boxes[at];
        }
        return hash;
    }

    static final byte[] BYTES = new byte[80];
    static final char[] CHARS = new char[80];
    static final long[] LONGS = new long[80];
    static final Integer[] BOXES = new Integer[80];

    static long ranges(int from, int to, int count) {
        int[] source = {1, 2, 3, 4, 5, 6, 7, 8}, target = new int[8];
        System.arraycopy(source, from, target, to, count);
        return target[0] + target[1] * 10 + target[7] * 100;
    }

    static Object sample(int kind) {
        return switch (kind) {
            case 0 -> new Object[] {"a", "b"}; case 1 -> new String[] {"c", null}; case 2 -> new Object[] {"d", 1};
            case 3 -> new Integer[2]; case 4 -> new int[2]; case 5 -> new float[2]; case 6 -> new int[2][1];
            case 7 -> new byte[2]; case 8 -> new boolean[2]; case 9 -> "no array"; default -> null;
        };
    }

    static long types(int from, int to, int count) {
        System.arraycopy(sample(from), 0, sample(to), 0, count);
        return 1;
    }

    static long nothing(int from, int to) {
        System.arraycopy(BYTES, from, BYTES, to, 0);
        return 1;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 80; i++) {
            LONGS[i] = (long) (BOXES[i] = (int) (CHARS[i] = (char) -(BYTES[i] = (byte) i))) << 24;
        }
        Check.corners("overlap", 70 * 9, i -> overlap(i % 3 * 4, i / 3 % 3 * 3, i / 9), i -> overlap(1, 0, 1));
        Check.corners("ranges", 512, i -> ranges(RANGE[i & 7], RANGE[i >> 3 & 7], RANGE[i >> 6]),
                i -> ranges(1, 0, i & 3));
        Check.corners("nothing", 16, i -> nothing(79 + i % 4, 2 - i / 4), i -> nothing(80, 0));
        Check.corners("types", 11 * 11 * 3, i -> types(i % 11, i / 11 % 11, new int[] {2, 0, 3}[i / 121]),
                i -> types(1, 0, 2));
        String[] target = {"-", "-", "-", "-"};
        Check.show("partial", Check.thrownBy(() ->
                System.arraycopy(new Object[] {"a", null, 3, "d"}, 0, target, 0, 4)), Arrays.toString(target));
        Object[] mixed = {"a", "b", 3};
        Check.corners("copyOf", 6, i -> Arrays.hashCode(Arrays.copyOf(mixed, i - 1, String[].class)),
                i -> Arrays.copyOf(mixed, 2, String[].class).length);
        Check.corners("copyOfRange", 36, i -> Arrays.hashCode(Arrays.copyOfRange(mixed, i % 6 - 1, i / 6)),
                i -> Arrays.copyOfRange(mixed, 1, 2).length);
    }
}
