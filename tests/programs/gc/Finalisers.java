// Checks that an object is finalised only if the constructor of Object ran for it, or it is a clone.
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

public class Finalisers {
    static final Set<String> finalised = ConcurrentHashMap.newKeySet();

    static class Base {
        Base(int checked) {}
    }

    static class Watched extends Base implements Cloneable {
        String name;

        Watched(String name) {
            super(name.length());
            this.name = name;
        }

        Watched copy() throws CloneNotSupportedException {
            return (Watched) clone();
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            finalised.add(String.valueOf(name));
        }
    }

    static void makeGarbage() throws CloneNotSupportedException {
        for (int i = 0; i < 20_000; i++) new Base(i);
        try {
            new Watched(null);
        } catch (NullPointerException e) {
            System.out.println("refused before the constructor of Object");
        }
        new Watched("original").copy().name = "clone";
    }

    public static void main(String[] args) throws Exception {
        makeGarbage();
        for (int round = 0; round < 200 && (round < 3 || finalised.size() < 2); round++) {
            System.gc();
            Thread.sleep(10);
        }
        System.out.println(new TreeSet<>(finalised));
    }
}
