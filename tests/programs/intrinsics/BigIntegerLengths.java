import java.math.BigInteger;
import java.util.Random;

/** BigInteger's products, powers and shifts on random operands of odd and even numbers of words. */
public class BigIntegerLengths {
    public static void main(String[] args) {
        Random random = new Random(1);
        int[] words = {1, 2, 3, 4, 5, 6, 7, 20, 21, 22, 33, 79};
        BigInteger[] values = new BigInteger[words.length];
        for (int i = 0; i < words.length; i++) values[i] = new BigInteger(32 * words[i] - i % 3, random).setBit(0);
        int n = values.length;
        Check.corners("products", n * n,
                i -> values[i / n].multiply(values[i % n]).shiftLeft(i).shiftRight(i / 3).hashCode(),
                i -> values[2].multiply(values[i & 1]).intValue());
        Check.show("powers", Check.checksum(0, n * 3, i ->
                values[(i * 5 + 1) % n].modPow(BigInteger.valueOf(11 + 300 * (i / n)), values[i % n]).hashCode()));
        Check.show("long powers", Check.checksum(0, 20, i -> values[i % n].modPow(values[4], values[2]).hashCode()));
    }
}
