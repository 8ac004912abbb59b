import java.util.*;

/** String concatenation and the methods of records: every type, odd values, and the order of side effects. */
public class GeneratedMethods {
    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object any) {}
    record Größe<T>(T maß, T zweites, char[] none) {}

    /** Says when it is used. */
    record Noisy(String name) {
        @Override public boolean equals(Object other) { System.out.print("=" + name); return true; }
        @Override public int hashCode() { System.out.print("#" + name); return 1; }
        @Override public String toString() { System.out.print("'" + name); return name.isEmpty() ? null : name; }
    }

    static String all(All all) {
        return all.z + "|" + all.b + all.c + all.s + "\u0001" + all.i + "\u0002\0" + all.j + all.f + all.d + all.text + all.any;
    }

    public static void main(String[] args) {
        List<All> samples = List.of(
                new All(true, (byte) -128, 'é', (short) -1, Integer.MIN_VALUE, Long.MIN_VALUE, Float.NaN, -0.0, null, null),
                new All(true, (byte) -128, 'é', (short) -1, Integer.MIN_VALUE, Long.MIN_VALUE, Float.NaN, 0.0, null, null),
                new All(false, (byte) 1, '€', (short) 2, 3, 1L << 32, 1e10f, 1e-7, "", 5),
                new All(false, (byte) 1, 'e', (short) 2, 3, 0, 1e10f, 1e-7, "\ud83d", List.of()));
        for (All sample : samples) {
            System.out.println(all(sample).chars().boxed().toList() + " " + sample.toString().hashCode() + " " + sample.hashCode());
            for (All other : samples) {
                All copy = new All(other.z, other.b, other.c, other.s, other.i, other.j, other.f, other.d, other.text, other.any);
                System.out.print(sample.equals(copy) ? 1 : 0);
            }
            System.out.println(sample.equals(null) + " " + sample.equals("x") + " " + sample.equals(sample));
        }
        System.out.println(new Empty() + " " + new Empty().hashCode() + new Empty().equals(new Empty()));

        Noisy a = new Noisy("a"), b = new Noisy("b"), blank = new Noisy("");
        var pair = new Größe<>(a, blank, null);
        System.out.println(pair.toString().chars().sum() + " " + pair.hashCode() + pair.equals(new Größe<>(b, b, null)));
        System.out.println(a + "" + blank + b);

        String text = "text", empty = args.length == 0 ? "" : "x";
        System.out.println((text + empty == text) + " " + ("" + text == text) + " " + (empty + empty).isEmpty());
        int sum = 0;
        for (int round = 0; round < 30_000; round++) {
            sum += (round + (round % 5000 == 4999 ? "€" : "-") + (char) round + (long) round * round).hashCode();
        }
        System.out.println(sum);
    }
}
