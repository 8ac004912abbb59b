import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;

/** Shortens a tour by breeding and by reversing stretches: small arrays that are copied, shuffled and scored. */
public class Evolution {
    static final int CITIES = 60;
    static final int[][] DISTANCES = new int[CITIES][CITIES];

    static final class Tour {
        final int[] order;
        final int length;

        Tour(int[] order) {
            this.order = order;
            int sum = 0;
            for (int i = 0; i < order.length; i++) sum += DISTANCES[order[i]][order[(i + 1) % order.length]];
            length = sum;
        }

        Tour crossedWith(Tour other, Random random) {
            int kept = random.nextInt(CITIES);
            int[] child = Arrays.copyOf(order, CITIES);
            boolean[] isTaken = new boolean[CITIES];
            for (int i = 0; i < kept; i++) isTaken[child[i]] = true;
            for (int city : other.order) {
                if (!isTaken[city]) child[kept++] = city;
            }
            for (int low = random.nextInt(CITIES), high = random.nextInt(CITIES); low < high; low++, high--) {
                int city = child[low];
                child[low] = child[high];
                child[high] = city;
            }
            return new Tour(child);
        }
    }

    static long evolve(int generations) {
        Random random = new Random(12);
        Tour[] tours = new Tour[200];
        Arrays.fill(tours, new Tour(java.util.stream.IntStream.range(0, CITIES).toArray()));
        for (int generation = 0; generation < generations; generation++) {
            for (int i = 50; i < tours.length; i++) {
                tours[i] = tours[random.nextInt(50)].crossedWith(tours[random.nextInt(50)], random);
            }
            Arrays.sort(tours, Comparator.comparingInt(tour -> tour.length));
        }
        return tours[0].length;
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < CITIES * CITIES; i++) {
            int from = i / CITIES, to = i % CITIES;
            DISTANCES[from][to] =
                    (int) StrictMath.hypot(from * 37 % 101 - to * 37 % 101, from * from % 83 - to * to % 83);
        }
        Harness.run(args, 595L, () -> evolve(300));
    }
}
