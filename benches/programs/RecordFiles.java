import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes and reads records as bytes: data streams, byte buffers, variable-length numbers and reflection. */
public class RecordFiles {
    static final class Reading {
        long time;
        int sensor;
        double value;
        String unit;
    }

    static final Field[] FIELDS = Reading.class.getDeclaredFields();

    static void write(Object object, DataOutputStream out) throws IOException, ReflectiveOperationException {
        for (Field field : FIELDS) {
            if (field.getType() == long.class) out.writeLong(field.getLong(object));
            else if (field.getType() == int.class) out.writeInt(field.getInt(object));
            else if (field.getType() == double.class) out.writeDouble(field.getDouble(object));
            else out.writeUTF((String) field.get(object));
        }
    }

    static void putNumber(ByteBuffer buffer, long number) {
        for (; number >>> 7 != 0; number >>>= 7) buffer.put((byte) (number | 0x80));
        buffer.put((byte) number);
    }

    static long getNumber(ByteBuffer buffer) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer.get();
            number |= (next & 0x7fL) << shift;
            if (next >= 0) return number;
        }
    }

    static long convert(int count) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        for (int i = 0; i < count; i++) {
            Reading reading = new Reading();
            reading.time = 1_700_000_000_000L + i * 37L;
            reading.sensor = i % 300;
            reading.value = i / 8.0;
            reading.unit = i % 3 == 0 ? "\u00b0C" : "kPa";
            write(reading, out);
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        ByteBuffer packed = ByteBuffer.allocate(bytes.size()).order(ByteOrder.LITTLE_ENDIAN);
        while (in.available() > 0) {
            putNumber(packed, in.readLong());
            putNumber(packed, in.readInt());
            packed.putFloat((float) in.readDouble()).putChar(in.readUTF().charAt(0));
        }
        long checksum = 0;
        for (packed.flip(); packed.hasRemaining(); ) {
            checksum = checksum * 31 + getNumber(packed) + getNumber(packed)
                    + (long) packed.getFloat() + packed.getChar();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 8470849406613594171L, () -> convert(80_000));
    }
}
