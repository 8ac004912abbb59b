// flags: -Xmx32m
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Every kind of store that can put the only pointer to a young object into an old one. */
public class OldToYoung {
    static final int COUNT = 3000;
    static final AtomicReferenceFieldUpdater<Holder,
            Object> UPDATER = AtomicReferenceFieldUpdater.newUpdater(Holder.class, Object.class, "shared");

    static final class Holder implements Cloneable {
        Object plain;
        volatile Object shared;

        Holder copy() throws CloneNotSupportedException { return (Holder) clone(); }
    }

    interface Store { void put(int at, long[] young) throws Exception; }

    interface Load { Object get(int at); }

    static final Holder[] HOLDERS = new Holder[COUNT];
    /** Large enough to span many cards. */
    static final Object[] TABLE = new Object[COUNT * 40];
    static final long[][] TYPED = new long[COUNT][];
    static Object global;

    static void check(String name, int rounds, Store store, Load load) throws Exception {
        long sum = 0;
        for (int round = 0; round < rounds; round++) {
            for (int at = 0; at < COUNT; at++) store.put(at, new long[] {at * 31L + round});
            if (round > 0 && round < rounds - 1) continue;
            Check.churn(12);
            for (int at = 0; at < COUNT; at++) sum = sum * 3 + ((long[]) load.get(at))[0];
        }
        Check.show(name, sum);
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(HOLDERS, at -> new Holder());
        Field field = Holder.class.getDeclaredField("plain");
        System.gc();
        check("field", 7, (at, young) -> HOLDERS[at].plain = young, at -> HOLDERS[at].plain);
        check("volatile field", 7, (at, young) -> HOLDERS[at].shared = young, at -> HOLDERS[at].shared);
        check("static", 7, (at, young) -> global = young, at -> global);
        check("element", 7, (at, young) -> TABLE[at * 40 + 39] = young, at -> TABLE[at * 40 + 39]);
        check("arraycopy", 7, (at, young) -> System.arraycopy(new Object[] {null, young}, 0, TABLE, at * 40, 2),
                at -> TABLE[at * 40 + 1]);
        check("checked arraycopy", 2, (at, young) -> System.arraycopy(new Object[] {young}, 0, TYPED, at, 1),
                at -> TYPED[at]);
        check("fill", 2, (at, young) -> Arrays.fill(TABLE, at * 40, at * 40 + 3, young), at -> TABLE[at * 40 + 2]);
        check("compare and set", 2, (at, young) -> UPDATER.compareAndSet(HOLDERS[at], HOLDERS[at].shared, young),
                at -> HOLDERS[at].shared);
        check("get and set", 2, (at, young) -> UPDATER.getAndSet(HOLDERS[at], young), at -> HOLDERS[at].shared);
        check("reflected field", 1, (at, young) -> field.set(HOLDERS[at], young), at -> HOLDERS[at].plain);
        check("reflected element", 1, (at, young) -> Array.set(TABLE, at * 40, young), at -> TABLE[at * 40]);
        check("clone", 2, (at, young) -> { HOLDERS[at].plain = young; HOLDERS[at] = HOLDERS[at].copy(); },
                at -> HOLDERS[at].plain);
    }
}
