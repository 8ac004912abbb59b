// flags: -Xmx48m
/** Shapes that strain a collector: a very long list, a tangled graph that keeps changing, and mixed field layouts. */
public class GraphShapes {
    static class Link {
        byte tag;
        Link next;
    }

    static class Middle extends Link {
        long wide;
        Link side;
        short small;
    }

    static final class Full extends Middle {
        boolean flag;
        Link other;
        double real;
    }

    static long longList() {
        Link head = null;
        for (int i = 0; i < 300_000; i++) {
            Link link = new Link();
            link.tag = (byte) i;
            link.next = head;
            head = link;
        }
        Check.churn(32);
        System.gc();
        long hash = 0;
        for (; head != null; head = head.next) hash = hash * 31 + head.tag;
        return hash;
    }

    static long tangle() {
        Full[] roots = new Full[2048];
        long hash = 0;
        int random = 1;
        for (int step = 0; step < 60_000; step++) {
            random = random * 1103515245 + 12345;
            Full node = new Full(), neighbour = roots[random >>> 10 & 2047];
            node.wide = node.small = node.tag = (byte) step;
            node.real = step;
            node.side = node;
            node.other = neighbour;
            if (neighbour != null) {
                if (neighbour.next instanceof Full seen) hash = hash * 31 + seen.wide + seen.small + (long) seen.real
                        + (seen.side == seen ? 1 : 0);
                neighbour.next = node;
                neighbour.other = null;
            }
            roots[random >>> 21] = node;
            if (step % 1000 == 0) Check.churn(2);
            if (step % 25_000 == 0) System.gc();
        }
        return hash;
    }

    public static void main(String[] args) {
        Check.show("long list", longList());
        Check.show("tangle", tangle());
    }
}
