/** Dynamic programming over tables of ints and longs: knapsack, coin change and all shortest paths. */
public class Knapsack {
    static int bestValue(int[] weights, int[] values, int capacity) {
        int[][] best = new int[weights.length + 1][capacity + 1];
        for (int item = 1; item <= weights.length; item++) {
            for (int room = 0; room <= capacity; room++) {
                best[item][room] = best[item - 1][room];
                if (weights[item - 1] <= room) {
                    int taken = best[item - 1][room - weights[item - 1]] + values[item - 1];
                    best[item][room] = Math.max(best[item][room], taken);
                }
            }
        }
        return best[weights.length][capacity];
    }

    static int bestValueInPlace(int[] weights, int[] values, int capacity) {
        int[] best = new int[capacity + 1];
        for (int item = 0; item < weights.length; item++) {
            for (int room = capacity; room >= weights[item]; room--) {
                best[room] = Math.max(best[room], best[room - weights[item]] + values[item]);
            }
        }
        return best[capacity];
    }

    static long waysToPay(int[] coins, int amount) {
        long[] ways = new long[amount + 1];
        ways[0] = 1;
        for (int coin : coins) {
            for (int sum = coin; sum <= amount; sum++) ways[sum] = (ways[sum] + ways[sum - coin]) % 1_000_000_007L;
        }
        return ways[amount];
    }

    static long allPaths(int size) {
        int[][] distance = new int[size][size];
        for (int i = 0; i < size * size; i++) distance[i / size][i % size] = 1 + (i * 0x9E3779B9 >>> 22);
        for (int via = 0; via < size; via++) {
            for (int from = 0; from < size; from++) {
                for (int to = 0; to < size; to++) {
                    if (distance[from][via] + distance[via][to] < distance[from][to]) {
                        distance[from][to] = distance[from][via] + distance[via][to];
                    }
                }
            }
        }
        return java.util.Arrays.deepHashCode(distance);
    }

    public static void main(String[] args) throws Exception {
        java.util.Random random = new java.util.Random(3);
        int[] weights = random.ints(200, 5, 200).toArray(), values = random.ints(200, 1, 1000).toArray();
        Harness.run(args, 2492852854L, () -> bestValue(weights, values, 10_000)
                + bestValueInPlace(weights, values, 20_000) + waysToPay(weights, 10_000) + allPaths(180));
    }
}
