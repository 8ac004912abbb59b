import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.zip.CRC32;

/** Packs, armours, checks and unpacks messages: ByteBuffer, UTF-8, Base64, CRC-32 and SHA-256. */
public class PacketCodec {
    record Reading(long time, int sensor, float value, String place) {
        void writeTo(ByteBuffer buffer) {
            byte[] name = place.getBytes(StandardCharsets.UTF_8);
            buffer.putLong(time).putInt(sensor).putFloat(value).putShort((short) name.length).put(name);
        }

        static Reading readFrom(ByteBuffer buffer) {
            long time = buffer.getLong();
            int sensor = buffer.getInt();
            float value = buffer.getFloat();
            byte[] name = new byte[buffer.getShort()];
            buffer.get(name);
            return new Reading(time, sensor, value, new String(name, StandardCharsets.UTF_8));
        }
    }

    static final String[] PLACES = {"north crater rim", "Z\u00fcrich", "\u6771\u4eac", "observation post"};

    static long exchange(int packets) throws NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        ByteBuffer outgoing = ByteBuffer.allocate(4096);
        long checksum = 0;
        for (int packet = 0; packet < packets; packet++) {
            outgoing.clear();
            for (int i = 0; i < 100; i++) new Reading(packet * 1000L + i, i, i / 4f, PLACES[i % 4]).writeTo(outgoing);
            byte[] received = Base64.getDecoder().decode(Base64.getEncoder().encode(outgoing.flip()).array());
            CRC32 crc = new CRC32();
            crc.update(received);
            if (packet % 8 == 0) digest.update(received);
            checksum = checksum * 31 + crc.getValue();
            for (ByteBuffer incoming = ByteBuffer.wrap(received); incoming.hasRemaining(); ) {
                Reading reading = Reading.readFrom(incoming);
                checksum += reading.time() + reading.sensor() + (long) reading.value() + reading.place().length();
            }
        }
        return checksum ^ ByteBuffer.wrap(digest.digest()).getLong();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -2737092351603350567L, () -> exchange(1300));
    }
}
