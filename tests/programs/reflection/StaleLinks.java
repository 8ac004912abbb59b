import java.io.PrintWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Classes that were compiled against an older library, and loaders that disagree. */
public class StaleLinks {
    static void compile(String... sources) throws Exception {
        var arguments = new ArrayList<>(List.of("-d", "out", "-cp", "out"));
        for (String source : sources) {
            String name = source.replaceAll(".*?(class|interface) (\\w+).*", "$2.java");
            arguments.add(Files.writeString(Path.of(name), source).toString());
        }
        var out = new PrintWriter(System.out, true);
        ToolProvider.findFirst("javac").get().run(out, out, arguments.toArray(String[]::new));
    }

    static class Splitting extends URLClassLoader {
        Splitting(String name, URL[] path, ClassLoader parent) {
            super(name, path, parent);
        }

        void defineOwn(String name) throws Exception {
            findClass(name);
        }
    }

    static void run(ClassLoader loader, String name) throws Exception {
        try {
            System.out.println(loader.loadClass(name).getConstructor().newInstance());
        } catch (LinkageError e) {
            report(e);
        } catch (java.lang.reflect.InvocationTargetException e) {
            report(e.getCause());
        }
    }

    static void report(Throwable error) {
        System.out.println(error.toString().replaceAll("@\\p{XDigit}+", "@"));
    }

    public static void main(String[] args) throws Exception {
        compile(
                "package p; public class Top { String m() { return \"top\"; } }",
                "package p; public class Middle extends Top { String m() { return \"middle\"; } public String toString() { return m() + ((Top) this).m(); } }",
                "package q; public class Bottom extends p.Middle { public String m() { return \"bottom\"; } }",
                "public class Shared {}",
                "public interface Maker { Shared make(); }",
                "public class Base { public static Shared field; public Shared make() { return null; } }",
                "public class Implementor implements Maker { public Shared make() { return null; } }",
                "public class Extender extends Base { public Shared make() { return null; } }",
                "public class Caller { { new Base().make(); } }",
                "public class Reader { Object read = Base.field; }");
        compile("package p; public class Top { public String m() { return \"top\"; } }");

        URL[] path = {Path.of("out").toUri().toURL()};
        var parent = new URLClassLoader("parent", path, null);
        run(parent, "q.Bottom");
        parent.loadClass("Shared");
        var child = new Splitting("child", path, parent);
        child.defineOwn("Shared");
        for (String name : List.of("Implementor", "Extender", "Caller", "Reader")) {
            child.defineOwn(name);
            run(child, name);
        }
        try {
            child.defineOwn("Shared");
        } catch (LinkageError e) {
            report(e);
        }
    }
}
