import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Exercises every function of JNI through natives.c. */
public class Natives {
    interface Shape {
        default String kind() { return "shape"; }
    }

    static class Base implements Shape {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        static boolean sz; static byte sb; static char sc; static short ss; static int si;
        static long sj; static float sf; static double sd; static Object sl;

        Base() {}
        Base(int i, double d, float f) { this.i = i; this.d = d; this.f = f; }

        boolean z(boolean v) { return !v; }
        byte b(byte v) { return (byte) (v - 1); }
        char c(char v) { return (char) (v - 1); }
        short s(short v) { return (short) (v - 1); }
        int i(int v) { return v - 1; }
        long j(long v) { return v - 1; }
        float f(float v) { return v - 1; }
        double d(double v) { return v - 1; }
        static boolean sz(boolean v) { return v; }
        static byte sb(byte v) { return (byte) -v; }
        static char sc(char v) { return (char) -v; }
        static short ss(short v) { return (short) -v; }
        static int si(int v) { return -v; }
        static long sj(long v) { return -v; }
        static float sf(float v) { return -v; }
        static double sd(double v) { return -v; }
    }

    static class Derived extends Base {
        @Override int i(int v) { return v + 100; }
        @Override float f(float v) { return v + 100; }
        @Override public String kind() { return "derived"; }
    }

    public static class Defined {
        @Override public String toString() { return "defined"; }
    }

    static native void fieldsAndCalls(Base object);
    static native void arrays();
    static native void strings(String text);
    static native void references();
    static native void classes(Method method, Field field, byte[] definedBytes);
    static native void failures();
    static native void threads(Object lock);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer heap);
    static native long sumWhileOthersCollect(int[] values, int[] more);
    static native int registered(int value);
    static native int overloaded(int value);
    static native int overloaded(String[] value);
    static native int na_mé$();
    static native byte narrow(int value);
    static native void missing(int value, String text);
    static native void raise(Throwable exception);
    static native int recurse(int depth);
    static native void crash();
    synchronized native boolean isLocked();

    static native double many(int a, double b, long c, float d, byte e, double f, short g, float h, char i, double j,
            boolean k, float l, Object m, double n, long o, float p, int q, double r, int s, float t);

    static void wide(int a, double b, long c, float d, byte e, double f, short g, float h, char i, double j,
            boolean k, float l, Object m, double n, long o, float p, int q, double r, int s, float t) {
        show(Arrays.asList(a, b, c, d, e, f, g, h, (int) i, j, k, l, m, n, o, p, q, r, s, t));
    }

    static void show(Object value) {
        System.out.println(Arrays.deepToString(new Object[] {value}));
    }

    static void describeThread() {
        Thread thread = Thread.currentThread();
        show(thread.getName() + " " + thread.isDaemon() + " " + thread.getThreadGroup().getName() + " " + thread.isAlive());
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (Throwable e) {
            show(e);
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("natives");
        if (args.length > 0) crash();
        fieldsAndCalls(new Derived());
        arrays();
        strings("plain");
        strings("é\0€\uD83D\uDE00");
        references();
        byte[] defined = Files.readAllBytes(Path.of("native/Natives$Defined.class"));
        classes(Base.class.getDeclaredMethod("si", int.class), Base.class.getDeclaredField("j"), defined);
        failures();
        threads(new Object());
        show(buffers(ByteBuffer.allocateDirect(5).put(0, (byte) 42), ByteBuffer.allocate(5)).get(2));
        show(many(1, 2.5, 3L << 40, 4.5f, (byte) -5, 6.5, (short) -7, 8.5f, '\uffff', 10.5, true, 12.5f, "13", 14.5, -15,
                16.5f, 17, 18.5, 19, 20.5f));
        show(registered(2) + " " + overloaded(1) + " " + overloaded(args) + " " + na_mé$() + " " + narrow(0x1ff));
        show(new Natives().isLocked());
        attempt(() -> missing(1, ""));
        attempt(() -> raise(new IllegalStateException("from C")));
        attempt(() -> recurse(0));
        attempt(() -> System.loadLibrary("absent"));

        Thread collector = new Thread(() -> { for (int i = 0; i < 10; i++) System.gc(); });
        collector.start();
        long wrong = 0;
        while (collector.isAlive()) {
            int[] values = new int[1000];
            Arrays.fill(values, 3);
            wrong += sumWhileOthersCollect(values, values.clone()) - 6000;
        }
        show(wrong);
    }
}
