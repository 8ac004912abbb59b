import java.io.Serializable;
import java.lang.invoke.*;
import java.lang.reflect.Proxy;

/** Reflection, method handles, and the JDK's bootstrap methods. */
public class Handles {
    public int field;

    public static void main(String[] args) throws Throwable {
        Handles object = Handles.class.getConstructor().newInstance();
        Containers.print(Handles.class.getMethod("hashCode").invoke(object), Handles.class.getField("field").get(object),
                Handles.class.getDeclaredMethods(), Runnable.class.getAnnotations(), Handles.class.getSimpleName());
        ((Runnable) Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, given) -> null)).run();
        ((Runnable & Serializable) object::hashCode).run();

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        lookup.findVirtual(String.class, "length", MethodType.methodType(int.class)).bindTo("a").invoke();
        lookup.findVarHandle(Handles.class, "field", int.class).compareAndSet(object, 0, 1);
        MethodType test = MethodType.methodType(int.class, Object.class, int.class);
        // A preview class in JDK 17, which compiles this file.
        var typeSwitch = Class.forName("java.lang.runtime.SwitchBootstraps")
                .getMethod("typeSwitch", MethodHandles.Lookup.class, String.class, MethodType.class, Object[].class);
        Object[] labels = {String.class, Integer.class};
        ((CallSite) typeSwitch.invoke(null, lookup, "typeSwitch", test, labels)).getTarget().invoke(1, 0);
        MethodType parts = MethodType.methodType(String.class, String.class, int.class, double.class);
        StringConcatFactory.makeConcatWithConstants(lookup, "concat", parts, "\1 \1 \1").getTarget().invoke("a", 1, 0.5);
    }
}
