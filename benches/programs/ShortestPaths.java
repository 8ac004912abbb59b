import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** Dijkstra's algorithm on a random road map: a priority queue, iterators and pointer chasing. */
public class ShortestPaths {
    record Road(int to, int length) {}

    record Visit(int town, long distance) implements Comparable<Visit> {
        public int compareTo(Visit other) { return Long.compare(distance, other.distance); }
    }

    static List<List<Road>> createMap(int towns) {
        Random random = new Random(29);
        List<List<Road>> map = new ArrayList<>();
        for (int town = 0; town < towns; town++) {
            List<Road> roads = new ArrayList<>(List.of(new Road((town + 1) % towns, 500)));
            for (int i = 0; i < 4; i++) roads.add(new Road(random.nextInt(towns), 1 + random.nextInt(400)));
            map.add(roads);
        }
        return map;
    }

    static long totalDistanceFrom(List<List<Road>> map, int start) {
        long[] best = new long[map.size()];
        Arrays.fill(best, Long.MAX_VALUE);
        best[start] = 0;
        PriorityQueue<Visit> queue = new PriorityQueue<>(List.of(new Visit(start, 0)));
        while (!queue.isEmpty()) {
            Visit visit = queue.poll();
            if (visit.distance() > best[visit.town()]) continue;
            for (Road road : map.get(visit.town())) {
                long distance = visit.distance() + road.length();
                if (distance < best[road.to()]) {
                    best[road.to()] = distance;
                    queue.add(new Visit(road.to(), distance));
                }
            }
        }
        return Arrays.stream(best).sum();
    }

    public static void main(String[] args) throws Exception {
        List<List<Road>> map = createMap(20_000);
        Harness.run(args, 102646565L, () -> {
            long total = 0;
            for (int start = 0; start < 5; start++) total += totalDistanceFrom(map, start);
            return total;
        });
    }
}
