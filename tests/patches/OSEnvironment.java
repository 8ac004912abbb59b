package jdk.internal.misc;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.BitSet;
import jdk.internal.access.SharedSecrets;

/**
 * Takes the place of a class that the JDK calls before it has modules. It starts a thread that, as the finaliser thread
 * may, has access checked while the VM moves the early classes into `java.base`. An error shows on stderr.
 */
public class OSEnvironment extends Thread {
    static final int HIDDEN_AND_STRONG = 2 | 4;

    static class Padding {}

    static class Checked extends BitSet {}

    final byte[] checked = read("Checked");

    public static void initialize() {
        // These classes make the move take long, and `BitSet` is moved after them.
        byte[] padding = read("Padding");
        for (int i = 0; i < 20_000; i++) define("Padding", padding);
        new BitSet();
        new OSEnvironment().start();
    }

    @Override
    public void run() {
        while (VM.initLevel() < 2) define("Checked", checked);
    }

    static void define(String name, byte[] bytes) {
        String fullName = "jdk.internal.misc.OSEnvironment$".concat(name);
        SharedSecrets.getJavaLangAccess()
                .defineClass(null, OSEnvironment.class, fullName, bytes, null, false, HIDDEN_AND_STRONG, null);
    }

    static byte[] read(String name) {
        try (var file = new FileInputStream("patched/jdk/internal/misc/OSEnvironment$".concat(name).concat(".class"))) {
            return file.readAllBytes();
        } catch (IOException error) {
            throw new AssertionError(error);
        }
    }
}
