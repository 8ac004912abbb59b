import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Keeps so many MiB of small objects, classes or threads alive through collections, and prints what that cost. */
public class Scale {
    /** 32 bytes. */
    record Node(Node left, Node right, long first, long second) {}

    static Node tree(int nodes) {
        return nodes == 0 ? null : new Node(tree(nodes / 2), tree((nodes - 1) / 2), nodes, 0);
    }

    static Thread waiter(CountDownLatch end) {
        Thread thread = new Thread(() -> {
            try {
                end.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[1]);
        CountDownLatch end = new CountDownLatch(1);
        List<Object> kept = new ArrayList<>();
        for (int i = 0; i < 2 * count; i++) {
            if (i >= count && args[0].equals("threads")) break;
            Object made = switch (args[0]) {
                case "heap" -> tree(1 << 15);
                case "classes" -> Load.plugin();
                default -> waiter(end);
            };
            // The second pass replaces what the first has made, which leaves as much garbage as is alive.
            if (i < count) kept.add(made);
            else kept.set(i - count, made);
        }
        System.gc();
        end.countDown();
        for (Object made : kept) if (made instanceof Thread thread) thread.join();
        double seconds = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
        System.out.printf("| %s | %d | %.2f | %d |%n", args[0], count, seconds, Load.mebibytes("VmHWM"));
    }
}
