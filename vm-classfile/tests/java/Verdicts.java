import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;

/** Defines and links, but never initialises, each length-prefixed class in a file, and prints a line for each. */
public class Verdicts extends ClassLoader {
    public static void main(String[] args) throws Exception {
        StringBuilder report = new StringBuilder();
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])))) {
            while (in.available() > 0) {
                report.append(new Verdicts().judge(in.readNBytes(in.readInt())).replaceAll("[^ -~]", " ")).append('\n');
            }
        }
        System.out.print(report);
    }

    private String judge(byte[] bytes) {
        try {
            // Reflection links a class before it lists anything.
            defineClass(null, bytes, 0, bytes.length).getFields();
            return "Accepted ";
        } catch (LinkageError | SecurityException e) {
            return e.getClass().getSimpleName() + " " + e.getMessage();
        }
    }
}
