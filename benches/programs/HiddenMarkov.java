import java.util.Arrays;
import java.util.Random;

/** Scores and decodes observation sequences with a hidden Markov model: the forward and Viterbi algorithms. */
public class HiddenMarkov {
    static final int STATES = 24;
    static final int SYMBOLS = 40;

    private final double[][] transition;
    private final double[][] emission;

    HiddenMarkov(Random random) {
        transition = distributions(random, STATES);
        emission = distributions(random, SYMBOLS);
    }

    static double[][] distributions(Random random, int outcomes) {
        double[][] rows = new double[STATES][outcomes];
        for (double[] row : rows) {
            for (int i = 0; i < outcomes; i++) row[i] = 0.01 + random.nextDouble() * random.nextDouble();
            normalize(row);
        }
        return rows;
    }

    static void normalize(double[] weights) {
        double total = 0;
        for (double weight : weights) total += weight;
        for (int i = 0; i < weights.length; i++) weights[i] /= total;
    }

    double[] filter(int[] observations) {
        double[] belief = new double[STATES];
        Arrays.fill(belief, 1.0 / STATES);
        for (int symbol : observations) {
            double[] next = new double[STATES];
            for (int to = 0; to < STATES; to++) {
                for (int from = 0; from < STATES; from++) next[to] += belief[from] * transition[from][to];
                next[to] *= emission[to][symbol];
            }
            normalize(next);
            belief = next;
        }
        return belief;
    }

    int[] likeliestPath(int[] observations) {
        int length = observations.length;
        double[][] score = new double[length + 1][STATES];
        int[][] previous = new int[length][STATES];
        Arrays.fill(score[0], 1);
        for (int time = 0; time < length; time++) {
            for (int to = 0; to < STATES; to++) {
                double best = 0;
                for (int from = 0; from < STATES; from++) {
                    double candidate = score[time][from] * transition[from][to];
                    if (candidate > best) {
                        best = candidate;
                        previous[time][to] = from;
                    }
                }
                score[time + 1][to] = best * emission[to][observations[time]];
            }
            normalize(score[time + 1]);
        }
        int state = 0;
        for (int i = 1; i < STATES; i++) if (score[length][i] > score[length][state]) state = i;
        int[] path = new int[length];
        for (int time = length - 1; time >= 0; state = previous[time--][state]) path[time] = state;
        return path;
    }

    static long decode(int sequences) {
        Random random = new Random(7);
        HiddenMarkov model = new HiddenMarkov(random);
        long checksum = 0;
        for (int i = 0; i < sequences; i++) {
            int[] observations = random.ints(200, 0, SYMBOLS).toArray();
            checksum = checksum * 31 + Arrays.hashCode(model.likeliestPath(observations));
            checksum += Math.round(model.filter(observations)[0] * 1e9);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -957282596933592132L, () -> decode(40));
    }
}
