// flags: -Xms1g -Xmx1g
import java.lang.management.ManagementFactory;

/** Dropped classes are unloaded although the heap is far from full and nobody calls System.gc. */
public class EndlessClasses {
    static class Dropped {}

    static class Loader extends ClassLoader {
        Loader(byte[] bytes) {
            defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = EndlessClasses.class.getResourceAsStream("EndlessClasses$Dropped.class").readAllBytes();
        var classes = ManagementFactory.getClassLoadingMXBean();
        for (int i = 0; i < 100_000 && classes.getUnloadedClassCount() == 0; i++) new Loader(bytes);
        Check.show("unloaded", classes.getUnloadedClassCount() > 0);
    }
}
