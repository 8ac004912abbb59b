import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/**
 * Compiles the tests of jobs.txt in one warm process. A job is a paragraph: a folder, the options for javac, and a line
 * for each compilation. The classes go into that folder, with a javac.txt that is empty on success.
 */
public class CompileAll {
    private static final ToolProvider JAVAC = ToolProvider.findFirst("javac").orElseThrow();

    /** The parts of the shared library that most tests use; javac finds the rest as it is needed. */
    private static final String LIBRARY = "Asserts Utils Platform RandomFactory process/ProcessTools util/FileUtils";

    public static void main(String[] arguments) throws Exception {
        if (!Files.exists(Path.of("library"))) {
            List<String> words = new ArrayList<>(List.of("-d", "library", "-nowarn", "-sourcepath", "test/lib"));
            for (String name : LIBRARY.split(" ")) words.add("test/lib/jdk/test/lib/" + name + ".java");
            if (JAVAC.run(System.out, System.err, words.toArray(String[]::new)) != 0) System.exit(1);
        }
        for (String job : Files.readString(Path.of("jobs.txt")).split("\n\n")) {
            List<String> lines = job.lines().toList();
            String classes = lines.get(0) + "/classes";
            StringWriter messages = new StringWriter();
            boolean compiled = true;
            for (String line : lines.subList(2, lines.size())) {
                compiled = compiled && compile(lines.get(1), line, classes, new PrintWriter(messages));
            }
            Files.writeString(Path.of(lines.get(0), "javac.txt"), compiled ? "" : "failed\n" + messages);
        }
    }

    private static boolean compile(String options, String line, String classes, PrintWriter messages) {
        List<String> words = new ArrayList<>(List.of("-d", classes, "-proc:none", "-encoding", "UTF-8"));
        words.add("-XDignore.symbol.file");
        words.addAll(List.of(options.split("\t")));
        for (String word : line.split("\t")) {
            if (!word.endsWith(".jasm") && !word.endsWith(".jcod")) words.add(word);
            else if (!assemble(word, classes, messages)) return false;
        }
        return !line.contains(".java") || JAVAC.run(messages, messages, words.toArray(String[]::new)) == 0;
    }

    /** By reflection, so that this class compiles without AsmTools. */
    private static boolean assemble(String file, String classes, PrintWriter messages) {
        String tool = file.endsWith(".jasm") ? "jasm" : "jcoder";
        try {
            Class<?> main = Class.forName("org.openjdk.asmtools." + tool + ".Main");
            Object assembler = main.getConstructor(PrintWriter.class, String.class).newInstance(messages, tool);
            Object words = new String[] {"-d", classes, file};
            return (Boolean) main.getMethod("compile", String[].class).invoke(assembler, words);
        } catch (ReflectiveOperationException failure) {
            failure.printStackTrace(messages);
            return false;
        }
    }
}
