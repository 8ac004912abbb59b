// flags: -Xmx32m
import java.util.IdentityHashMap;
import java.util.Map;

/** An identity hash never changes, whenever it is first taken and however the object then moves or is locked. */
public class IdentityHashes {
    static final int COUNT = 6000;

    static final class Filled implements Cloneable {
        int first = -1, last = -2;

        Filled copy() throws CloneNotSupportedException { return (Filled) clone(); }
    }

    static Object create(int i) {
        return switch (i % 5) {
            case 0 -> new Object();
            case 1 -> new Filled();
            case 2 -> new byte[i % 23];
            case 3 -> new Object[] {"element"};
            default -> new long[i % 1000 == 4 ? 100_000 : 1];
        };
    }

    static boolean isIntact(Object object, int i) {
        if (object instanceof Filled filled) return filled.first == -1 && filled.last == -2;
        if (object instanceof byte[] bytes) return bytes.length == i % 23
                && (bytes.length == 0 || bytes[bytes.length - 1] == 0);
        return !(object instanceof Object[] array) || array[0] == "element";
    }

    public static void main(String[] args) throws Exception {
        Object[] objects = new Object[COUNT];
        int[] hashes = new int[COUNT];
        Map<Object, Integer> numbers = new IdentityHashMap<>();
        for (int i = 0; i < COUNT; i++) objects[i] = create(i);
        for (int age = 0; age < 4; age++) {
            for (int i = age; i < COUNT; i += 4) {
                if (i % 3 == 0) hashes[i] = objects[i].hashCode();
                else synchronized (objects[i]) { hashes[i] = System.identityHashCode(objects[i]); }
                numbers.put(objects[i], i);
            }
            if (age % 2 == 0) Check.churn(24);
            else System.gc();
            int changed = 0, damaged = 0;
            for (int i = 0; i < COUNT; i++) {
                if (i % 4 <= age && (objects[i].hashCode() != hashes[i] || numbers.get(objects[i]) != i)) changed++;
                if (!isIntact(objects[i], i)) damaged++;
            }
            Check.show("age, changed, damaged", age, changed, damaged);
        }
        int inherited = 0, negative = 0;
        for (int i = 1; i < COUNT; i += 5) inherited += ((Filled) objects[i]).copy().hashCode() == hashes[i] ? 1 : 0;
        for (int hash : hashes) negative += hash >>> 31;
        Check.show("clones have their own", inherited < 10);
        Check.show("well spread, negative, null", java.util.Arrays.stream(hashes).distinct().count() > COUNT * 0.99,
                negative, System.identityHashCode(null));
    }
}
