import java.util.ArrayDeque;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads share out work: a queue under wait and notify, a barrier between rounds, and a concurrent tally. */
public class WorkCrew {
    private final ArrayDeque<int[]> jobs = new ArrayDeque<>();
    private final ConcurrentHashMap<Integer, AtomicInteger> tally = new ConcurrentHashMap<>();

    synchronized void give(int[] job) {
        jobs.add(job);
        notifyAll();
    }

    synchronized int[] take() throws InterruptedException {
        while (jobs.isEmpty()) wait();
        return jobs.poll();
    }

    void work(int number, CyclicBarrier barrier) throws Exception {
        for (int round = 0; round < 40; round++) {
            for (int i = 0; i < 50; i++) give(new java.util.SplittableRandom(number + i * round).ints(200).toArray());
            for (int i = 0; i < 50; i++) {
                int[] job = take();
                java.util.Arrays.sort(job);
                tally.computeIfAbsent(job[100] >> 24, key -> new AtomicInteger()).incrementAndGet();
            }
            barrier.await();
        }
    }

    static long run() throws Exception {
        WorkCrew crew = new WorkCrew();
        CyclicBarrier barrier = new CyclicBarrier(2);
        java.util.concurrent.FutureTask<Object> other = new java.util.concurrent.FutureTask<>(() -> {
            crew.work(1, barrier);
            return null;
        });
        new Thread(other).start();
        crew.work(0, barrier);
        other.get();
        return crew.tally.entrySet().stream().mapToLong(entry -> entry.getKey() * 31L * entry.getValue().get()).sum();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 55676L, WorkCrew::run);
    }
}
