/** Default, private, static and re-abstracted interface methods, at call sites that see ever more receivers. */
public class DefaultMethods {
    interface Top {
        default int id() { return secret() + 1; }

        private int secret() { return 10; }

        static int twice(Top top) { return 2 * top.id(); }
    }

    interface Left extends Top { default int id() { return Top.super.id() + 100; } }

    interface Right extends Top {}

    interface Again extends Top { int id(); }

    interface Unrelated { int id(); }

    static class Plain implements Top { public int secret() { return -1; } }

    static class Diamond implements Right, Left {}

    static class Inherits extends Plain implements Left {}

    static class Lender { public int id() { return 5; } }

    static class ClassWins extends Lender implements Left, Unrelated {}

    abstract static class Miranda implements Again { int viaClass() { return id() + 1000; } }

    static class Concrete extends Miranda { public int id() { return 6; } }

    static class CallsSuper extends Diamond implements Unrelated { public int id() { return super.id() * 3; } }

    interface Source<T> { T get(); }

    static class Numbers implements Source<Number> { public Number get() { return 1; } }

    static class Longs extends Numbers { public Long get() { return 2L; } }

    public static void main(String[] args) {
        Top[] tops = {new Plain(), new Diamond(), new Inherits(), new ClassWins(), new Concrete(), new CallsSuper(),
                (Again) () -> 7, null};
        for (int kinds : new int[] {1, 2, 3, 7, 8}) {
            Check.show("receivers", kinds,
                    Check.checksum(0, kinds < 8 ? Check.HOT : 80, i -> Top.twice(tops[i % kinds])));
        }
        Unrelated[] unrelated = {new ClassWins(), new CallsSuper(), () -> 8};
        Check.hot("second interface", i -> unrelated[i % 3].id());
        Check.hot("through an abstract class", i -> ((Miranda) tops[i < Check.HOT ? 4 : i & 7]).viaClass());
        Source<?>[] sources = {new Numbers(), new Longs()};
        Check.hot("bridges", i -> sources[i < Check.HOT ? 0 : i & 1].get().hashCode());
        Check.hot("Object's methods", i -> tops[i % 7].equals(tops[i % 3]) ? 1 : 0);
    }
}
