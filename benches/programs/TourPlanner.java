import java.util.Arrays;
import java.util.Random;

/** Plans travelling-salesman tours: nearest neighbour first, then 2-opt until no exchange helps. */
public class TourPlanner {
    record City(int x, int y) {
        int distanceTo(City other) {
            int dx = x - other.x, dy = y - other.y;
            return (int) Math.round(Math.sqrt(dx * dx + dy * dy));
        }
    }

    private final int[][] distance;

    TourPlanner(City[] cities) {
        distance = new int[cities.length][cities.length];
        for (int i = 0; i < cities.length; i++) {
            for (int j = 0; j < i; j++) distance[i][j] = distance[j][i] = cities[i].distanceTo(cities[j]);
        }
    }

    int[] greedyTour(int start) {
        int[] tour = new int[distance.length];
        boolean[] visited = new boolean[distance.length];
        tour[0] = start;
        for (int stop = 1; stop < tour.length; stop++) {
            int current = tour[stop - 1], nearest = -1;
            visited[current] = true;
            for (int city = 0; city < tour.length; city++) {
                if (visited[city]) continue;
                if (nearest < 0 || distance[current][city] < distance[current][nearest]) nearest = city;
            }
            tour[stop] = nearest;
        }
        return tour;
    }

    static void reverse(int[] tour, int from, int to) {
        while (from < to) {
            int city = tour[from];
            tour[from++] = tour[to];
            tour[to--] = city;
        }
    }

    boolean improve(int[] tour) {
        boolean improved = false;
        for (int i = 1; i < tour.length - 1; i++) {
            for (int j = i + 1; j < tour.length; j++) {
                int before = tour[i - 1], after = tour[(j + 1) % tour.length];
                int removed = distance[before][tour[i]] + distance[tour[j]][after];
                if (distance[before][tour[j]] + distance[tour[i]][after] < removed) {
                    reverse(tour, i, j);
                    improved = true;
                }
            }
        }
        return improved;
    }

    static long plan(int cityCount, int starts) {
        Random random = new Random(48);
        City[] cities = new City[cityCount];
        Arrays.setAll(cities, i -> new City(random.nextInt(10_000), random.nextInt(10_000)));
        TourPlanner planner = new TourPlanner(cities);
        long checksum = 0;
        for (int start = 0; start < starts; start++) {
            int[] tour = planner.greedyTour(start);
            while (planner.improve(tour)) checksum++;
            checksum = checksum * 31 + Arrays.hashCode(tour);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -4870292647203329493L, () -> plan(300, 20));
    }
}
