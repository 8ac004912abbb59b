import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.SwitchPoint;
import java.util.function.LongUnaryOperator;

/** Targets that a compiler takes for constants and that then change: call sites, switch points and lambdas. */
public class ChangingCallSites {
    static final MutableCallSite SITE = new MutableCallSite(constant(1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle GUARDED = SWITCH.guardWithTest(constant(3), constant(4));

    static MethodHandle constant(int value) {
        return MethodHandles.constant(int.class, value).asType(MethodType.methodType(int.class));
    }

    static long retargeted(int i) throws Throwable {
        int before = (int) INVOKER.invokeExact();
        if (i >= Check.HOT && i % 50 == 0) SITE.setTarget(constant(i));
        return before * 100_000L + (int) INVOKER.invokeExact();
    }

    static long switched(int i) throws Throwable {
        int before = (int) GUARDED.invokeExact();
        if (i == Check.HOT + 9) SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
        return before * 10L + (int) GUARDED.invokeExact();
    }

    static LongUnaryOperator adder(long amount) { return x -> x + amount; }

    public static void main(String[] args) {
        Check.hot("retargeted", ChangingCallSites::retargeted);
        Check.hot("switched", ChangingCallSites::switched);
        LongUnaryOperator[] operators = {adder(1), adder(2), x -> -x, adder(3).andThen(Math::abs)};
        Check.hot("captured values", i -> operators[i < Check.HOT ? 0 : i & 3].applyAsLong(i));
    }
}
