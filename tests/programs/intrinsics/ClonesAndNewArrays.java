// Checks clone, Array.newInstance, multi-dimensional arrays and method handles that are not constants, in hot code.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;

public class ClonesAndNewArrays {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    static class Card implements Cloneable {
        boolean faceUp;
        byte rank;
        long serial;
        double weight;
        Suit suit;

        Card copy() throws CloneNotSupportedException { return (Card) super.clone(); }
        long digest() { return (faceUp ? 1 : 0) + 3 * rank + 5 * serial + (long) weight + suit.ordinal(); }
    }

    static class MarkedCard extends Card {
        String mark = "marked";

        @Override long digest() { return super.digest() + mark.length(); }
    }

    static final boolean[] FLAGS = {true, false, true};

    static int add(int a, int b) { return a + b; }

    static long step(int i, Card card, Class<?> element, int rows, MethodHandle handle) throws Throwable {
        card.faceUp = i % 2 == 0;
        card.rank = (byte) i;
        card.serial = i * 1_000_000_007L;
        card.weight = i / 3.0;
        card.suit = Suit.values()[i % 4];
        Card copy = card.copy();
        card.serial = 0;
        Suit[] suits = Suit.values();
        suits[0] = suits[3];
        boolean[] flags = FLAGS.clone();
        flags[i % 3] ^= true;
        long digest = copy.digest() + suits[0].ordinal() + Suit.values()[0].ordinal() + Arrays.hashCode(flags);
        Object array = Array.newInstance(element, i % 5);
        long[][][] cube = new long[rows][i % 3][2];
        digest += array.getClass().getName().hashCode() + Array.getLength(array) + Arrays.deepHashCode(cube);
        return digest + (int) handle.invokeExact(i, rows);
    }

    public static void main(String[] args) throws Throwable {
        MethodType type = MethodType.methodType(int.class, int.class, int.class);
        MethodHandle[] handles = {
            MethodHandles.lookup().findStatic(ClonesAndNewArrays.class, "add", type),
            MethodHandles.lookup().findStatic(Math.class, "max", type),
        };
        Card card = new Card();
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum = sum * 31 + step(i, card, i % 2 == 0 ? String.class : Card.class, 2, handles[i % 2]);
        System.out.println("warm: " + sum);
        Card marked = (Card) Class.forName("ClonesAndNewArrays$MarkedCard").getDeclaredConstructor().newInstance();
        System.out.println("subclass: " + step(7, marked, String.class, 2, handles[0]));
        for (Class<?> element : new Class<?>[] {Suit[].class, int.class, void.class, null}) {
            for (int rows : new int[] {0, -1}) {
                try {
                    System.out.println(element + " " + rows + ": " + step(8, card, element, rows, handles[1]));
                } catch (RuntimeException e) {
                    System.out.println(element + " " + rows + ": " + e.getClass().getName());
                }
            }
        }
    }
}
