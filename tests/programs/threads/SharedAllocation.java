// flags: -Xmx32m
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Threads allocate, and swap young objects through an old array, while collections come and threads start and end. */
public class SharedAllocation {
    record Parcel(int number, int[] contents, Parcel inner) {
        static Parcel of(int number, int depth) {
            int[] contents = new int[1 + number % 300];
            contents[contents.length - 1] = number;
            return new Parcel(number, contents, depth == 0 ? null : of(number + 1, depth - 1));
        }

        long weigh() {
            return contents[contents.length - 1] == number ? number + (inner == null ? 0 : inner.weigh()) : -1L << 40;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        AtomicReferenceArray<Parcel> shelf = new AtomicReferenceArray<>(1024);
        long[] weights = new long[4];
        System.gc();
        for (int wave = 0; wave < 5; wave++) {
            Check.inThreads(weights.length, thread -> {
                for (int i = 0; i < 2000; i++) {
                    Parcel taken = shelf.getAndSet(i * 7 % shelf.length(), Parcel.of(i + thread, 2));
                    if (taken != null) weights[thread] += taken.weigh();
                }
                return 0;
            });
        }
        long total = 0;
        for (long weight : weights) total += weight;
        for (int i = 0; i < shelf.length(); i++) total += shelf.get(i).weigh();
        Check.show("every parcel weighed once", total);
    }
}
