import java.util.*;

/** Finds the capacity of layered supply networks with Dinic's maximum-flow algorithm. */
public class MaximumFlow {
    static class Pipe {
        final int to;
        int spare;
        Pipe reverse;

        Pipe(int to, int spare) {
            this.to = to;
            this.spare = spare;
        }
    }

    private final List<List<Pipe>> outgoing = new ArrayList<>();
    private final int[] level;
    private final int[] nextPipe;

    MaximumFlow(int nodes) {
        for (int i = 0; i < nodes; i++) outgoing.add(new ArrayList<>());
        level = new int[nodes];
        nextPipe = new int[nodes];
    }

    void connect(int from, int to, int capacity) {
        Pipe forward = new Pipe(to, capacity);
        forward.reverse = new Pipe(from, 0);
        forward.reverse.reverse = forward;
        outgoing.get(from).add(forward);
        outgoing.get(to).add(forward.reverse);
    }

    private boolean assignLevels(int source, int sink) {
        Arrays.fill(level, -1);
        Arrays.fill(nextPipe, 0);
        level[source] = 0;
        Queue<Integer> queue = new ArrayDeque<>(List.of(source));
        while (!queue.isEmpty()) {
            int node = queue.poll();
            for (Pipe pipe : outgoing.get(node)) {
                if (pipe.spare == 0 || level[pipe.to] >= 0) continue;
                level[pipe.to] = level[node] + 1;
                queue.add(pipe.to);
            }
        }
        return level[sink] >= 0;
    }

    private int push(int node, int sink, int limit) {
        if (node == sink) return limit;
        for (List<Pipe> pipes = outgoing.get(node); nextPipe[node] < pipes.size(); nextPipe[node]++) {
            Pipe pipe = pipes.get(nextPipe[node]);
            if (pipe.spare == 0 || level[pipe.to] != level[node] + 1) continue;
            int sent = push(pipe.to, sink, Math.min(limit, pipe.spare));
            pipe.spare -= sent;
            pipe.reverse.spare += sent;
            if (sent > 0) return sent;
        }
        return 0;
    }

    static long capacities(int networks, int layers, int width) {
        Random random = new Random(3);
        long checksum = 0;
        for (int n = 0; n < networks; n++) {
            int source = layers * width, sink = source + 1;
            MaximumFlow network = new MaximumFlow(sink + 1);
            for (int node = 0; node < source; node++) {
                int nextLayer = (node / width + 1) * width;
                if (node < width) network.connect(source, node, 500);
                if (nextLayer == source) network.connect(node, sink, 500);
                for (int i = 0; i < 4 && nextLayer < source; i++) {
                    network.connect(node, nextLayer + random.nextInt(width), 1 + random.nextInt(100));
                }
            }
            while (network.assignLevels(source, sink)) {
                for (int sent; (sent = network.push(source, sink, Integer.MAX_VALUE)) > 0; ) checksum += sent;
            }
            checksum *= 31;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 6492210421742629L, () -> capacities(8, 20, 60));
    }
}
