import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Checksums and digests of arrays and direct buffers, fed in pieces of awkward sizes at odd offsets. */
public class ChecksumsAndDigests {
    static final int[] LENGTHS = {0, 1, 7, 8, 15, 16, 55, 56, 63, 64, 65, 127, 128, 129, 1000};

    public static void main(String[] args) throws Exception {
        byte[] bytes = new byte[1024];
        new Random(1).nextBytes(bytes);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            Check.corners(sum.getClass().getName(), LENGTHS.length * 3, i -> {
                int from = i % 9 - 1, length = LENGTHS[i / 3];
                sum.update(i - 20);
                sum.update(bytes, from, length);
                sum.update(direct.clear().position(from).limit(from + length));
                return sum.getValue();
            }, i -> {
                sum.update(bytes, i & 7, 3);
                return sum.getValue();
            });
        }
        for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length : LENGTHS) {
                digest.update(bytes, length % 5, length);
                digest.update(((MessageDigest) digest.clone()).digest());
            }
            Check.show(name, HexFormat.of().formatHex(digest.digest()));
        }
    }
}
