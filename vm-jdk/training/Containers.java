import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.*;

/** Collections and streams. */
public class Containers {
    public static void main(String[] args) {
        List<String> words = new Random(1).ints(60, 0, 500).mapToObj(Integer::toString).collect(toList());
        streams(words);
        numbers(words);
        collect(words);
        for (Collection<String> some : List.of(new ArrayList<>(words), new LinkedList<>(words), new ArrayDeque<>(words),
                new HashSet<>(words), new LinkedHashSet<>(words), new TreeSet<>(words), new PriorityQueue<>(words))) {
            some.add("x");
            some.remove("x");
            some.removeIf(word -> word.length() == 1);
            some.forEach(String::length);
            print(some, some.contains("7"), some.isEmpty(), some.toArray(new String[0]), some.stream().count());
            if (some instanceof Queue<String> queue) print(queue.offer("y"), queue.peek(), queue.poll());
            if (some instanceof Deque<String> deque) print(deque.offerFirst("z"), deque.pop(), deque.pollLast());
        }
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(
                new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>())) {
            words.forEach(word -> map.merge(word, 1, Integer::sum));
            map.computeIfAbsent("a", String::length);
            map.compute("a", (key, value) -> value + 1);
            map.forEach((key, value) -> map.containsKey(key));
            print(map, map.keySet(), map.values(), map.getOrDefault("b", 0), map.putIfAbsent("c", 1), map.remove("a"));
            print(map.entrySet().stream().sorted(Map.Entry.<String, Integer>comparingByValue().reversed()
                    .thenComparing(Map.Entry.comparingByKey())).map(Map.Entry::getKey).toList());
        }
        Collections.shuffle(words, new Random());
        Collections.sort(words);
        Collections.reverse(words);
        words.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        print(Collections.max(words), Collections.unmodifiableList(words).subList(1, 3), List.copyOf(words).equals(words));
        print(Arrays.asList(1, 2), Set.of(1, 2, 3), Map.of(1, 2, 3, 4), EnumSet.allOf(Thread.State.class), Objects.hash(1));
        print(new EnumMap<>(Map.of(Thread.State.NEW, 1)), Math.random(), new Random().nextInt(9), BitSet.valueOf(new long[1]));
    }

    static void streams(List<String> words) {
        print(words.stream().filter(word -> word.length() > 1).map(String::trim).distinct().sorted().skip(1).limit(9).toList());
        print(Stream.of("a", "b").flatMap(word -> List.of(word, word).stream()).peek(String::length).reduce("", String::concat));
        print(words.stream().findFirst().map(String::length).filter(length -> length > 0).orElse(0));
        print(words.stream().max(Comparator.comparingInt(String::length)).orElseThrow(), words.stream().anyMatch("1"::equals));
        print(words.stream().min(Comparator.comparingDouble(Double::parseDouble)), words.stream().allMatch("1"::equals));
        print(Arrays.stream(words.stream().toArray(String[]::new)).sorted(Comparator.comparingLong(Long::parseLong)).count());
        Stream.iterate(1, number -> number * 2).limit(5).forEach(Containers::print);
    }

    static void numbers(List<String> words) {
        int[] numbers = words.stream().mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        print(Arrays.toString(numbers), Arrays.binarySearch(numbers, 7), Arrays.stream(numbers).max().getAsInt());
        print(IntStream.rangeClosed(1, 9).map(n -> n * n).filter(n -> n > 3).sum(), IntStream.range(0, 9).boxed().toList());
        print(Arrays.stream(numbers).average().orElse(0), IntStream.of(numbers).summaryStatistics(), "ab".chars().count());
        print(words.stream().mapToLong(Long::parseLong).sum(), LongStream.range(1, 9).reduce(1, (a, b) -> a * b));
        print(words.stream().mapToDouble(String::length).sum(), words.stream().mapToDouble(String::length).average());
        IntStream.range(0, 2).forEach(Containers::print);
    }

    static void collect(List<String> words) {
        for (Collector<? super String, ?, ?> collector : List.<Collector<? super String, ?, ?>>of(
                toSet(), toCollection(TreeSet::new), toUnmodifiableList(), joining(), joining(", ", "[", "]"),
                groupingBy(String::length), groupingBy(String::length, TreeMap::new, counting()),
                partitioningBy(String::isEmpty, mapping(String::length, toList())), summingInt(String::length),
                summingLong(String::length), summingDouble(String::length), averagingInt(String::length),
                averagingDouble(String::length), maxBy(Comparator.<String>naturalOrder()),
                toMap(Function.identity(), String::length, Integer::sum), toMap(word -> new Object(), String::length))) {
            print(words.stream().collect(collector));
        }
    }

    static void print(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }
}
