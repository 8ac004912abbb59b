import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Comparing, searching and recoding strings, with one odd character on each side of every word and block boundary. */
public class StringEdges {
    static final int[] LENGTHS = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130};
    static final char[] ODD = {0, 'b', 0x80, 0xff, 0x100, 0x6161, 0xffff};
    static final Charset[] CHARSETS = {StandardCharsets.US_ASCII, StandardCharsets.ISO_8859_1, StandardCharsets.UTF_8};

    static long exercise(String plain, int place, char odd) {
        char[] chars = plain.toCharArray();
        if (place < chars.length) chars[place] = odd;
        String text = new String(chars), tail = text.substring(Math.min(place / 2, chars.length));
        StringBuilder builder = new StringBuilder(text);
        int[] results = {
            text.hashCode(), text.equals(plain) ? 1 : 0, text.equals(builder.toString()) ? 1 : 0, text.compareTo(plain),
            plain.compareTo(text), text.compareTo(text + odd), builder.compareTo(new StringBuilder(tail)),
            text.indexOf(odd), text.indexOf(odd, place + 1), text.indexOf(0), text.indexOf(-1), text.indexOf(tail),
            text.indexOf("a" + odd), text.indexOf(odd + "aa", 1), text.indexOf("aa", place), text.indexOf("", 200),
            builder.indexOf("a", -5), builder.indexOf("aaa", 200), Arrays.hashCode(tail.toCharArray()),
            builder.append('\u20ac').deleteCharAt(chars.length).toString().equals(text) ? 1 : 0
        };
        long hash = Arrays.hashCode(results);
        Charset charset = CHARSETS[(place + odd) % 3];
        byte[] bytes = text.getBytes(charset);
        hash = Check.mix(hash, new String(bytes, CHARSETS[place % 3]).hashCode());
        return Check.mix(hash, charset.encode(CharBuffer.wrap(chars)).hashCode());
    }

    public static void main(String[] args) {
        int n = LENGTHS.length;
        for (String unit : new String[] {"a", "\u0161"}) {
            for (char odd : ODD) {
                Check.show("edges", (int) unit.charAt(0), (int) odd, Check.checksum(0, n * n, i ->
                        i % n > i / n ? 0 : exercise(unit.repeat(LENGTHS[i / n]), LENGTHS[i % n], odd)));
            }
        }
        String text = "the quick brown fox \u0161";
        Check.corners("ranges", 125, i -> {
            char[] chars = new char[3];
            (i % 2 == 0 ? text : "abc").getChars(i / 25 - 1, i / 5 % 5 - 1, chars, i % 5 - 1);
            return new String(chars, i % 3, i % 4).hashCode();
        }, i -> text.indexOf("fox", i & 31) + text.substring(i & 7, 12).compareTo("quick"));
    }
}
