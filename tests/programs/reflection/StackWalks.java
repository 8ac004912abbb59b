import static java.lang.StackWalker.Option.RETAIN_CLASS_REFERENCE;
import static java.lang.StackWalker.Option.SHOW_HIDDEN_FRAMES;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Stack walks in several batches and inside each other, callers, and the traces of deep stacks and other threads. */
public class StackWalks {
    static final StackWalker WALKER = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);

    static <T> T descend(int depth, Supplier<T> work) {
        return depth == 0 ? work.get() : descend(depth - 1, work);
    }

    static class Callee {
        public static Class<?> caller() {
            return WALKER.getCallerClass();
        }
    }

    static class Failure extends RuntimeException {
        @Override
        public Throwable fillInStackTrace() {
            return super.fillInStackTrace();
        }
    }

    public static void main(String[] args) throws Throwable {
        for (int depth : new int[] {0, 3, 4, 5, 30, 700}) {
            System.out.println((long) descend(depth, () -> WALKER.walk(frames -> frames.count())));
        }
        List<StackWalker.StackFrame> kept = descend(1, () -> WALKER.walk(frames -> frames.toList()));
        for (var frame : kept) {
            System.out.println(frame + " " + frame.getMethodType() + " " + frame.getByteCodeIndex() + " " + frame.getDeclaringClass());
        }
        int nested = descend(40, () -> WALKER.walk(outer -> outer.mapToInt(frame -> WALKER.walk(inner -> inner.limit(12).toList()).size()).sum()));
        System.out.println(nested);
        boolean hidden = descend(0, () -> StackWalker.getInstance(SHOW_HIDDEN_FRAMES).walk(frames -> frames.anyMatch(frame -> frame.getClassName().contains("$$Lambda"))));
        System.out.println(hidden);

        Supplier<Class<?>> reference = Callee::caller;
        System.out.println(Callee.caller() + " " + reference.get() + " " + Callee.class.getMethod("caller").invoke(null));
        System.out.println(MethodHandles.lookup().findStatic(Callee.class, "caller", MethodType.methodType(Class.class)).invoke());

        System.out.println(descend(2000, Failure::new).getStackTrace().length + " " + descend(1, Failure::new).getStackTrace()[0]);

        var release = new CountDownLatch(1);
        var other = new Thread(() -> descend(2, () -> {
            try {
                release.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            return null;
        }));
        other.start();
        while (other.getState() != Thread.State.WAITING) Thread.yield();
        for (var trace : List.of(other.getStackTrace(), Thread.getAllStackTraces().get(other))) {
            var frames = Stream.of(trace).map(String::valueOf)
                    .filter(frame -> frame.contains("StackWalks.java") || frame.contains("park")).toList();
            // Under emulation, the two VMs may run on different updates of the JDK.
            System.out.println(frames.toString().replaceAll("@[^/]+", "@VERSION").replaceAll("Support.java:\\d+", ""));
        }
        release.countDown();
        other.join();
        System.out.println(other.getStackTrace().length);
    }
}
