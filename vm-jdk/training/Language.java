import java.util.List;
import java.util.function.*;

/** The language features that call into the class library. */
public class Language {
    enum Colour { RED, GREEN }

    record Item(String name, int count, long weight, double price, boolean fresh, char grade, float share) {}

    public static void main(String[] args) {
        int count = args.length;
        Item item = new Item("pear", count, 2L, 0.25, true, 'a', 0.5f);
        System.out.println("item " + item + ", " + count + ' ' + 3L * count + 0.1 * count + (count > 0) + 1f / count);
        System.out.println(item.equals(new Item("fig", 1, 1, 1, false, 'b', 1)) + " " + item.hashCode());

        Function<Integer, Long> widen = number -> (long) number + count;
        BiFunction<String, Character, Double> rate = (name, grade) -> name.length() / (double) grade;
        Supplier<StringBuilder> make = StringBuilder::new;
        Predicate<String> isEmpty = String::isEmpty;
        Consumer<Object> print = System.out::println;
        print.accept(widen.andThen(Long::toHexString).compose(Item::count).apply(item));
        print.accept(make.get().append(rate.apply("kiwi", 'c')).append(isEmpty.negate().and(isEmpty).or(isEmpty).test("")));
        List.of((byte) 1, (short) 1, 1, 1L, 1f, 1.0, 'c', true).forEach(print);

        switch (Colour.valueOf("RED")) {
            case RED -> System.out.println(Colour.values().length);
            case GREEN -> System.out.print(count);
        }
        try (AutoCloseable resource = () -> Integer.parseInt("x")) {
            throw new IllegalStateException("outer", new IllegalArgumentException());
        } catch (Exception failure) {
            failure.printStackTrace(System.out);
        }
    }
}
