// Runs the programs that its arguments name, each in a class loader of its own, and prints a line after each.
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

public class Batch extends ClassLoader {
    Batch() { super(null); }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream file = new FileInputStream(System.getProperty("java.class.path") + "/" + name + ".class")) {
            byte[] bytes = file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    public static void main(String[] programs) throws ReflectiveOperationException {
        for (String program : programs) {
            new Batch().loadClass(program).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            System.out.println("-- end");
        }
    }
}
