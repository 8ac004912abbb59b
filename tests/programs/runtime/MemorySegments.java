// jdk: 25
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;

public class MemorySegments {
    public static void main(String[] args) throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocateFrom(JAVA_INT, 1, 2, 3, 4);
            System.out.println(Arrays.toString(segment.toArray(JAVA_INT.withOrder(ByteOrder.BIG_ENDIAN))));
            System.out.println(segment.get(JAVA_LONG_UNALIGNED, 3) + " " + segment.mismatch(MemorySegment.ofArray(new int[] {1, 2, 9})));
            System.out.println(JAVA_INT.varHandle().getAndAdd(segment, 4L, 5) + " " + segment.asByteBuffer().get(4));
            System.out.println(arena.allocateFrom("héllo").getString(0).length());
        }

        // Closing a shared arena must not free memory under a reader.
        for (int round = 0; round < 5; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(1 << 20).fill((byte) 1);
            CountDownLatch reading = new CountDownLatch(1);
            Thread reader = new Thread(() -> {
                try {
                    for (long i = 0; segment.get(JAVA_BYTE, i++ & 0xfffff) == 1; ) reading.countDown();
                } catch (IllegalStateException e) {
                    System.out.println(e.getMessage());
                }
            });
            reader.start();
            reading.await();
            arena.close();
            reader.join();
        }
    }
}
