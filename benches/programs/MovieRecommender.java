import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/** Recommends movies from the ratings of similar viewers, held in nested maps. */
public class MovieRecommender {
    record Scored<T>(T item, double score) {}

    private final Map<String, Map<Integer, Integer>> ratingsByViewer = new LinkedHashMap<>();
    private final Map<Integer, List<String>> viewersByMovie = new HashMap<>();

    void rate(String viewer, int movie, int stars) {
        if (ratingsByViewer.computeIfAbsent(viewer, key -> new HashMap<>()).put(movie, stars) == null) {
            viewersByMovie.computeIfAbsent(movie, key -> new ArrayList<>()).add(viewer);
        }
    }

    static <T extends Comparable<T>> List<Scored<T>> best(Map<T, Double> scores, int count) {
        Comparator<Scored<T>> order = Comparator.<Scored<T>>comparingDouble(Scored::score).thenComparing(Scored::item);
        PriorityQueue<Scored<T>> leaders = new PriorityQueue<>(order);
        for (Map.Entry<T, Double> entry : scores.entrySet()) {
            leaders.add(new Scored<>(entry.getKey(), entry.getValue()));
            if (leaders.size() > count) leaders.poll();
        }
        List<Scored<T>> result = new ArrayList<>(leaders);
        result.sort(order.reversed());
        return result;
    }

    List<Scored<Integer>> recommend(String viewer) {
        Map<Integer, Integer> seen = ratingsByViewer.get(viewer);
        Map<String, Double> similarity = new HashMap<>();
        seen.forEach((movie, stars) -> {
            for (String other : viewersByMovie.get(movie)) {
                if (other.equals(viewer)) continue;
                similarity.merge(other, 2.0 - Math.abs(stars - ratingsByViewer.get(other).get(movie)), Double::sum);
            }
        });
        Map<Integer, Double> predictions = new HashMap<>();
        for (Scored<String> peer : best(similarity, 12)) {
            for (Map.Entry<Integer, Integer> rating : ratingsByViewer.get(peer.item()).entrySet()) {
                if (seen.containsKey(rating.getKey())) continue;
                predictions.merge(rating.getKey(), peer.score() * (rating.getValue() - 2.5), Double::sum);
            }
        }
        return best(predictions, 5);
    }

    static long recommendAll(int viewers, int queries) {
        Random random = new Random(88);
        MovieRecommender recommender = new MovieRecommender();
        for (int i = 0; i < viewers; i++) {
            String viewer = "viewer" + i;
            for (int j = 0; j < 25; j++) {
                recommender.rate(viewer, random.nextInt(1 + random.nextInt(1500)), 1 + random.nextInt(5));
            }
        }
        long checksum = 0;
        for (int i = 0; i < queries; i++) {
            for (Scored<Integer> pick : recommender.recommend("viewer" + i)) {
                checksum = checksum * 31 + pick.item() + (long) pick.score();
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 3353405638324860608L, () -> recommendAll(800, 70));
    }
}
