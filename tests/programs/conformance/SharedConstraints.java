import java.util.ArrayList;
import java.util.List;

/** Loaders that are bound to agree on a class through a chain of others, also after some of those are unloaded. */
public class SharedConstraints {
    public static class Token {}
    public static class Hub { public static void accept(Token token) {} }
    public static class Spoke { public Spoke() { Hub.accept(null); } }

    /** Defines the classes whose names end in one of its own, and leaves the rest to its parent. */
    static class Partial extends ClassLoader {
        final List<String> own;

        Partial(ClassLoader parent, String... own) {
            super(parent);
            this.own = List.of(own);
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (own.stream().noneMatch(name::endsWith)) return super.loadClass(name, resolve);
            if (findLoadedClass(name) != null) return findLoadedClass(name);
            try (var in = SharedConstraints.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static ClassLoader spoke(ClassLoader hub) throws Exception {
        ClassLoader spoke = new Partial(hub, "Spoke", "Token");
        spoke.loadClass("SharedConstraints$Spoke").getConstructor().newInstance();
        return spoke;
    }

    static String token(ClassLoader loader) throws Exception {
        try {
            return Class.forName("SharedConstraints$Token", false, loader).getName();
        } catch (LinkageError e) {
            return e.getClass().getName();
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader application = SharedConstraints.class.getClassLoader();
        ClassLoader hub = new Partial(application, "Hub", "Token"), otherHub = new Partial(application, "Hub", "Token");
        List<ClassLoader> spokes = new ArrayList<>();
        for (int i = 0; i < 20; i++) spokes.add(spoke(i % 2 == 0 ? hub : otherHub));
        spokes.subList(0, 16).clear();
        System.gc();
        for (ClassLoader spoke : spokes) Check.show("spoke", token(spoke));
        Check.show("hubs", token(hub), token(otherHub));
        Check.show("a later spoke", token(spoke(hub)));
    }
}
