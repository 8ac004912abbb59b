/** Locks in compiled frames: deep re-entry, hashing and waiting while held, collections, and exits by exception. */
public class LocksInHotCode {
    int count;

    synchronized int reenter(int depth) { return depth == 0 ? ++count : reenter(depth - 1); }

    synchronized int fail(int divisor) { return count++ / divisor; }

    static int held(Object lock) { return Thread.holdsLock(lock) ? 1 : 0; }

    static long disturbed(int i) throws InterruptedException {
        LocksInHotCode outer = new LocksInHotCode(), inner = new LocksInHotCode();
        int hash = 0, state;
        synchronized (outer) {
            synchronized (inner) {
                outer.reenter(1);
                switch (i - Check.HOT) {
                    case 1 -> hash = outer.hashCode();
                    case 2 -> outer.wait(1);
                    case 3 -> System.gc();
                    case 4 -> inner.notifyAll();
                    case 5 -> { outer.wait(1); hash = outer.hashCode(); System.gc(); }
                    default -> {}
                }
            }
            state = held(outer) * 2 + held(inner);
        }
        return state * 4 + held(outer) * 2 + (hash == 0 || hash == outer.hashCode() ? 1 : 0);
    }

    static long thrown(LocksInHotCode lock, int divisor) {
        try {
            synchronized (lock) {
                return lock.fail(divisor);
            }
        } catch (ArithmeticException e) {
            return -1 - held(lock);
        }
    }

    static long reassigned(Object lock, Object other) {
        Object original = lock;
        synchronized (lock) {
            lock = other;
        }
        return held(original) + held(lock);
    }

    public static void main(String[] args) {
        LocksInHotCode shared = new LocksInHotCode();
        Check.hot("re-entry", i -> shared.reenter(i < Check.HOT ? i & 3 : i % 50 * 9) * 2 + held(shared));
        Check.hot("disturbed", LocksInHotCode::disturbed);
        Check.hot("thrown", i -> thrown(shared, i < Check.HOT ? 1 : i & 1));
        Check.hot("reassigned or null", i -> reassigned(i > Check.HOT + 100 ? null : shared, "other"));
        Check.show("not the owner", Check.thrownBy(shared::notify), Check.thrownBy(() -> shared.wait(1)));
    }
}
