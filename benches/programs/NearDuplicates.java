import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Finds near-duplicate documents on three threads, with MinHash signatures and a shared table of buckets. */
public class NearDuplicates {
    static final int THREADS = 3;
    static final int HASHES = 32;
    static final int BAND = 4;

    static long mix(long value) {
        value = (value ^ value >>> 31) * 0x9E3779B97F4A7C15L;
        return value ^ value >>> 29;
    }

    static int[] document(int id) {
        int[] words = new Random(id / 4).ints(120, 0, 5000).toArray();
        Random edits = new Random(mix(id));
        for (int i = edits.nextInt(12); i > 0; i--) words[edits.nextInt(words.length)] = edits.nextInt(5000);
        return words;
    }

    static long[] signature(int[] words) {
        long[] smallest = new long[HASHES];
        Arrays.fill(smallest, Long.MAX_VALUE);
        for (int i = 0; i + 2 < words.length; i++) {
            long shingle = mix((words[i] * 5003L + words[i + 1]) * 5003 + words[i + 2]);
            for (int h = 0; h < HASHES; h++) smallest[h] = Math.min(smallest[h], mix(shingle + h * 7919L));
        }
        return smallest;
    }

    static long agreement(Set<Integer> bucket, long[][] signatures) {
        long total = 0;
        for (int first : bucket) {
            for (int second : bucket) {
                if (first >= second) continue;
                for (int h = 0; h < HASHES; h++) if (signatures[first][h] == signatures[second][h]) total += first + h;
            }
        }
        return total;
    }

    static long detect(int documents) throws Exception {
        long[][] signatures = new long[documents][];
        Map<Long, Set<Integer>> buckets = new ConcurrentHashMap<>();
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        try {
            List<Future<?>> batches = new ArrayList<>();
            for (int start = 0; start < documents; start += 100) {
                int from = start, to = Math.min(documents, start + 100);
                batches.add(pool.submit(() -> {
                    for (int id = from; id < to; id++) {
                        signatures[id] = signature(document(id));
                        for (int band = 0; band < HASHES; band += BAND) {
                            long key = band;
                            for (int h = band; h < band + BAND; h++) key = mix(key + signatures[id][h]);
                            buckets.computeIfAbsent(key, unused -> ConcurrentHashMap.newKeySet()).add(id);
                        }
                    }
                }));
            }
            for (Future<?> batch : batches) batch.get();
        } finally {
            pool.shutdown();
        }
        long checksum = buckets.size();
        for (Set<Integer> bucket : buckets.values()) checksum += agreement(bucket, signatures);
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 117116551L, () -> detect(2000));
    }
}
