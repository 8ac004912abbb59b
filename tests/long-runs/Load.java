import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntUnaryOperator;

/** What the long runs share: a class to load many times over, and the process's memory. */
final class Load {
    private static final byte[] PLUGIN;

    static {
        try (InputStream in = Load.class.getResourceAsStream("Load$Plugin.class")) {
            PLUGIN = in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static class Plugin implements IntUnaryOperator {
        private static final int[] TABLE = new int[64];

        @Override public int applyAsInt(int value) {
            // A negative value is new to compiled code, which is thrown away for it.
            return value < 0 ? ("negative " + value).length() : (TABLE[value & 63] += value);
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> plugin() {
            return defineClass(null, PLUGIN, 0, PLUGIN.length);
        }
    }

    /** An instance of a new class in a new loader. */
    static IntUnaryOperator plugin() throws ReflectiveOperationException {
        return (IntUnaryOperator) new Loader().plugin().getConstructor().newInstance();
    }

    /** A figure of /proc/self/status, such as VmRSS. */
    static long mebibytes(String name) throws IOException {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(it -> it.startsWith(name)).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }
}
