import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

/** Touching a mapped file beyond its end throws InternalError, at once or a little later. */
public class TruncatedMapping {
    static final int SIZE = 1 << 16;

    static long sum(MappedByteBuffer buffer, int from) {
        long sum = 0;
        for (int at = from; at < from + 8; at++) sum += Check.INTEGERS[buffer.get(at) & 7];
        return sum;
    }

    static void faults(String name, Runnable access) {
        Check.show(name, Check.thrownBy(() -> {
            access.run();
            for (int i = 0; i < 100; i++) Thread.sleep(1);
        }));
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 2 * SIZE);
            file.setLength(SIZE);
            faults("read", () -> buffer.getLong(SIZE));
            faults("write", () -> buffer.putInt(SIZE, 1));
            faults("copy", () -> buffer.get(SIZE - 100, new byte[9000]));
            Check.hot("within the file", i -> sum(buffer, i));
            faults("hot read", () -> Check.mix(0, sum(buffer, SIZE - 4)));
            file.setLength(2 * SIZE);
            file.seek(SIZE);
            file.write(42);
            Check.show("after it has grown again", buffer.get(SIZE));
        }
    }
}
