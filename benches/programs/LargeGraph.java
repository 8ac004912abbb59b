import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Builds, ranks and rewires a graph of many objects: a large live heap that keeps changing. */
public class LargeGraph {
    static final class Vertex {
        List<Edge> edges = new ArrayList<>();
        double rank = 1, incoming;
        int visit;
    }

    record Edge(Vertex target, String label) {}

    static final Vertex[] VERTICES = new Vertex[300_000];
    static int visits;

    static void wire(int index) {
        List<Edge> edges = new ArrayList<>();
        for (int k = 1; k <= 4; k++) {
            edges.add(new Edge(VERTICES[(index + k * k * k * 31) % VERTICES.length], "edge" + k));
        }
        VERTICES[index].edges = edges;
    }

    static long churn() {
        for (int i = ++visits % 4; i < VERTICES.length; i += 4) wire(i);
        for (Vertex vertex : VERTICES) {
            for (Edge edge : vertex.edges) edge.target.incoming += vertex.rank / vertex.edges.size();
        }
        for (Vertex vertex : VERTICES) {
            vertex.rank = 0.25 + 0.75 * vertex.incoming;
            vertex.incoming = 0;
        }
        long reached = 0;
        ArrayDeque<Vertex> pending = new ArrayDeque<>(List.of(VERTICES[0]));
        while (!pending.isEmpty()) {
            for (Edge edge : pending.poll().edges) {
                if (edge.target.visit == visits) continue;
                edge.target.visit = visits;
                pending.add(edge.target);
                reached += edge.label.length() + (long) edge.target.rank;
            }
        }
        return reached;
    }

    public static void main(String[] args) throws Exception {
        java.util.Arrays.setAll(VERTICES, i -> new Vertex());
        for (int i = 0; i < VERTICES.length; i++) wire(i);
        Harness.run(args, 1800000L, LargeGraph::churn);
    }
}
