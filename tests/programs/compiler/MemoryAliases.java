/** Loads and stores that look redundant until two names mean one object, or a call or a lap writes in between. */
public class MemoryAliases {
    static class Cell {
        int value;
        byte small;

        void disturb(Cell other) {}
    }

    static class Hiding extends Cell {
        int value;

        @Override void disturb(Cell other) { other.value += 100; }
    }

    static final class Leaky {
        final int value;
        final int seenEarly;

        Leaky(int value) {
            int before = peek();
            this.value = value;
            seenEarly = before * 3 + peek();
        }

        int peek() { return value; }
    }

    static class Parent { static int shared; }

    static class Child extends Parent {}

    static long fields(Cell a, Cell b, int i) {
        a.value = i;
        int before = b.value;
        b.value = 7;
        a.small = (byte) i;
        b.small += 200;
        return a.value * 31L + before + a.small;
    }

    static long elements(int[] a, int[] b, int j, int k) {
        a[j] = 1;
        b[k] = 2;
        int seen = a[j];
        a[0] = 3;
        return seen * 100L + b[k] * 10 + b[0];
    }

    static long covariant(Object[] objects, String[] strings) {
        strings[0] = "a";
        objects[0] = "bc";
        return strings[0].length();
    }

    static long inLoop(Cell read, Cell written) {
        long sum = 0;
        for (int lap = 0; lap < 3; lap++) {
            sum = sum * 10 + read.value;
            written.value++;
            written.disturb(read);
        }
        return sum;
    }

    static long hidden(int i) {
        Hiding hiding = new Hiding();
        hiding.value = i;
        ((Cell) hiding).value = 3;
        Parent.shared = 1;
        Child.shared = i;
        return hiding.value * 31L + ((Cell) hiding).value + Parent.shared;
    }

    public static void main(String[] args) {
        Cell cell = new Cell(), other = new Cell(), hiding = new Hiding();
        int[] ints = new int[2], otherInts = new int[2];
        String[] strings = new String[1];
        Check.hot("fields", i -> fields(cell, i < Check.HOT ? other : cell, i));
        Check.hot("elements", i -> elements(ints, i < Check.HOT ? otherInts : ints, i & 1, i >> 1 & 1));
        Check.hot("covariant", i -> covariant(i < Check.HOT ? new Object[1] : strings, strings));
        Check.hot("in a loop", i -> inLoop(cell, i < Check.HOT ? other : (i & 1) == 0 ? cell : hiding));
        Check.hot("hidden and inherited", MemoryAliases::hidden);
        Check.hot("final read too early", i -> new Leaky(i).seenEarly);
    }
}
