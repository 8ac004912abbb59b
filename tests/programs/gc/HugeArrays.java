// flags: -Xmx96m
import java.util.Arrays;

/** Arrays too large for a nursery: zeroing, reuse of their space, references in them, and sizes that cannot be met. */
public class HugeArrays {
    public static void main(String[] args) {
        long dirt = 0;
        for (int round = 0; round < 12; round++) {
            byte[] bytes = new byte[(12 << 20) + round * 4099];
            for (int at = bytes.length - 1; at >= 0; at -= 4093) dirt += bytes[at]--;
        }
        Check.show("fresh arrays are zero", dirt);

        long[][] survivors = new long[20][];
        for (int shift = 0; shift < survivors.length; shift++) {
            for (int extra = -3; extra <= 1; extra++) {
                long[] array = survivors[shift] = new long[Math.max(1, (1 << shift) + extra)];
                array[array.length - 1] = shift;
            }
        }
        System.gc();
        Check.show("sizes around powers of two",
                Arrays.stream(survivors).mapToLong(a -> a.length * a[a.length - 1]).sum());

        Object[] references = new Object[2_000_000];
        for (int at = references.length - 1; at >= 0; at -= 1009) references[at] = new int[] {at};
        Object[] cloned = references.clone(), grown = Arrays.copyOf(references, 2_500_000);
        Arrays.fill(references, 0, 10_000, null);
        references = null;
        Check.churn(64);
        long sum = 0;
        for (int at = cloned.length - 1; at >= 0; at -= 1009) sum += cloned[at] == grown[at]
                ? ((int[]) cloned[at])[0] : -1;
        Check.show("young objects in huge copies", sum, grown[grown.length - 1]);

        for (int length : new int[] {Integer.MAX_VALUE, Integer.MAX_VALUE - 8, 1 << 30, 1 << 29, (1 << 29) + 1}) {
            Check.show("too large", length, Check.outcome(() -> new long[length].length),
                    Check.outcome(() -> new Object[length].length));
        }
        Check.hot("too large when hot", i -> new long[i == Check.HOT + 9 ? 1 << 29 : i & 7].length);
    }
}
