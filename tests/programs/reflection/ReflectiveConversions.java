import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Every pair of types through Array and Method.invoke, and what each refusal says. */
public class ReflectiveConversions {
    static final Class<?>[] TYPES = {
        boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, Number.class
    };
    static final Object[] VALUES = {true, (byte) -2, 'c', (short) -300, 16777217, -(1L << 60) - 1, 0.1f, 0.1, "text", null};

    static boolean same(boolean value) { return value; }
    static byte same(byte value) { return value; }
    static char same(char value) { return value; }
    static short same(short value) { return value; }
    static int same(int value) { return value; }
    static long same(long value) { return value; }
    static float same(float value) { return value; }
    static double same(double value) { return value; }
    static Number same(Number value) { return value; }

    static String outcome(Callable<?> work) {
        try {
            return Arrays.deepToString(new Object[] {work.call()});
        } catch (Exception e) {
            return e.toString();
        }
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : TYPES) {
            Object array = Array.newInstance(type, 1);
            Method same = ReflectiveConversions.class.getDeclaredMethod("same", type);
            for (Object value : VALUES) {
                String stored = outcome(() -> {
                    Array.set(array, 0, value);
                    return Array.get(array, 0);
                });
                System.out.println(type + " <- " + value + ": " + stored + " " + outcome(() -> same.invoke(null, value)).split(":")[0]);
            }
            System.out.println(outcome(() -> Array.getInt(array, 0)) + outcome(() -> Array.getFloat(array, 0)));
            System.out.println(outcome(() -> Array.getBoolean(array, 1)) + outcome(() -> Array.get(array, -1)));
            System.out.println(outcome(() -> {
                Array.setShort(array, 0, (short) -7);
                return array;
            }));
            System.out.println(outcome(() -> same.invoke(null)));
        }
        System.out.println(outcome(() -> Array.getLength("text")) + outcome(() -> Array.getLength(null)).split(":")[0]);
        System.out.println(outcome(() -> Array.newInstance(void.class, 1)) + outcome(() -> Array.newInstance(int.class, -1)));
        System.out.println(outcome(() -> Array.newInstance(int[].class, 2, 1)) + outcome(() -> Array.newInstance(int.class, 0, -3)));
        System.out.println(outcome(() -> Array.newInstance(int.class)) + outcome(() -> Array.newInstance(int[].class, new int[255])));
    }
}
