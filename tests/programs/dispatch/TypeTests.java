import java.io.Serializable;

/** instanceof, casts and array store checks over deep hierarchies, interfaces and arrays. */
public class TypeTests {
    interface Marker {}
    interface SubMarker extends Marker {}
    static class C0 {}
    static class C1 extends C0 {}
    static class C2 extends C1 implements SubMarker {}
    static class C3 extends C2 {}
    static class C4 extends C3 {}
    static class C5 extends C4 {}
    static class C6 extends C5 {}
    static class C7 extends C6 {}
    static class C8 extends C7 {}
    static class C9 extends C8 implements Cloneable {}
    static final class C10 extends C9 {}
    static final class Cousin extends C8 {}
    static class NeverMade {}

    static final Object[] VALUES = {
        new C3(), new C0(), new C8(), new C9(), new C10(), new Cousin(), null, "text", new Object(), new int[1],
                new int[1][1],
        new byte[1], new boolean[1], new Object[1], new C0[1], new C9[1], new C10[1][1], new Marker[1],
                new SubMarker[1],
        new Cloneable[1], new Serializable[1][1], new String[1],
    };

    static long tests(Object o) {
        return (o instanceof C1 ? 1 : 0) | (o instanceof C8 ? 2 : 0) | (o instanceof C9 ? 4 : 0)
                | (o instanceof C10 ? 8 : 0)
                | (o instanceof Marker ? 16 : 0) | (o instanceof Cloneable ? 32 : 0)
                | (o instanceof Serializable ? 64 : 0)
                | (o instanceof Object[] ? 128 : 0) | (o instanceof int[] ? 256 : 0) | (o instanceof byte[] ? 512 : 0)
                | (o instanceof C1[] ? 1024 : 0) | (o instanceof Marker[] ? 2048 : 0)
                | (o instanceof Cloneable[] ? 4096 : 0)
                | (o instanceof Object[][] ? 8192 : 0) | (o instanceof Marker[][] ? 16384 : 0)
                | (o instanceof NeverMade ? 32768 : 0);
    }

    static long cast(int kind, Object o) {
        Object result = switch (kind) {
            case 0 -> (C2) o; case 1 -> (Marker) o; case 2 -> (C9) o; case 3 -> (Marker[]) o; case 4 -> (Object[]) o;
                    default -> (NeverMade) o;
        };
        return result == null ? 0 : 1;
    }

    static long store(Object array, Object value) {
        ((Object[]) array)[0] = value;
        return 1;
    }

    static long reflect(Object a, Object b) {
        return (a.getClass().isInstance(b) ? 1 : 0) + (a.getClass().isAssignableFrom(b.getClass()) ? 2 : 0)
                + (a.getClass().isArray() ? 4 : 0);
    }

    public static void main(String[] args) {
        int n = VALUES.length;
        Check.corners("instanceof", n, i -> tests(VALUES[i]), i -> tests(VALUES[0]));
        Check.hot("instanceof, all warm", i -> tests(VALUES[i % n]));
        Check.corners("casts", 6 * n, i -> cast(i / n, VALUES[i % n]), i -> cast(i & 1, VALUES[0]));
        Check.corners("stores", n * n, i -> store(VALUES[i / n], VALUES[i % n]), i -> store(VALUES[13], VALUES[0]));
        Check.corners("reflection", n * n, i -> reflect(VALUES[i / n], VALUES[i % n]),
                i -> reflect(VALUES[1], VALUES[0]));
    }
}
