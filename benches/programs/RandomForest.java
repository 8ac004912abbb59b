import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Trains a random forest on three threads, a tree to a task, and lets the trees vote on unseen samples. */
public class RandomForest {
    static final int THREADS = 3;
    static final int FEATURES = 8;

    record Sample(double[] features, boolean positive) {}

    record Node(int feature, double threshold, Node below, Node above, boolean verdict) {
        boolean classify(double[] features) {
            return below == null ? verdict : (features[feature] < threshold ? below : above).classify(features);
        }
    }

    static Sample observe(Random random) {
        double[] values = new double[FEATURES];
        for (int i = 0; i < FEATURES; i++) values[i] = random.nextDouble();
        return new Sample(values, values[0] * values[1] + values[2] - values[3] * random.nextDouble() > 0.5);
    }

    static double impurity(List<Sample> samples, int feature, double threshold) {
        int[][] counts = new int[2][2];
        for (Sample sample : samples) {
            counts[sample.features()[feature] < threshold ? 0 : 1][sample.positive() ? 1 : 0]++;
        }
        double total = 0;
        for (int[] side : counts) total += (double) side[0] * side[1] / Math.max(1, side[0] + side[1]);
        return total;
    }

    static Node grow(List<Sample> samples, int depth, Random random) {
        int positives = 0;
        for (Sample sample : samples) if (sample.positive()) positives++;
        if (depth == 0 || positives == 0 || positives == samples.size()) {
            return new Node(0, 0, null, null, 2 * positives > samples.size());
        }
        int bestFeature = 0;
        double bestCut = 0, lowest = Double.MAX_VALUE;
        for (int attempt = 0; attempt < 12; attempt++) {
            int feature = random.nextInt(FEATURES);
            double threshold = samples.get(random.nextInt(samples.size())).features()[feature];
            double score = impurity(samples, feature, threshold);
            if (score < lowest) {
                lowest = score;
                bestFeature = feature;
                bestCut = threshold;
            }
        }
        List<Sample> below = new ArrayList<>(), above = new ArrayList<>();
        for (Sample sample : samples) (sample.features()[bestFeature] < bestCut ? below : above).add(sample);
        return new Node(bestFeature, bestCut, grow(below, depth - 1, random), grow(above, depth - 1, random), false);
    }

    static long train(int trees, int sampleCount) {
        Random random = new Random(2001);
        List<Sample> training = new ArrayList<>();
        for (int i = 0; i < sampleCount; i++) training.add(observe(random));
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        List<CompletableFuture<Node>> growing = new ArrayList<>();
        for (int tree = 0; tree < trees; tree++) {
            Random own = new Random(random.nextLong());
            growing.add(CompletableFuture
                    .supplyAsync(() -> own.ints(sampleCount, 0, sampleCount).mapToObj(training::get).toList(), pool)
                    .thenApply(bootstrap -> grow(bootstrap, 8, own)));
        }
        List<Node> forest = growing.stream().map(CompletableFuture::join).toList();
        pool.shutdown();
        long checksum = 0;
        for (int i = 0; i < 1000; i++) {
            double[] unseen = observe(random).features();
            checksum = checksum * 31 + forest.stream().filter(tree -> tree.classify(unseen)).count();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 6667252009848144463L, () -> train(12, 1200));
    }
}
