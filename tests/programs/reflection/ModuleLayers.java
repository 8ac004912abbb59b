import java.io.PrintWriter;
import java.lang.module.ModuleFinder;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.spi.ToolProvider;

/** The VM enforces what modules read and export, follows changes to both, and lets go of a dead layer. */
public class ModuleLayers {
    static void write(String file, String text) throws Exception {
        Files.createDirectories(Path.of(file).getParent());
        Files.writeString(Path.of(file), text);
    }

    static void attempt(ClassLoader loader, String name) throws Exception {
        try {
            System.out.println(((Supplier<?>) loader.loadClass(name).getConstructor().newInstance()).get());
        } catch (IllegalAccessError | ClassCastException e) {
            System.out.println(e.toString().replaceAll("@[0-9a-fx]{5,}", "") + " at " + e.getStackTrace()[0]);
        }
    }

    static WeakReference<Object> useLayer(boolean reads, boolean exports) throws Exception {
        var configuration = ModuleLayer.boot().configuration().resolve(ModuleFinder.of(Path.of("out")), ModuleFinder.of(), Set.of("user", "owner"));
        var controller = ModuleLayer.defineModulesWithOneLoader(configuration, List.of(ModuleLayer.boot()), null);
        Module user = controller.layer().findModule("user").get(), owner = controller.layer().findModule("owner").get();
        if (reads) controller.addReads(user, owner);
        if (exports) controller.addExports(owner, "secret", user);
        attempt(user.getClassLoader(), "use.Peek");
        attempt(user.getClassLoader(), "use.Cast");
        return new WeakReference<>(user.getClassLoader());
    }

    public static void main(String[] args) throws Exception {
        write("src/owner/module-info.java", "module owner {}");
        write("src/owner/secret/Secret.java", "package secret; public class Secret { public static String tell() { return \"told\"; } }");
        write("src/user/module-info.java", "module user { exports use; }");
        String supplier = "package use; public class %s implements java.util.function.Supplier<Object> { public Object get() { return %s; } }";
        write("src/user/use/Peek.java", supplier.formatted("Peek", "secret.Secret.tell()"));
        write("src/user/use/Cast.java", supplier.formatted("Cast", "(String) (Object) this"));
        var out = new PrintWriter(System.out, true);
        ToolProvider.findFirst("javac").get().run(out, out, "-d", "out", "--module-source-path", "src", "-m", "user,owner",
                "--module-version", "1.5", "--add-reads", "user=owner", "--add-exports", "owner/secret=user");
        var layers = List.of(useLayer(false, false), useLayer(false, true), useLayer(true, false), useLayer(true, true));
        for (int i = 0; i < 20 && layers.stream().anyMatch(layer -> layer.get() != null); i++) System.gc();
        System.out.println("unloaded " + layers.stream().allMatch(layer -> layer.get() == null));
        useLayer(true, true);
    }
}
