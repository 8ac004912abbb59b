/** Every conversion, chains of them that lose information, and narrow values through fields, calls and returns. */
public class Conversions {
    static byte staticByte;
    static char staticChar;
    static short staticShort;
    static boolean staticFlag;
    byte b;
    boolean flag;
    short s;
    char c;
    float f;

    static byte asByte(long value) { return (byte) value; }

    static char asChar(long value) { return (char) value; }

    static short asShort(long value) { return (short) value; }

    static long fields(long a, long b) {
        Conversions o = new Conversions();
        o.b = staticByte = asByte(a);
        o.c = staticChar = asChar(a);
        o.s = staticShort = asShort(a);
        o.flag = staticFlag = a < b;
        o.f = a;
        o.b >>>= 1;
        o.c -= b;
        o.s *= 1.5;
        staticChar++;
        return o.b + o.c * 3L + o.s * 5L + (o.flag & staticFlag ? 7 : 0) + staticByte * 11L + staticChar * 13L
                + staticShort * 17L + (long) o.f;
    }

    public static void main(String[] args) {
        Check.integerCorners("narrowing",
                (a, b) -> (byte) (a + b) + (char) (a + b) * 3L + (short) (a + b) * 5L + (int) (a + b) * 7L);
        Check.integerCorners("narrow chains",
                (a, b) -> (char) (byte) a + (short) (char) b * 3L + (long) ((int) a + (int) b) * 5);
        Check.integerCorners("from long", (a, b) -> Check.bits((float) (a + b)) * 31 + Check.bits((double) (a + b)));
        Check.integerCorners("from int", (a, b) -> Check.bits((float) (int) (a + b)) * 31 + Check.bits((int) (a - b)));
        Check.integerCorners("round trips",
                (a, b) -> (int) (float) (int) a + (long) (double) b * 3 + (long) (float) a * 5);
        Check.realCorners("from double", (a, b) -> (int) (a + b) + (long) (a - b) * 3 + Check.bits((float) (a * b)));
        Check.realCorners("from float", (a, b) -> (int) (float) a + (long) (float) b * 3);
        Check.realCorners("real to narrow",
                (a, b) -> (byte) a + (char) b * 3L + (short) (float) a * 5L + (int) (long) b * 7L);
        Check.integerCorners("fields", Conversions::fields);
        long roundsTwiceThroughDouble = (1L << 60) + (1L << 36) + 1;
        Check.show("long to float rounds once", (long) (float) roundsTwiceThroughDouble);
    }
}
