import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers sales questions with streams: lambdas, collectors and records. */
public class StreamQueries {
    enum Region { NORTH, EAST, SOUTH, WEST }

    record Item(int product, int quantity, long cents) {
        long total() { return quantity * cents; }
    }

    record Order(int customer, Region region, List<Item> items) {
        long total() { return items.stream().mapToLong(Item::total).sum(); }
    }

    static List<Order> createOrders(int count) {
        Random random = new Random(19);
        return IntStream.range(0, count).mapToObj(i -> {
            List<Item> items = Stream.generate(() ->
                    new Item(random.nextInt(500), random.nextInt(9), random.nextInt(9999)))
                    .limit(1 + random.nextInt(5))
                    .toList();
            return new Order(random.nextInt(3000), Region.values()[random.nextInt(4)], items);
        }).toList();
    }

    static long query(List<Order> orders) {
        Map<Region, Long> revenue = orders.stream()
                .collect(Collectors.groupingBy(Order::region, TreeMap::new, Collectors.summingLong(Order::total)));
        List<Integer> bestSellers = orders.stream()
                .flatMap(order -> order.items().stream())
                .collect(Collectors.toMap(Item::product, Item::quantity, Integer::sum))
                .entrySet().stream()
                .sorted(Map.Entry.<Integer, Integer>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(10)
                .map(Map.Entry::getKey)
                .toList();
        long bulkBuyers = orders.stream()
                .filter(order -> order.items().stream().anyMatch(item -> item.quantity() == 8 && item.cents() > 9000))
                .map(Order::customer)
                .distinct()
                .count();
        long oddSquares = IntStream.range(0, orders.size()).filter(n -> n % 2 == 1).mapToLong(n -> (long) n * n).sum();
        return revenue.values().stream().reduce(0L, (a, b) -> a * 31 + b) + bestSellers.hashCode() + bulkBuyers
                + oddSquares;
    }

    public static void main(String[] args) throws Exception {
        List<Order> orders = createOrders(40_000);
        Harness.run(args, 67645917239554L,
                () -> query(orders) + query(orders.subList(0, 30_000)) + query(orders.subList(9000, 40_000)));
    }
}
