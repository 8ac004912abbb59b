import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Comparing, searching, hashing and recoding strings of both widths, at lengths on either side of the vector sizes. */
public class StringOperations {
    static final int[] LENGTHS = {0, 1, 7, 8, 15, 16, 17, 33, 65};
    static final char[] ODD = {'a', '\u0000', '\u00e9', '\u0161', '\u6100'};
    static final String[] TEXTS = new String[LENGTHS.length * ODD.length];

    interface OnPair { long apply(String a, String b); }

    static void pairs(String name, OnPair operation) {
        int n = TEXTS.length;
        Check.corners(name, n * n / 7, i -> operation.apply(TEXTS[i * 7 / n], TEXTS[i * 7 % n]),
                i -> operation.apply("a", "b"));
    }

    static long recode(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8), latin1 = text.getBytes(StandardCharsets.ISO_8859_1);
        return Arrays.hashCode(utf8) + Arrays.hashCode(latin1) * 3L
                + new String(utf8, StandardCharsets.UTF_8).compareTo(text)
                + new String(latin1, StandardCharsets.US_ASCII).hashCode() * 5L
                + new String(text.toCharArray()).hashCode() * 7L
                + new StringBuilder(text).append('\u20ac').append(text).reverse().toString().hashCode();
    }

    public static void main(String[] args) {
        for (int i = 0; i < TEXTS.length; i++) TEXTS[i] = "a".repeat(LENGTHS[i / ODD.length]).concat(i == 0
                ? "" : String.valueOf(ODD[i % ODD.length]));
        pairs("equals, compareTo", (a, b) -> a.compareTo(b) * 2L + (a.equals(b) ? 1 : 0));
        pairs("indexOf a string", (a, b) -> a.indexOf(b) * 100L + a.indexOf(b, 3));
        Check.corners("indexOf a character", TEXTS.length * 10,
                i -> TEXTS[i / 10].indexOf(ODD[i % 5], i % 10 < 5 ? -1 : 8), i -> "ab".indexOf('b', 0));
        Check.corners("charAt", TEXTS.length * 4,
                i -> TEXTS[i / 4].charAt(TEXTS[i / 4].length() * (i & 1) - (i >> 1 & 1)), i -> "ab".charAt(i & 1));
        Check.show("recoded", Check.checksum(0, 200, i -> recode(TEXTS[i % TEXTS.length])));
        Check.hot("hashed", i -> new String(i < Check.HOT ? ODD : TEXTS[i % TEXTS.length].toCharArray(), 0,
                i < Check.HOT ? 2 : i % 18).hashCode());
    }
}
