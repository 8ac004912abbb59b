/** Objects that need not exist until a cold path lets them out: their fields, identities, cycles and locks. */
public class EscapingLate {
    static final class Point {
        byte small;
        long wide;
        double real;
        Point link;

        Point(int seed) {
            small = (byte) seed;
            wide = (long) seed << 33;
            real = seed / 2.0;
        }

        long value() { return small + wide + (long) real; }
    }

    static Object escaped;

    static boolean isCold(int i) { return i >= Check.HOT && i % 3 == 0; }

    static long cycle(int i) {
        Point a = new Point(i), b = new Point(-i), alias = a;
        a.link = b;
        b.link = a;
        b.wide++;
        if (isCold(i)) {
            escaped = b;
            ((Point) escaped).link.small = 7;
        }
        return alias.value() + b.value() * 3 + (a.link.link == alias ? 1 : 0) + (escaped == b ? 2 : 0);
    }

    static long merged(int i) {
        Point a = new Point(i), b = (i & 1) == 0 ? a : new Point(5);
        b.real += 4;
        if (isCold(i)) escaped = a;
        return a.value() * 3 + b.value() + (a == b ? 1 : 0);
    }

    static long carriedRoundALoop(int i) {
        Point current = new Point(i), previous = current;
        for (int lap = 0; lap < 3; lap++) {
            previous = current;
            current = new Point(previous.small + lap);
            if (lap == 1 && isCold(i)) escaped = previous;
        }
        return current.value() * 3 + previous.value();
    }

    static long inArrays(int i) {
        char[] chars = {(char) i, (char) -i};
        Object[] holder = {chars, new Point(i), chars};
        if (isCold(i)) ((char[]) ((Object[]) (escaped = holder))[i & 2])[1]++;
        return chars[0] + chars[1] * 3L + ((Point) holder[1]).value();
    }

    static long locked(int i) {
        Point point = new Point(i);
        boolean held = true;
        synchronized (point) {
            synchronized (point) {
                if (isCold(i)) escaped = point;
            }
            if (isCold(i)) held = Thread.holdsLock(escaped);
        }
        return point.value() + (held ? 1 : 0) + (isCold(i) && Thread.holdsLock(escaped) ? 2 : 0);
    }

    static long boxes(int i) {
        Integer small = i & 127, again = i & 127, large = i + 1000, copy = i + 1000;
        Long wide = (long) i;
        if (isCold(i)) escaped = small;
        return (small == again ? 1 : 0) + (large == copy ? 2 : 0) + (escaped == Integer.valueOf(i & 127) ? 4 : 0)
                + wide * 8;
    }

    public static void main(String[] args) {
        Check.hot("cycle", EscapingLate::cycle);
        Check.hot("merged", EscapingLate::merged);
        Check.hot("carried round a loop", EscapingLate::carriedRoundALoop);
        Check.hot("in arrays", EscapingLate::inArrays);
        Check.hot("locked", EscapingLate::locked);
        Check.hot("boxes", EscapingLate::boxes);
    }
}
