/** Hashes and ciphers written out in Java: rotations, table look-ups and arithmetic modulo a prime. */
public class Ciphers {
    static void quarterRound(int[] x, int a, int b, int c, int d) {
        x[a] += x[b];
        x[d] = Integer.rotateLeft(x[d] ^ x[a], 16);
        x[c] += x[d];
        x[b] = Integer.rotateLeft(x[b] ^ x[c], 12);
        x[a] += x[b];
        x[d] = Integer.rotateLeft(x[d] ^ x[a], 8);
        x[c] += x[d];
        x[b] = Integer.rotateLeft(x[b] ^ x[c], 7);
    }

    static void streamCipher(byte[] data) {
        int[] state = new int[16];
        for (int block = 0; block + 64 <= data.length; block += 64) {
            for (int i = 0; i < 16; i++) state[i] = 0x61707865 * (i + 1) + block;
            for (int round = 0; round < 10; round++) {
                for (int i = 0; i < 4; i++) quarterRound(state, i, 4 + i, 8 + i, 12 + i);
                for (int i = 0; i < 4; i++) quarterRound(state, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
            }
            for (int i = 0; i < 64; i++) data[block + i] ^= (byte) (state[i >> 2] >>> 8 * (i & 3));
        }
    }

    static int rotate(int word, int bits) { return word >>> bits | word << 32 - bits; }

    static int digest(byte[] data) {
        int[] words = new int[64];
        int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
        for (int block = 0; block + 64 <= data.length; block += 64) {
            for (int i = 0, at = block; i < 16; i++, at += 4) {
                words[i] = data[at] << 24 | (data[at + 1] & 255) << 16 | (data[at + 2] & 255) << 8 | data[at + 3] & 255;
            }
            for (int i = 16; i < 64; i++) {
                int early = words[i - 15], late = words[i - 2];
                words[i] = words[i - 16] + (rotate(early, 7) ^ rotate(early, 18) ^ early >>> 3) + words[i - 7]
                        + (rotate(late, 17) ^ rotate(late, 19) ^ late >>> 10);
            }
            for (int i = 0; i < 64; i++) {
                int first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + (e & f ^ ~e & g) + TABLE[i] + words[i];
                int second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (a & b ^ a & c ^ b & c);
                h = g; g = f; f = e; e = d + first; d = c; c = b; b = a; a = first + second;
            }
        }
        return a ^ e;
    }

    static final int[] TABLE = new int[256];

    static {
        for (int i = 0; i < 256; i++) {
            TABLE[i] = i;
            for (int bit = 0; bit < 8; bit++) TABLE[i] = TABLE[i] >>> 1 ^ -(TABLE[i] & 1) & 0xEDB88320;
        }
    }

    static int checksum(byte[] data) {
        int sum = -1;
        for (byte next : data) sum = TABLE[(sum ^ next) & 255] ^ sum >>> 8;
        return ~sum;
    }

    static long power(long base, long exponent, long modulus) {
        long result = 1;
        for (; exponent > 0; exponent >>= 1, base = base * base % modulus) {
            if ((exponent & 1) == 1) result = result * base % modulus;
        }
        return result;
    }

    static long run() {
        byte[] data = new byte[1 << 20];
        streamCipher(data);
        long sum = digest(data) + checksum(data);
        for (int i = 2; i < 15_000; i++) sum += power(i, 1_000_000_005L, 1_000_000_007L + (i & 2));
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 7339550989231L, Ciphers::run);
    }
}
