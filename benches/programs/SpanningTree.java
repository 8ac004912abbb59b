import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Sorts edges with comparators and joins components: object sorting, a union-find forest, and a radix sort. */
public class SpanningTree {
    record Edge(int from, int to, double weight) implements Comparable<Edge> {
        @Override
        public int compareTo(Edge other) { return Double.compare(weight, other.weight); }
    }

    static int root(int[] parents, int vertex) {
        return parents[vertex] == vertex ? vertex : (parents[vertex] = root(parents, parents[vertex]));
    }

    static long radixSorted(long[] keys) {
        long[] spare = new long[keys.length];
        for (int shift = 0; shift < 48; shift += 8) {
            int[] starts = new int[257];
            for (long key : keys) starts[(int) (key >>> shift & 255) + 1]++;
            for (int digit = 1; digit < 257; digit++) starts[digit] += starts[digit - 1];
            for (long key : keys) spare[starts[(int) (key >>> shift & 255)]++] = key;
            System.arraycopy(spare, 0, keys, 0, keys.length);
        }
        return keys[keys.length / 2];
    }

    static long span(int vertices) {
        java.util.Random random = new java.util.Random(8);
        List<Edge> edges = new ArrayList<>(), tree = new ArrayList<>();
        for (int i = 0; i < 4 * vertices; i++) {
            edges.add(new Edge(i / 4, random.nextInt(vertices), random.nextDouble()));
        }
        Collections.sort(edges);
        int[] parents = new int[vertices];
        Arrays.setAll(parents, vertex -> vertex);
        for (Edge edge : edges) {
            int from = root(parents, edge.from), to = root(parents, edge.to);
            if (from == to) continue;
            parents[Math.max(from, to)] = Math.min(from, to);
            tree.add(edge);
        }
        tree.sort(Comparator.comparing(Edge::to).thenComparing(Edge::weight, Comparator.reverseOrder()));
        return tree.hashCode() + radixSorted(edges.stream().mapToLong(edge -> (long) (edge.weight * 1e14)).toArray());
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 50112923873311L, () -> span(15_000));
    }
}
