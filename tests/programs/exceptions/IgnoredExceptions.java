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

    static int sorting(int i) {
        try {
            synchronized (THINGS) {
                return cleaningUp(THINGS[i % 5]) / (i % 3);
            }
        } catch (RuntimeException e) {
            return e instanceof ArithmeticException ? cleanUps : e.getClass().getName().length();
        }
    }

    /** Only code that the warm-up never reaches looks, each time by another way. */
    static int lookingLate(int i) {
        RuntimeException kept = null;
        try {
            try {
                return THINGS[4 + i % 2].hashCode();
            } catch (RuntimeException e) {
                if (i >= Check.HOT) kept = e;
                throw e;
            }
        } catch (RuntimeException e) {
            cleanUps += kept == null ? 0 : kept.getMessage().hashCode();
        }
        try {
            return 1 / (i - i);
        } catch (ArithmeticException e) {
            try {
                return 1 / (i < Check.HOT ? 1 : 0);
            } catch (ArithmeticException second) {
                return cleanUps + e.getStackTrace()[0].getLineNumber();
            }
        }
    }

    /** Each exception is a whole one, and shares nothing with the one before. */
    static int changing(int i) {
        try {
            return length(THINGS[i % 5]) / (i % 3);
        } catch (RuntimeException e) {
            int before = e.getSuppressed().length + (e.getCause() == null ? 0 : 1);
            e.initCause(new Error()).addSuppressed(new Error());
            StackTraceElement[] trace = e.getStackTrace();
            e.setStackTrace(new StackTraceElement[0]);
            return before + e.getSuppressed().length * 3 + e.getMessage().hashCode()
                    + trace[0].getLineNumber() + trace.length;
        }
    }

    public static void main(String[] args) {
        Check.hot("changing", IgnoredExceptions::changing);
        Check.hot("sorting", IgnoredExceptions::sorting);
        Check.hot("looking late", IgnoredExceptions::lookingLate);
        Check.hot("dropping", IgnoredExceptions::dropping);
        Check.hot("looking", IgnoredExceptions::looking);
    }
}
