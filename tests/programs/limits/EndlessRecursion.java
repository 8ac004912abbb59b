// flags: -Xss512k
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Recursion that passes through the VM ends in StackOverflowError, and leaves no lock held. */
public class EndlessRecursion {
    static final Object LOCK = new Object();
    static MethodHandle handle;
    static Runnable proxy;

    public static Object reflectively() throws Exception {
        try {
            return EndlessRecursion.class.getMethod("reflectively").invoke(null);
        } catch (java.lang.reflect.InvocationTargetException e) {
            // Unwrapping at each level keeps the chain of causes short.
            throw (Error) e.getCause();
        }
    }

    static void byHandle() throws Throwable {
        handle.invokeExact();
    }

    static synchronized int locking(int depth) {
        synchronized (LOCK) {
            synchronized (new Object()) {
                return locking(depth + 1) + 1;
            }
        }
    }

    /** Tries to lock with ever more room. An overflow may come before the lock is taken, but not halfway. */
    static void lockAtTheBottom(Lock lock) {
        try {
            lockAtTheBottom(lock);
        } catch (StackOverflowError e) {
            lock.lock();
        }
    }

    static int halfTakenLocks() throws InterruptedException {
        ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
        // Only readers after the first keep their count in a thread-local variable.
        Check.inThreads(2, thread -> shared.readLock().tryLock() ? 1 : 0);
        lockAtTheBottom(shared.readLock());
        return shared.getReadLockCount() - 2 - shared.getReadHoldCount();
    }

    static int walking(int depth) {
        if (depth % 500 == 0) new Throwable().getStackTrace();
        return walking(depth + 1) + 1;
    }

    /** Each class that it is asked for makes it ask the VM for another. */
    static class Asking extends ClassLoader {
        int count;

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return Class.forName("Missing".concat(Integer.toString(count++)), false, this);
        }
    }

    public static void main(String[] args) throws Throwable {
        MethodType type = MethodType.methodType(void.class);
        handle = MethodHandles.lookup().findStatic(EndlessRecursion.class, "byHandle", type);
        proxy = (Runnable) Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, arguments) -> {
            proxy.run();
            return null;
        });
        // What an overflow first needs must not be initialised with the stack full.
        Check.outcome(() -> Callable.class.getMethod("call").invoke((Callable<?>) () -> 1 / args.length));
        for (int round = 0; round < 3; round++) {
            Check.show("reflection", Check.outcome(EndlessRecursion::reflectively));
            Check.show("method handles", Check.thrownBy(EndlessRecursion::byHandle));
            Check.show("proxies", Check.thrownBy(proxy::run));
            Check.show("class loading", Check.outcome(() -> new Asking().loadClass("First")));
            Check.show("stack traces", Check.outcome(() -> walking(0)));
            Check.show("half-taken locks", halfTakenLocks());
            Check.show("locks", Check.outcome(() -> locking(0)), Thread.holdsLock(LOCK),
                    Thread.holdsLock(EndlessRecursion.class));
        }
    }
}
