// flags: -XX:CompileCommand=quiet -XX:CompileCommand=exclude,UnreadLocals::*
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** In the interpreter, a local keeps its object alive until it is overwritten, even if nothing reads it again. */
public class UnreadLocals {
    static final List<WeakReference<Object>> WATCHED = new ArrayList<>();

    static Object watched() {
        Object object = new Object();
        WATCHED.add(new WeakReference<>(object));
        return object;
    }

    static void report(String when) {
        System.gc();
        Check.show(when, WATCHED.stream().map(reference -> reference.get() != null).toList());
    }

    static void holdArgument(long before, Object argument) {
        report("argument");
    }

    static void reuseSlots(boolean overwrites) {
        {
            Object first = watched(), second = watched(), third = watched();
        }
        report("out of scope");
        if (overwrites) {
            long wide = System.nanoTime();
            report("overwritten by a number");
        }
        report("after the paths meet");
    }

    public static void main(String[] args) {
        Object kept = watched(), dropped = watched();
        report("both held");
        dropped = null;
        report("one dropped");
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            report("in a handler");
        }
        holdArgument(0, watched());
        reuseSlots(true);
        report("returned");
    }
}
