// flags: -XX:-OmitStackTraceInFastThrow
/** Checks that keep failing, in callees, with handlers that drop the exception and with ones that look at it. */
public class IgnoredExceptions {
    static final Object[] THINGS = {"text", null, 7, new int[0]};

    static int cleanUps;

    static int length(Object thing) { return ((String) thing).length(); }

    static synchronized int locked(Object thing) { return length(thing); }

    static int cleaningUp(Object thing) {
        try {
            return length(thing);
        } finally {
            cleanUps++;
        }
    }

    static int dropping(int i) {
        try {
            return i % 8 < 4 ? length(THINGS[i % 5]) : locked(THINGS[i % 5]);
        } catch (NullPointerException e) {
            return Thread.holdsLock(IgnoredExceptions.class) ? -1 : -2;
        } catch (ClassCastException | IndexOutOfBoundsException e) {
            return -3;
        }
    }

    static int looking(int i) {
        try {
            return cleaningUp(THINGS[i % 4]) + 10 / (i % 3);
        } catch (NullPointerException e) {
            return cleanUps;
        } catch (RuntimeException e) {
            return e.getMessage().length() + e.getStackTrace()[0].getLineNumber();
        }
    }

    public static void main(String[] args) {
        Check.hot("dropping", IgnoredExceptions::dropping);
        Check.hot("looking", IgnoredExceptions::looking);
    }
}
