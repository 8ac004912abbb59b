import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;

/** Every flavour of Base64 at every short length, and text that is damaged, unpadded or not canonical. */
public class Base64Codecs {
    static final List<Base64.Encoder> ENCODERS = List.of(Base64.getEncoder(), Base64.getUrlEncoder(),
            Base64.getMimeEncoder(), Base64.getEncoder().withoutPadding(), Base64.getMimeEncoder(0, new byte[0]));
    static final List<Base64.Decoder> DECODERS =
            List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder());

    static long roundTrip(int seed) {
        Random random = new Random(seed);
        byte[] bytes = new byte[seed % 150], decoded = new byte[200];
        random.nextBytes(bytes);
        byte[] text = ENCODERS.get(random.nextInt(5)).encode(bytes);
        if (text.length > 0 && random.nextInt(3) == 0) {
            text[Math.max(0, text.length - 1 - random.nextInt(random.nextBoolean() ? 4 : 200))] =
                    (byte) "=B-_+/ \u00e9".charAt(random.nextInt(8));
        }
        long hash = Arrays.hashCode(text);
        try {
            hash += DECODERS.get(random.nextInt(3)).decode(text, decoded);
        } catch (IllegalArgumentException e) {
            hash += e.getMessage().hashCode();
        }
        return hash * 31 + Arrays.hashCode(decoded);
    }

    public static void main(String[] args) {
        for (int from = 0; from < 3000; from += 1000) {
            Check.show("round trips", Check.checksum(from, from + 1000, Base64Codecs::roundTrip));
        }
    }
}
