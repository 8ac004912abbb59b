// flags: -Xmx32m
import java.lang.ref.SoftReference;

/** Soft references are cleared before an OutOfMemoryError, also when the request is larger than the whole heap. */
public class SoftBeforeError {
    static Object kept;

    public static void main(String[] args) {
        var soft = new SoftReference<>(new byte[1000]);
        try {
            kept = new byte[100 << 20];
        } catch (OutOfMemoryError e) {
            Check.show("cleared", soft.get() == null);
        }
    }
}
