import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Litmus tests: two threads race over many fresh cells, and no cell may end in a state that the model forbids. */
public class MemoryModel {
    static final int CELLS = 512, ROUNDS = 60;
    static final VarHandle X, Y;

    static {
        try {
            X = MethodHandles.lookup().findVarHandle(Cell.class, "x", int.class);
            Y = MethodHandles.lookup().findVarHandle(Cell.class, "y", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Cell {
        int x, y, first, second;
        volatile int a, b;
        volatile long wide;
        byte left, right;
        Frozen frozen;
    }

    static class Frozen {
        final int[] values = {1};
    }

    static void race(String name, Consumer<Cell> one, Consumer<Cell> other, Predicate<Cell> isForbidden) throws Exception {
        Cell[][] rounds = new Cell[ROUNDS][CELLS];
        for (Cell[] cells : rounds) java.util.Arrays.setAll(cells, i -> new Cell());
        AtomicInteger arrivals = new AtomicInteger();
        Check.inThreads(2, thread -> {
            for (int round = 0; round < ROUNDS; round++) {
                arrivals.incrementAndGet();
                // Spinning keeps the two in step, and yielding keeps a busy machine moving.
                for (int spins = 0; arrivals.get() < 2 * (round + 1); spins++) {
                    if (spins > 1000) java.util.concurrent.locks.LockSupport.parkNanos(1);
                }
                for (Cell cell : rounds[round]) (thread == 0 ? one : other).accept(cell);
            }
            return 0;
        });
        int forbidden = 0;
        for (Cell[] cells : rounds) for (Cell cell : cells) forbidden += isForbidden.test(cell) ? 1 : 0;
        Check.show(name, "forbidden outcomes", forbidden);
    }

    public static void main(String[] args) throws Exception {
        Predicate<Cell> sawNeither = c -> c.first == 0 && c.second == 0, sawFlagAlone = c -> c.first > c.second;
        race("store buffering, volatile", c -> { c.a = 1; c.first = c.b; }, c -> { c.b = 1; c.second = c.a; }, sawNeither);
        race("store buffering, handles",
                c -> { X.setVolatile(c, 1); c.first = (int) Y.getVolatile(c); },
                c -> { Y.getAndSet(c, 1); c.second = (int) X.getVolatile(c); }, sawNeither);
        race("store buffering, fences",
                c -> { c.x = 1; VarHandle.fullFence(); c.first = c.y; },
                c -> { c.y = 1; VarHandle.fullFence(); c.second = c.x; }, sawNeither);
        // The first read of x tempts the compiler to use its value again.
        race("message passing, volatile",
                c -> { c.x = 1; c.a = 1; }, c -> { c.y = c.x; c.first = c.a; c.second = c.x; }, sawFlagAlone);
        race("message passing, release and acquire",
                c -> { c.x = 1; Y.setRelease(c, 1); },
                c -> { c.left = (byte) c.x; c.first = (int) Y.getAcquire(c); c.second = c.x; }, sawFlagAlone);
        race("message passing, locks",
                c -> { c.x = 1; synchronized (c) { c.y = 1; } },
                c -> { c.left = (byte) c.x; synchronized (c) { c.first = c.y; } c.second = c.x; }, sawFlagAlone);
        race("load buffering", c -> { c.first = c.a; c.b = 1; }, c -> { c.second = c.b; c.a = 1; },
                c -> c.first + c.second == 2);
        race("coherence", c -> X.setOpaque(c, 1),
                c -> { c.first = (int) X.getOpaque(c); c.second = (int) X.getOpaque(c); }, sawFlagAlone);
        race("final fields", c -> c.frozen = new Frozen(),
                c -> { Frozen seen = c.frozen; c.first = seen == null ? 1 : seen.values[0]; }, c -> c.first != 1);
        race("whole longs", c -> c.wide = -1, c -> c.first = Long.bitCount(c.wide), c -> c.first % 64 != 0);
        race("neighbouring bytes", c -> c.left++, c -> c.right++, c -> c.left + c.right != 2);
        race("atomic updates", c -> X.getAndAdd(c, 1), c -> X.getAndAdd(c, 1), c -> c.x != 2);
        Consumer<Cell> counting = c -> { synchronized (c) { c.x++; } };
        race("locking against hashing", counting, counting.andThen(c -> c.first = c.hashCode()),
                c -> c.x != 2 || c.first != c.hashCode());
    }
}
