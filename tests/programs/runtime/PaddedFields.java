// flags: -XX:-RestrictContended
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import sun.misc.Unsafe;

/** Which fields the annotation Contended keeps apart. javac hides it, so its name is written into the class files. */
public class PaddedFields extends ClassLoader {
    @Retention(RetentionPolicy.RUNTIME)
    @interface StandsInForTheContended { String value() default ""; }

    static class Unmarked { int a, b, c; }
    static class Single { @StandsInForTheContended int a, b; int c; }
    static class Grouped { @StandsInForTheContended("one") int a, b; @StandsInForTheContended("other") Object c; }
    @StandsInForTheContended static class Whole { int a, b, c; }

    Class<?> marked(String name) throws Exception {
        try (var in = PaddedFields.class.getResourceAsStream("PaddedFields$" + name + ".class")) {
            String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
                    .replace("LPaddedFields$StandsInForTheContended;", "Ljdk/internal/vm/annotation/Contended;");
            return defineClass(null, text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
        }
    }

    @SuppressWarnings({"deprecation", "removal"})
    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        for (String name : new String[] {"Unmarked", "Single", "Grouped", "Whole"}) {
            Class<?> marked = new PaddedFields().marked(name);
            long a = unsafe.objectFieldOffset(marked.getDeclaredField("a"));
            long b = unsafe.objectFieldOffset(marked.getDeclaredField("b"));
            long c = unsafe.objectFieldOffset(marked.getDeclaredField("c"));
            Check.show(name, a > 64, Math.abs(a - b) > 64, Math.abs(b - c) > 64);
        }
    }
}
