import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;

/** Each public method throws when given zeros and nulls. Prints its name and the message. */
public class NullPointers {
    static NullPointers none;
    static int[][][][][][][] cube = new int[1][1][1][1][1][1][];
    static Object[] many = new Object[2000];
    static int[] zeros = new int[1];
    NullPointers next;
    long wide;
    int count;

    static NullPointers make(Object a, String[] b, StringBuilder c, List<String> d, long e, Integer f) { return null; }
    int zero() { return 0; }
    private void hidden() {}

    public int readField() { return next.count; }
    public void assignWideField() { next.wide = 1; }
    public static int staticField() { return none.count; }
    public static int parameter(long a, double b, int[] c) { return c.length; }
    public int instanceParameter(int a, String b) { return b.length(); }
    public static int writtenParameter(String a) { a = null; return a.length(); }
    public static int writtenOnOnePath(boolean a, String b) { if (a) b = ""; return b.length(); }
    public static void writtenLaterInLoop(String a) { while (true) { a.length(); a = ""; } }
    public static int writtenBeforeHandler(String a) { a = null; try { throw new Error(); } catch (Error e) { return a.length(); } }
    public static int writtenBetween(String a) { return a.indexOf(a = "x"); }
    public static int local() { String a = null; return a.length(); }
    public static int result() { return make(null, null, null, null, 0, null).count; }
    public static boolean wellKnown(Object a) { return a.equals(a); }
    public static Object inInterface(List<String> a) { return a.toArray(new String[0]); }
    public static Object onArray(int[] a) { return a.clone(); }
    public void inPrivate() { next.hidden(); }
    public static int cast(Object a) { return ((String) a).length(); }
    public static int constant() { return ((String) null).length(); }
    public static int either(boolean a, String b, String c) { return (a ? b : c).length(); }
    public static int eitherHolder(boolean a) { return (a ? new NullPointers() : new NullPointers()).next.count; }
    public static int unbox(Integer a) { return a; }
    public static boolean loadBoolean(boolean[] a) { return a[0]; }
    public static char loadChar(char[] a) { return a[0]; }
    public static void storeDouble(double[] a) { a[0] = 1; }
    public static void storeObject(Object[] a) { a[0] = ""; }
    public static void compound(long[] a) { a[0] += 2; }
    public static void raise(Error a) { throw a; }
    public static void lock(Object a) { synchronized (a) { none = null; } }
    public static int deepArray() { return cube[0][0][0][0][0][0][0]; }
    public static int newArray() { return (new String[1])[0].length(); }
    public static int byteIndex() { return many[100].hashCode(); }
    public static int shortIndex() { return many[1000].hashCode(); }
    public static int computedIndex(int a) { return many[a + 1].hashCode(); }
    public static int incrementedIndex(int a) { return many[a++].hashCode(); }
    public static int nestedIndex(int a) { return many[zeros[zeros[a]]].hashCode(); }
    public int calledIndex() { return many[zero()].hashCode(); }
    public int fieldIndex() { return many[count].hashCode(); }
    public static int afterSwitch(int a, String b) { switch (a) { case 1: b = ""; break; case 2: return 0; default: } return b.length(); }
    public int deepFields() {
        NullPointers last = this;
        for (int i = 0; i < 6; i++) last = last.next = new NullPointers();
        return next.next.next.next.next.next.next.count;
    }

    public static void main(String[] args) throws Exception {
        for (Method method : NullPointers.class.getDeclaredMethods()) {
            if (!Modifier.isPublic(method.getModifiers()) || method.getName().equals("main")) continue;
            Object[] zeros = java.util.Arrays.stream(method.getParameterTypes())
                    .map(type -> java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(type, 1), 0)).toArray();
            try {
                method.invoke(new NullPointers(), zeros);
            } catch (InvocationTargetException e) {
                System.out.println(method.getName() + " " + e.getCause().getMessage());
            }
        }
    }
}
