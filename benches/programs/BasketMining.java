import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** Mines shopping baskets for products that are often bought together, with the Apriori algorithm. */
public class BasketMining {
    static <T extends Comparable<T>> Map<List<T>, Set<Integer>> extend(Map<List<T>, Set<Integer>> frequent, int least) {
        Map<List<T>, TreeSet<T>> endingsByPrefix = new HashMap<>();
        for (List<T> items : frequent.keySet()) {
            int last = items.size() - 1;
            endingsByPrefix.computeIfAbsent(items.subList(0, last), key -> new TreeSet<>()).add(items.get(last));
        }
        Map<List<T>, Set<Integer>> larger = new HashMap<>();
        endingsByPrefix.forEach((prefix, endings) -> {
            for (T first : endings) {
                List<T> base = append(prefix, first);
                for (T second : endings.tailSet(first, false)) {
                    Set<Integer> baskets = intersection(frequent.get(base), frequent.get(append(prefix, second)));
                    if (baskets.size() >= least) larger.put(append(base, second), baskets);
                }
            }
        });
        return larger;
    }

    static <T> List<T> append(List<T> items, T item) {
        List<T> longer = new ArrayList<>(items);
        longer.add(item);
        return longer;
    }

    static <T> Set<T> intersection(Set<T> first, Set<T> second) {
        if (first.size() > second.size()) return intersection(second, first);
        Set<T> common = new HashSet<>();
        for (T element : first) if (second.contains(element)) common.add(element);
        return common;
    }

    static long mine(int basketCount, int leastSupport) {
        Random random = new Random(1994);
        Map<List<Integer>, Set<Integer>> level = new HashMap<>();
        for (int basket = 0; basket < basketCount; basket++) {
            for (int i = 3 + random.nextInt(10); i > 0; i--) {
                int product = 1000 + 37 * random.nextInt(1 + random.nextInt(60));
                level.computeIfAbsent(List.of(product), key -> new HashSet<>()).add(basket);
            }
        }
        level.values().removeIf(baskets -> baskets.size() < leastSupport);
        long checksum = 0;
        while (!level.isEmpty()) {
            Map<List<Integer>, Set<Integer>> next = extend(level, leastSupport);
            for (Map.Entry<List<Integer>, Set<Integer>> rule : next.entrySet()) {
                List<Integer> items = rule.getKey();
                long confidence = 1000L * rule.getValue().size() / level.get(items.subList(0, items.size() - 1)).size();
                checksum += confidence * items.hashCode();
            }
            level = next;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 59584193645L, () -> mine(1100, 20));
    }
}
