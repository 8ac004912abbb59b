/** Table, lookup, string and enum switches, with keys at the ends of int and cases that the warm-up never takes. */
public class Switches {
    enum Colour { RED, GREEN, BLUE, BLACK }

    static int fallingThrough(int key) {
        int sum = 0;
        switch (key) {
            case -2: sum += 1;
            case -1: sum += 2;
            case 0: sum += 4; break;
            default: sum += 8;
            case 2: sum += 16; break;
            case 3: case 4: return 32;
        }
        return sum;
    }

    static int atTheTop(int key) {
        return switch (key) { case 0x7ffffffd -> 1; case 0x7ffffffe -> 2; case 0x7fffffff -> 3; default -> 4; };
    }

    static int atTheBottom(int key) {
        return switch (key) { case 0x80000000 -> 1; case 0x80000001 -> 2; case 0x80000002 -> 3; default -> 4; };
    }

    static int sparse(int key) {
        return switch (key) {
            case Integer.MIN_VALUE -> 1; case -128 -> 2; case -1 -> 3; case 0 -> 4; case 31 -> 5; case 32 -> 6;
                    case 33 -> 7;
            case 255 -> 8; case 0xffff -> 9; case Integer.MAX_VALUE -> 10; default -> 11;
        };
    }

    static int degenerate(int key) {
        switch (key++) { }
        switch (key--) { default: key *= 3; }
        switch ((byte) key) { case -128: return 1; }
        switch ((char) key) { case 0xfffa: return 2; }
        return key;
    }

    static long stateMachine(int steps) {
        long trace = 0;
        int state = 0;
        running:
        while (true) {
            switch (state) {
                case 0: state = steps-- > 0 ? 1 + steps % 3 : 4; continue;
                case 1: trace += steps; state = 3; break;
                case 2: trace ^= trace << 3;
                case 3: state = 0; break;
                default: break running;
            }
            trace++;
        }
        return trace;
    }

    public static void main(String[] args) {
        Check.integerCorners("falling through", (a, b) -> fallingThrough((int) (a + b)));
        Check.integerCorners("ends of int", (a, b) -> atTheTop((int) (a + b)) * 5 + atTheBottom((int) (a + b)));
        Check.integerCorners("sparse", (a, b) -> sparse((int) (a + b)));
        Check.integerCorners("degenerate", (a, b) -> degenerate((int) (a + b)));
        String[] words = {"Aa", "BB", "C#", "", "other", null};
        Check.hot("strings whose hashes collide", i -> switch (words[i < Check.HOT ? 0 : i % 6]) {
            case "Aa" -> 1; case "BB" -> 2; case "" -> 3; default -> 4;
        });
        Colour[] colours = {Colour.RED, Colour.GREEN, Colour.BLUE, Colour.BLACK, null};
        Check.hot("enums", i -> switch (colours[i % (i < Check.HOT ? 2 : 5)]) {
            case RED -> 1; case GREEN, BLUE -> 2; case BLACK -> 3;
        });
        Check.show("state machine", stateMachine(100_000));
    }
}
