import java.lang.reflect.Method;

/** A generated accessor finds the reflected class without asking its loader again. */
public class AccessorLoading extends ClassLoader {
    public static class Target {
        public static int twice(int value) {
            return 2 * value;
        }
    }

    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.endsWith("Target")) throw new IllegalStateException("asked for " + name);
        return super.loadClass(name, resolve);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = AccessorLoading.class.getResourceAsStream("AccessorLoading$Target.class").readAllBytes();
        Method twice = new AccessorLoading().defineClass(null, bytes, 0, bytes.length).getMethod("twice", int.class);
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += (int) twice.invoke(null, i);
        Check.show("sum", sum);
    }
}
