import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Long chains of superclasses and superinterfaces work, and an endless one ends in an error. */
public class DeepHierarchies {
    static final int DEPTH = 400;

    /** Makes "C7" extend "C6" and "I7" extend "I6", down to 0. "E7" extends "E8", and so on for ever. */
    static class Chains extends ClassLoader {
        @Override protected Class<?> findClass(String name) {
            String kind = name.substring(0, 1);
            int number = Integer.parseInt(name.substring(1));
            String parent = kind.concat(Integer.toString(kind.equals("E") ? number + 1 : number - 1));
            boolean isInterface = kind.equals("I"), isRoot = parent.endsWith("-1");
            String superclass = isInterface || isRoot ? "java/lang/Object" : parent;
            String implemented = isInterface ? (isRoot ? "java/lang/Cloneable" : parent) : isRoot ? "I" + DEPTH : null;
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (DataOutputStream out = new DataOutputStream(bytes)) {
                out.writeLong(0xCAFEBABE_0000_0034L);
                out.writeShort(7);
                int index = 1;
                for (String text : new String[] {name, superclass, implemented == null ? name : implemented}) {
                    out.write(1);
                    out.writeUTF(text);
                    out.write(new byte[] {7, 0, (byte) index});
                    index += 2;
                }
                for (int word : new int[] {isInterface ? 0x601 : 0x21, 2, 4}) out.writeShort(word);
                out.write(implemented == null ? new byte[2] : new byte[] {0, 1, 0, 6});
                out.write(new byte[6]);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return defineClass(name, bytes.toByteArray(), 0, bytes.size());
        }
    }

    public static void main(String[] args) throws Exception {
        Chains chains = new Chains();
        Class<?>[] classes = new Class<?>[DEPTH + 1], interfaces = new Class<?>[DEPTH + 1];
        for (int i = 0; i <= DEPTH; i++) interfaces[i] = Class.forName("I" + i, true, chains);
        for (int i = 0; i <= DEPTH; i++) classes[i] = Class.forName("C" + i, true, chains);
        Check.hot("classes", i -> classes[i % DEPTH].isAssignableFrom(classes[i * 7 % DEPTH]) ? 1 : 0);
        Check.hot("interfaces", i -> interfaces[i % DEPTH].isAssignableFrom(interfaces[i * 7 % DEPTH]) ? 1 : 0);
        Check.show("across both chains", Cloneable.class.isAssignableFrom(classes[DEPTH]));
        Check.show("endless", Check.outcome(() -> chains.loadClass("E0")));
    }
}
