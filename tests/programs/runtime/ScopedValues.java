// jdk: 25
public class ScopedValues {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();

    static void descend() {
        ScopedValue.where(DEPTH, DEPTH.get() + 1).run(ScopedValues::descend);
    }

    public static void main(String[] args) {
        ScopedValue.where(DEPTH, 1).run(() -> {
            System.out.println(ScopedValue.where(DEPTH, 2).call(DEPTH::get) + " " + DEPTH.get());
            System.gc();
            try {
                descend();
            } catch (StackOverflowError e) {
                System.out.println("after overflow " + DEPTH.get());
            }
        });
        System.out.println(DEPTH.isBound());
    }
}
