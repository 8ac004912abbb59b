import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** What Class says of every kind of class. */
public class ClassShapes {
    sealed interface Shape permits Circle, Kind {}
    private record Circle(double radius, List<String> tags) implements Shape {}
    protected enum Kind implements Shape { PLAIN, SPECIAL {} }
    @interface Note { int[] value() default {1, 2}; }
    abstract class Inner<T extends Comparable<T>> implements Supplier<T> {}

    static final Object IN_INITIALIZER = new Object() {};

    static String sorted(Object[] items) {
        return items == null ? "none" : Arrays.stream(items).map(String::valueOf).sorted().toList().toString();
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Class<?>[] classes = {
            ClassShapes.class, Shape.class, Circle.class, Kind.class, Kind.SPECIAL.getClass(), Note.class, Inner.class,
            Local.class, IN_INITIALIZER.getClass(), Circle[][].class, Kind[].class, int[].class, int.class, void.class,
        };
        for (Class<?> type : classes) {
            System.out.println(type.toGenericString() + " '" + type.getSimpleName() + "' " + type.getCanonicalName());
            System.out.println("  " + type.getModifiers() + " " + Modifier.toString(type.getModifiers()) + " " + type.getModule().getName());
            System.out.println("  " + type.getGenericSuperclass() + " " + sorted(type.getGenericInterfaces()));
            System.out.println("  " + type.getDeclaringClass() + " " + type.getEnclosingClass() + " " + type.getEnclosingMethod());
            System.out.println("  " + type.getNestHost() + " " + type.getNestMembers().length + " " + sorted(type.getDeclaredClasses()));
            System.out.println("  " + sorted(type.getPermittedSubclasses()) + " " + sorted(type.getRecordComponents()));
            System.out.println("  " + sorted(type.getDeclaredFields()) + " " + sorted(type.getDeclaredConstructors()));
            System.out.println("  " + type.isRecord() + " " + type.isEnum() + " " + type.isAnonymousClass() + " " + type.getSigners());
        }
        System.out.println(Arrays.toString((int[]) Note.class.getMethod("value").getDefaultValue()));
        System.out.println(Circle.class.getRecordComponents()[1].getAccessor().toGenericString());
        System.out.println(Arrays.toString(Circle.class.getDeclaredConstructors()[0].getParameters()));
        java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        System.out.println(String.class.getPackage() + " " + Arrays.asList(Package.getPackages()).contains(List.class.getPackage()));
        for (String name : new String[] {"[[I", "[LClassShapes$Kind;", "[V", "int", "java/lang/String", "[Lmissing.Class;", ""}) {
            for (ClassLoader loader : new ClassLoader[] {null, ClassShapes.class.getClassLoader()}) {
                try {
                    System.out.println(Class.forName(name, false, loader));
                } catch (ClassNotFoundException e) {
                    System.out.println(e);
                }
            }
        }
    }
}
