import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.function.IntSupplier;

/** Since JDK 22 such a proxy is a hidden class, in another package than the lookup that defines it. */
public class HandleProxies {
    public interface Echo {
        String echo(String text);
    }

    public static void main(String[] args) {
        IntSupplier constant = MethodHandleProxies.asInterfaceInstance(IntSupplier.class, MethodHandles.constant(int.class, 3));
        Echo echo = MethodHandleProxies.asInterfaceInstance(Echo.class, MethodHandles.identity(String.class));
        Check.hot("calls", i -> constant.getAsInt() + echo.echo("text " + i).length());
        Check.show("wrapped", MethodHandleProxies.wrapperInstanceType(echo), MethodHandleProxies.wrapperInstanceTarget(echo));
    }
}
