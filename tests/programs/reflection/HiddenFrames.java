// flags: -XX:+UnlockDiagnosticVMOptions -XX:+ShowHiddenFrames
import java.lang.invoke.MethodHandles;

/** On request a trace has the frames of hidden classes, and it can still be read when nothing else needs those. */
public class HiddenFrames {
    public static class Maker implements java.util.function.Supplier<Throwable> {
        @Override public Throwable get() {
            return new Throwable();
        }
    }

    static Throwable fromHiddenClass() throws Exception {
        byte[] bytes = HiddenFrames.class.getResourceAsStream("HiddenFrames$Maker.class").readAllBytes();
        Object maker = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getConstructor().newInstance();
        return (Throwable) ((java.util.function.Supplier<?>) maker).get();
    }

    public static void main(String[] args) throws Exception {
        Throwable made = fromHiddenClass();
        System.gc();
        for (StackTraceElement frame : made.getStackTrace()) Check.show(frame.getMethodName(), frame.getLineNumber());
    }
}
