import java.nio.charset.StandardCharsets;
import java.util.Set;

/** The words of errors about abstract methods, receivers, broken nests, sealed classes and loader constraints. */
public class LinkageMessages {
    public static class Base { public void work() {} }
    public static class OldMiddle extends Base {}
    public abstract static class NewMiddle extends Base { @Override public abstract void work(); }
    public static class Leaf extends OldMiddle {}
    public static class Reabstracted { public Reabstracted() { ((Base) new Leaf()).work(); } }

    public interface OldTask { default void run() {} }
    public interface NewTask { void run(); }
    public static class Bare implements OldTask {}
    public static class Unimplemented { public Unimplemented() { ((OldTask) new Bare()).run(); } }

    public static class Secretive { private static int secret; }
    public static class Prying { public Prying() { Secretive.secret++; } }

    public interface Upper { default void greet() {} }
    public interface Misdirected extends Upper { default void greetWith(Object receiver) { Upper.super.greet(); } }
    public static class Stranger implements Upper {}
    public static class Greeter implements Misdirected {
        public Greeter() {
            for (int i = 0; i <= 20_000; i++) greetWith(i < 20_000 ? this : new Stranger());
        }
    }

    public static class OldSeal {}
    public static sealed class NewSeal permits Permitted {}
    public static final class Permitted extends NewSeal {}
    public static class Intruder extends OldSeal {}

    public static class Shared {}
    public interface Source { default Shared get() { return null; } }
    public static class Inheriting implements Source {}
    public static class Overriding extends Inheriting { @Override public Shared get() { return null; } }
    public interface Wanting { Shared get(); }
    public interface Giving extends Wanting { @Override default Shared get() { return null; } }
    public static class Given implements Giving {}

    /** Defines the chosen classes itself, with every Old class replaced by its New one, and refuses those it hides. */
    static class Relinker extends ClassLoader {
        static final String ALOAD_0 = "\u002a", ALOAD_1 = "\u002b", INVOKESPECIAL = "\u00b7";
        final Set<String> own;
        final String hidden;

        Relinker(String own, String hidden) {
            this.own = Set.of(own.split(" "));
            this.hidden = hidden;
        }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals(hidden)) throw new ClassNotFoundException(name);
            if (!own.contains(name.substring(name.indexOf('$') + 1))) return super.loadClass(name, resolve);
            if (findLoadedClass(name) != null) return findLoadedClass(name);
            try (var in = LinkageMessages.class.getResourceAsStream(name + ".class")) {
                String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).replace("$Old", "$New");
                // The verifier lets any object be the receiver of an interface's invokespecial.
                if (name.endsWith("Misdirected")) text = text.replace(ALOAD_0 + INVOKESPECIAL, ALOAD_1 + INVOKESPECIAL);
                return defineClass(name, text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    /** Makes an instance of the first of the classes. */
    static void attempt(String classes, String hidden) throws Exception {
        String name = classes.split(" ")[0];
        Relinker loader = new Relinker(classes, hidden);
        loader.loadClass(Shared.class.getName());
        try {
            Check.show(name, loader.loadClass("LinkageMessages$" + name).getConstructor().newInstance().getClass());
        } catch (LinkageError | java.lang.reflect.InvocationTargetException e) {
            Check.show(name, (e instanceof LinkageError ? e : e.getCause()).toString().replaceAll("@\\w+", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        attempt("Reabstracted Leaf NewMiddle", "");
        attempt("Unimplemented Bare NewTask", "");
        attempt("Greeter Misdirected", "");
        attempt("Intruder NewSeal", "");
        attempt("Prying Secretive", "");
        attempt("Prying Secretive", "LinkageMessages");
        attempt("Overriding Shared", "");
        attempt("Given Giving Shared", "");
    }
}
