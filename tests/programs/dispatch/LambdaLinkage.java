import java.io.*;
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

/** Every conversion that a lambda or method reference can need, and what reflection sees of its class. */
public class LambdaLinkage extends Random {
    interface OfByte { Object apply(byte value); }
    interface OfChar { double apply(char value); }
    interface ToChar<T> { char apply(T value); }
    interface ToShort<T> { short apply(T value); }
    interface Wide { long apply(long a, double b, int c, float d, String e); }
    interface Saved extends Serializable, Supplier<Object> {}
    interface Marker {}

    interface WithPrivate {
        private String secret() { return "secret"; }
        default Supplier<String> reveal() { return this::secret; }
        static int twice(int value) { return 2 * value; }
    }

    private final String name;

    private LambdaLinkage(String name) { this.name = name; }
    private String name() { return name; }
    static <T> T same(T value) { return value; }
    static long ofLong(long value) { return value; }
    static float ofFloat(float value) { return value; }
    static double ofDouble(double value) { return value; }
    static Number ofNumber(Number value) { return value; }
    static int count(Object... values) { return values.length; }

    static void show(Callable<?> step) {
        try {
            Object result = step.call();
            System.out.println(result + (result == null ? "" : " " + result.getClass().getName()));
        } catch (Throwable failure) {
            System.out.println(failure.getClass().getName() + " in " + failure.getStackTrace()[0].getMethodName());
        }
    }

    static void describe(Object lambda) {
        Class<?> type = lambda.getClass();
        System.out.println(type.getName().replaceAll("(\\$\\d+)?/0x.*", "") + " " + type.isHidden() + type.isSynthetic()
                + type.getModifiers() + type.getNestHost() + Arrays.toString(type.getInterfaces())
                + (type.getProtectionDomain() == LambdaLinkage.class.getProtectionDomain()));
        Set<String> members = new TreeSet<>();
        for (Object[] some : new Object[][] {type.getDeclaredFields(), type.getDeclaredMethods(), type.getDeclaredConstructors()}) {
            for (Object member : some) members.add(member.toString().replace(type.getName(), ""));
        }
        System.out.println(members);
    }

    static Object copy(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        show(() -> ((OfByte) LambdaLinkage::ofLong).apply((byte) -3));
        show(() -> ((OfByte) LambdaLinkage::ofNumber).apply((byte) -3));
        show(() -> ((OfByte) WithPrivate::twice).apply((byte) -3));
        show(() -> ((OfChar) LambdaLinkage::ofFloat).apply('\uffff'));
        show(() -> ((OfChar) Character::valueOf).apply('a'));
        show(() -> ((LongToDoubleFunction) LambdaLinkage::ofFloat).applyAsDouble(Long.MAX_VALUE - 77));
        show(() -> ((Function<Character, Object>) LambdaLinkage::ofLong).apply('b'));
        show(() -> ((Function<Float, Double>) LambdaLinkage::ofDouble).apply(0.1f));
        show(() -> ((ToLongFunction<Integer>) LambdaLinkage::same).applyAsLong(-5));
        show(() -> ((ToChar<Character>) LambdaLinkage::same).apply('c'));
        show(() -> ((ToShort<Short>) LambdaLinkage::same).apply((short) -9));
        show(() -> ((Predicate<Boolean>) LambdaLinkage::same).test(true));
        for (Object odd : new Object[] {null, "text", 2.5, 7}) {
            show(() -> ((Function) (Function<Integer, Long>) LambdaLinkage::ofLong).apply(odd));
            show(() -> ((ToIntFunction) (ToIntFunction<List<Integer>>) list -> list.get(0)).applyAsInt(Arrays.asList(odd)));
            show(() -> ((IntSupplier) ((Optional<Integer>) (Optional) Optional.ofNullable(odd))::get).getAsInt());
            show(() -> ((Function) (Function<String, Integer>) String::length).apply(odd));
        }
        ((LongConsumer) LambdaLinkage::ofLong).accept(1);
    }

    void kinds() {
        show(this::name);
        show(super::getClass);
        show(() -> ((IntUnaryOperator) this::next).applyAsInt(0));
        show(() -> ((Function<String, LambdaLinkage>) LambdaLinkage::new).apply("made").name());
        show(() -> ((Function<Object[], Integer>) LambdaLinkage::count).apply(new Object[3]));
        show(() -> ((UnaryOperator<int[]>) int[]::clone).apply(new int[2]).length);
        show(() -> ((Function<List<?>, String>) List::toString).apply(List.of(1)));
        show(new WithPrivate() {}.reveal()::get);
        show(() -> ((Supplier<MethodHandles.Lookup>) MethodHandles::lookup).get().lookupClass().getNestHost());
    }

    public static void main(String[] args) throws Exception {
        conversions();
        new LambdaLinkage("own").kinds();

        long big = 1L << 40;
        double half = 0.5;
        byte small = -1;
        Wide wide = (a, b, c, d, e) -> (long) (big + half + small + a + b + c + d + e.length() + args.length);
        show(() -> wide.apply(1, 2.5, 3, 4, "five"));
        Supplier<Runnable> site = () -> () -> {};
        Supplier<Supplier<Object>> capturing = () -> () -> big;
        show(() -> (site.get() == site.get()) + " " + (capturing.get() == capturing.get()));

        Object[] lambdas = {wide, site, (Saved) () -> big + " " + small + half, (Supplier<Object> & Serializable) () -> 1,
            (Saved) "bound"::length, (Supplier<Object> & Marker) () -> 2};
        for (Object lambda : lambdas) {
            describe(lambda);
            show(() -> ((Supplier<?>) copy(lambda)).get());
        }
        Comparator<String> byLength = Comparator.comparing((Function<String, Integer> & Serializable) String::length);
        show(() -> copy(byLength) instanceof Comparator<?>);
    }
}
