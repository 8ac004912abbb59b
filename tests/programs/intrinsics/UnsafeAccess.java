import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Unsafe's accesses alias ordinary ones, at any width and alignment, on and off the heap. */
public class UnsafeAccess {
    static Unsafe find() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long offset(String name) {
        try {
            return UNSAFE.objectFieldOffset(UnsafeAccess.class.getDeclaredField(name));
        } catch (NoSuchFieldException e) {
            throw new AssertionError(e);
        }
    }

    static final Unsafe UNSAFE = find();
    static final long NUMBER = offset("number"), WIDE = offset("wide"), SMALL = offset("small"),
            REFERENCE = offset("reference");
    static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    int number;
    long wide;
    byte small;
    Object reference;

    static long fields(int i) {
        UnsafeAccess o = new UnsafeAccess();
        o.number = i;
        UNSAFE.putInt(o, NUMBER, UNSAFE.getInt(o, NUMBER) + 1);
        UNSAFE.putByte(o, SMALL, (byte) i);
        UNSAFE.putObject(o, REFERENCE, "text");
        boolean swapped = UNSAFE.compareAndSwapLong(o, WIDE, i & 1, -i);
        return o.number + o.small * 3L + o.wide * 5 + ((String) o.reference).length() + (swapped ? 7 : 0);
    }

    static long mismatched(int i) {
        byte[] bytes = new byte[16];
        UNSAFE.putLong(bytes, BYTES + (i & 7), i * 0x9E3779B97F4A7C15L);
        bytes[7] = -1;
        return UNSAFE.getInt(bytes, BYTES + 5) + UNSAFE.getChar(bytes, BYTES + 7) * 3L
                + UNSAFE.getShort(bytes, BYTES + 6) * 5L + bytes[8];
    }

    /** One access that is sometimes to an array and sometimes to an address. */
    static long eitherHeap(Object base, long offset, int i) {
        UNSAFE.putDouble(base, offset, i);
        return UNSAFE.getLong(base, offset);
    }

    public static void main(String[] args) throws InstantiationException {
        Check.hot("fields", UnsafeAccess::fields);
        Check.hot("mismatched", UnsafeAccess::mismatched);
        long address = UNSAFE.allocateMemory(64);
        byte[] bytes = new byte[24];
        Check.hot("either heap", i -> i < Check.HOT ? eitherHeap(bytes, BYTES, i) : eitherHeap(null, address, i)
                + UNSAFE.getByte(address + 6));
        UNSAFE.setMemory(address, 64, (byte) 5);
        UNSAFE.copyMemory(null, address + 3, bytes, BYTES + 9, 13);
        UNSAFE.freeMemory(address);
        Check.show("copied", java.util.Arrays.toString(bytes));
        Check.show("no constructor run", ((UnsafeAccess) UNSAFE.allocateInstance(UnsafeAccess.class)).reference);
    }
}
