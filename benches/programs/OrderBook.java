import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Matches and cancels orders: sorted maps of linked lists, boxed longs, and synchronised methods with no rival. */
public class OrderBook {
    static final class Order {
        final long id, price;
        final boolean buys;
        int quantity;

        Order(long id, long price, boolean buys, int quantity) {
            this.id = id;
            this.price = price;
            this.buys = buys;
            this.quantity = quantity;
        }
    }

    private final NavigableMap<Long, LinkedList<Order>> bids = new TreeMap<>((a, b) -> Long.compare(b, a));
    private final NavigableMap<Long, LinkedList<Order>> asks = new TreeMap<>();
    private final Map<Long, Order> open = new HashMap<>();
    private long turnover;

    synchronized void trade(Order taker, Order maker) {
        int quantity = Math.min(taker.quantity, maker.quantity);
        taker.quantity -= quantity;
        maker.quantity -= quantity;
        turnover = Math.addExact(turnover, Math.multiplyExact(maker.price, quantity));
    }

    synchronized void submit(Order order) {
        Iterator<LinkedList<Order>> levels = (order.buys ? asks : bids).headMap(order.price, true).values().iterator();
        while (order.quantity > 0 && levels.hasNext()) {
            LinkedList<Order> level = levels.next();
            while (order.quantity > 0 && !level.isEmpty()) {
                trade(order, level.getFirst());
                if (level.getFirst().quantity == 0) open.remove(level.removeFirst().id);
            }
            if (level.isEmpty()) levels.remove();
        }
        if (order.quantity == 0) return;
        (order.buys ? bids : asks).computeIfAbsent(order.price, price -> new LinkedList<>()).add(order);
        open.put(order.id, order);
    }

    synchronized void cancel(long id) {
        Order order = open.remove(id);
        if (order != null) (order.buys ? bids : asks).get(order.price).remove(order);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 825100540L, () -> {
            java.util.SplittableRandom random = new java.util.SplittableRandom(1);
            OrderBook book = new OrderBook();
            for (long id = 0; id < 120_000; id++) {
                boolean buys = random.nextBoolean();
                book.submit(new Order(id, 1000 + random.nextInt(60) - (buys ? 20 : 0), buys, 1 + random.nextInt(50)));
                book.cancel(id - 500);
            }
            return book.turnover;
        });
    }
}
