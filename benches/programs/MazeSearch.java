import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/** Walks a grid breadth first and by A*: records as keys, an enum of directions, and the collections. */
public class MazeSearch {
    enum Direction {
        NORTH(0, -1), EAST(1, 0), SOUTH(0, 1), WEST(-1, 0);

        final int dx, dy;

        Direction(int dx, int dy) {
            this.dx = dx;
            this.dy = dy;
        }
    }

    record Point(int x, int y) {
        Point step(Direction direction) { return new Point(x + direction.dx, y + direction.dy); }
    }

    record Visit(Point point, int cost, int estimate) {}

    static final int SIZE = 220;

    static int toll(Point point) {
        if (point.x < 0 || point.y < 0 || point.x >= SIZE || point.y >= SIZE) return 0;
        return (point.x * 7919 + point.y * 104729 + point.x * point.y + 1) % 9;
    }

    static int reachable() {
        Set<Point> seen = new HashSet<>(Set.of(new Point(0, 0)));
        ArrayDeque<Point> pending = new ArrayDeque<>(seen);
        while (!pending.isEmpty()) {
            Point point = pending.poll();
            for (Direction direction : Direction.values()) {
                Point next = point.step(direction);
                if (toll(next) > 0 && seen.add(next)) pending.add(next);
            }
        }
        return seen.size();
    }

    static long cheapest() {
        Map<Point, Integer> costs = new HashMap<>();
        PriorityQueue<Visit> open =
                new PriorityQueue<>(Comparator.comparingInt(Visit::estimate).thenComparingInt(Visit::cost));
        open.add(new Visit(new Point(0, 0), 0, 0));
        long total = 0;
        while (!open.isEmpty()) {
            Visit visit = open.poll();
            total += visit.cost;
            for (Direction direction : Direction.values()) {
                Point next = visit.point.step(direction);
                int cost = visit.cost + toll(next);
                if (cost > visit.cost && cost < costs.getOrDefault(next, Integer.MAX_VALUE)) {
                    costs.put(next, cost);
                    open.add(new Visit(next, cost, cost + 2 * SIZE - next.x - next.y));
                }
            }
        }
        return total;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 31466519L, () -> reachable() + cheapest());
    }
}
