/** Threads in loops without calls must see volatile writes, stop for collections, and notice new classes. */
public class SpinningAndSafepoints {
    static class Greeter { int id() { return 1; } }

    static class LateGreeter extends Greeter { int id() { return 2; } }

    static volatile boolean stop;
    static volatile int laps;
    static volatile long wide;
    static volatile Greeter greeter = new Greeter();
    static int payload;

    static void awaitLaps() {
        while (laps < 100_000) Thread.onSpinWait();
    }

    static void spinOverMovingArray() {
        int[] counts = new int[2];
        int own = 0;
        while (!stop) {
            counts[own & 1]++;
            laps = ++own;
        }
        Check.show("array followed, payload seen", counts[0] + counts[1] == own, payload);
    }

    static void spinUntilOverridden() {
        int own = 0;
        while (greeter.id() == 1) laps = ++own;
        Check.show("override seen", greeter.id());
    }

    static void alongside(Runnable spinner, Check.Action action) throws Throwable {
        laps = 0;
        stop = false;
        Thread thread = new Thread(spinner);
        thread.start();
        awaitLaps();
        action.run();
        thread.join();
    }

    public static void main(String[] args) throws Throwable {
        alongside(SpinningAndSafepoints::spinOverMovingArray, () -> {
            for (int i = 0; i < 3; i++) System.gc();
            payload = 42;
            stop = true;
        });
        alongside(SpinningAndSafepoints::spinUntilOverridden, () -> {
            Class<?> late = Class.forName("SpinningAndSafepoints$LateGreeter");
            greeter = (Greeter) late.getDeclaredConstructor().newInstance();
        });
        alongside(() -> { for (int own = 0; !stop; laps = ++own) wide = ~wide; }, () -> {
            int torn = 0;
            for (int i = 0; i < 100_000; i++) torn += (wide + 1 & ~1L) == 0 ? 0 : 1;
            stop = true;
            Check.show("torn reads", torn);
        });
    }
}
