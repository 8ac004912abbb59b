import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntSupplier;

/** A package-private method is overridden only from its own run-time package, or through a method that is. */
public class PackagePrivateOverriding {
    public static class Base implements IntSupplier {
        int id() { return 1; }

        public int getAsInt() { return id(); }

        public int hashCode() { return 0; }
    }

    /** Defined by another loader, so it is in another run-time package and overrides nothing. */
    public static class Foreign extends Base {
        int id() { return 2; }

        public int hashCode() { return id(); }
    }

    public static class ForeignChild extends Foreign { int id() { return 3; } }

    public static class Widening extends Base { public int id() { return 4; } }

    public static class ForeignThroughWidening extends Widening { public int id() { return 5; } }

    /** Back in the first package: overrides Base's method but not Foreign's. */
    public static class Homecoming extends Foreign { int id() { return 6; } }

    /** Defines the classes of one package, and asks its peer for the others. */
    static final class Loader extends ClassLoader {
        final boolean isForeign;
        Loader peer;

        Loader(boolean isForeign) { this.isForeign = isForeign; }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("PackagePrivateOverriding$")) return super.loadClass(name, resolve);
            if (name.contains("$Foreign") != isForeign) return peer.loadClass(name);
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Loader home = new Loader(false), foreign = new Loader(true);
        home.peer = foreign;
        foreign.peer = home;
        for (String name : new String[] {"Base", "Foreign", "ForeignChild", "Homecoming", "Widening",
                "ForeignThroughWidening"}) {
            Object receiver = home.loadClass("PackagePrivateOverriding$" + name).getConstructor().newInstance();
            var viaBase = (IntSupplier) receiver;
            Check.show(name, viaBase.getAsInt(), receiver.hashCode(),
                    Check.checksum(0, Check.HOT, i -> viaBase.getAsInt() * 10 + receiver.hashCode()));
        }
    }
}
