import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Passes jobs through three stages on a thread pool: blocking queues, locks and parking. */
public class WorkerPipeline {
    record Job(int id, long digest) {}

    static long stir(long value) {
        for (int round = 0; round < 20; round++) value = (value ^ value >>> 29) * 0xBF58476D1CE4E5B9L + round;
        return value;
    }

    static long process(int count) throws Exception {
        BlockingQueue<Job> created = new ArrayBlockingQueue<>(1024), digested = new ArrayBlockingQueue<>(1024);
        ExecutorService pool = Executors.newFixedThreadPool(3);
        try {
            pool.submit(() -> {
                for (int id = 0; id < count; id++) created.put(new Job(id, id));
                return null;
            });
            pool.submit(() -> {
                for (int i = 0; i < count; i++) {
                    Job job = created.take();
                    digested.put(new Job(job.id(), stir(job.digest())));
                }
                return null;
            });
            Future<Long> checksum = pool.submit(() -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum = sum * 31 + digested.take().digest();
                return sum;
            });
            return checksum.get();
        } finally {
            pool.shutdownNow();
        }
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 8467847222528200060L, () -> process(120_000));
    }
}
