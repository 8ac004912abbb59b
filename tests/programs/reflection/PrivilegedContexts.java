import java.security.AccessController;
import java.security.PrivilegedAction;
import javax.security.auth.Subject;
import javax.security.auth.x500.X500Principal;

/** On JDK 17 and 21 the current subject lives in the context of the innermost doPrivileged, also in hot code. */
@SuppressWarnings("removal")
public class PrivilegedContexts {
    static Subject current() {
        try {
            return Runtime.version().feature() > 21
                    ? (Subject) Subject.class.getMethod("current").invoke(null)
                    : Subject.getSubject(AccessController.getContext());
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        Subject outer = new Subject(), inner = new Subject();
        outer.getPrincipals().add(new X500Principal("CN=outer"));
        PrivilegedAction<Subject> ask = PrivilegedContexts::current;
        int right = 0;
        for (int i = 0; i < 3000; i++) {
            if (Subject.doAs(outer, (PrivilegedAction<Boolean>) () -> Subject.doAs(inner, ask) == inner && current() == outer)) right++;
        }
        System.out.println(right + " " + current());
        System.out.println(Subject.doAs(outer, (PrivilegedAction<Subject>) () -> AccessController.doPrivileged(ask)) == outer);
    }
}
