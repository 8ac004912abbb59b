/** A class whose initialiser grows hot making its instances, while another thread has to wait to make one. */
public class BusyInitialiser {
    static class Table {
        static int made;
        final int number = ++made;

        static Table make() { return new Table(); }

        static {
            RIVAL.start();
            for (int i = 0; i < 3 * Check.HOT; i++) sum += make().number + new Table().number + fromOutside();
        }
    }

    static final Thread RIVAL = new Thread(() -> late = fromOutside());
    static long sum, late;

    static int fromOutside() { return new Table().number; }

    public static void main(String[] args) throws Exception {
        Class.forName("BusyInitialiser$Table");
        RIVAL.join();
        Check.show("made", sum, late);
    }
}
