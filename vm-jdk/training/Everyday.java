import java.util.*;
import java.util.stream.Collectors;

/** The library calls that short programs make most: a list, a map, a simple stream and a formatted line. */
public class Everyday {
    record Order(String customer, int quantity) {}

    public static void main(String[] args) {
        List<Order> orders = new ArrayList<>(List.of(new Order("Ann", 4), new Order("Bo", 1), new Order("Ann", 7)));
        orders.sort(Comparator.comparing(Order::customer).thenComparingInt(Order::quantity).reversed());
        Map<String, Integer> totals = new HashMap<>();
        orders.forEach(order -> totals.merge(order.customer(), order.quantity(), Integer::sum));
        System.out.println(totals + " from " + orders);

        List<String> large = orders.stream().filter(order -> order.quantity() > 1).map(Order::customer).sorted().toList();
        System.out.println(large.stream().collect(Collectors.joining(" and ")));
        System.out.println(String.format("%s: %d", large.stream().collect(Collectors.toList()), large.size()));
    }
}
