import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Runs a test's main method as jtreg does: the test ends when it returns, and fails if any of its threads throws. */
public class Launch extends ThreadGroup {
    private static final int SKIPPED = 77;

    private Launch() {
        super("MainThreadGroup");
    }

    public static void main(String[] arguments) throws Exception {
        Method main = Class.forName(arguments[0], false, Launch.class.getClassLoader()).getMethod("main", String[].class);
        Launch group = new Launch();
        // Not a lambda: some tests count the classes or hidden frames that they see.
        Thread thread = new Thread(group, "MainThread") {
            @Override
            public void run() {
                try {
                    main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
                    System.exit(0);
                } catch (InvocationTargetException failure) {
                    group.uncaughtException(this, failure.getCause());
                } catch (IllegalAccessException failure) {
                    group.uncaughtException(this, failure);
                }
            }
        };
        if (!main.canAccess(null)) main.setAccessible(true);
        thread.start();
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        if (failure.getClass().getName().equals("java.lang.ThreadDeath")) return;
        int status = 1;
        try {
            failure.printStackTrace();
            if (failure.getClass().getName().equals("jtreg.SkippedException")) status = SKIPPED;
        } finally {
            System.exit(status);
        }
    }
}
