import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;

/** Loads every class of a module of the JDK, and initialises those that cannot reach for the network. */
public class LoadModule {
    public static void main(String[] args) throws Exception {
        ClassLoader loader = ModuleLayer.boot().findLoader(args[0]);
        try (ModuleReader reader = ModuleFinder.ofSystem().find(args[0]).orElseThrow().open()) {
            for (String file : reader.list().filter(name -> name.endsWith(".class")).toList()) {
                String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
                try {
                    Class.forName(name, !name.contains(".net.") && !name.contains(".security."), loader);
                } catch (Error | ClassNotFoundException e) {
                    // Some classes refuse to start outside their usual setting. They are loaded all the same.
                }
            }
        }
        System.exit(0);
    }
}
