import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** What atomic operations return and leave behind, when they succeed and when they fail, down to single bytes. */
public class AtomicOperations {
    static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);
    static final VarHandle CHARS = MethodHandles.arrayElementVarHandle(char[].class);
    static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
    static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);

    static long ints(int a, int b) {
        AtomicInteger cell = new AtomicInteger(a);
        return cell.compareAndExchange(b, 9) + cell.getAndAdd(b) * 3L + (cell.compareAndSet(a + b, -1) ? 5 : 0)
                + cell.getAndSet(b) * 7L + cell.incrementAndGet();
    }

    static long longs(long a, long b) {
        AtomicLong cell = new AtomicLong(a);
        return cell.compareAndExchange(b, 9) + cell.getAndAdd(b) * 3 + (cell.compareAndSet(a + b, -1) ? 5 : 0)
                + cell.getAndSet(b) * 7 + cell.decrementAndGet();
    }

    static long references(int i) {
        Object first = new Object(), second = i < Check.HOT ? "text" : null;
        AtomicReference<Object> cell = new AtomicReference<>(first);
        return (cell.compareAndSet(second, null) ? 1 : 0) + (cell.compareAndExchange(first, second) == first ? 2 : 0)
                + (cell.getAndSet(first) == null ? 4 : 0);
    }

    static long narrow(int i) {
        byte[] bytes = {-1, -2, -3, -4, -5};
        char[] chars = {0xffff, 0x8000, 1};
        byte before = (byte) BYTES.getAndAdd(bytes, i % 5, (byte) i);
        char witness = (char) CHARS.compareAndExchange(chars, i % 3, (char) 0x8000, (char) i);
        return before + witness * 3L + bytes[0] * 5L + bytes[3] * 7L + bytes[4] * 11L + chars[0] + chars[1] * 13L
                + chars[2];
    }

    public static void main(String[] args) {
        Check.integerCorners("ints", (a, b) -> ints((int) a, (int) b));
        Check.integerCorners("longs", AtomicOperations::longs);
        Check.hot("references", AtomicOperations::references);
        Check.show("narrow", Check.checksum(0, 6000, AtomicOperations::narrow));
        Check.show("floats compare by bits", FLOATS.compareAndSet(new float[1], 0, -0f, 1f),
                FLOATS.compareAndSet(new float[] {Float.NaN}, 0, Float.NaN, 1f));
        Check.show("checks", Check.thrownBy(() -> OBJECTS.setVolatile(new String[1], 0, 1)),
                Check.thrownBy(() -> BYTES.setRelease(new byte[1], 1, (byte) 0)));
    }
}
