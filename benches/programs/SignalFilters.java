/** Short loops over arrays of every primitive type: sums, extremes, counts, scaling, mixing and a convolution. */
public class SignalFilters {
    static final int LENGTH = 4096;
    static final short[] LEFT = new short[LENGTH], RIGHT = new short[LENGTH], MIXED = new short[LENGTH];
    static final byte[] BYTES = new byte[LENGTH], MASK = new byte[LENGTH];
    static final int[] SAMPLES = new int[LENGTH], SUMS = new int[LENGTH];
    static final long[] WORDS = new long[LENGTH];
    static final double[] LEVELS = new double[LENGTH], SMOOTH = new double[LENGTH];

    static long statistics(int[] samples) {
        long sum = 0;
        int least = Integer.MAX_VALUE, most = Integer.MIN_VALUE, positives = 0;
        for (int sample : samples) sum += sample;
        for (int sample : samples) {
            least = Math.min(least, sample);
            most = Math.max(most, sample);
        }
        for (int sample : samples) {
            if (sample > 0) positives++;
        }
        return sum + least + most + positives;
    }

    static long pass(int gain) {
        for (int i = 0; i < LENGTH; i++) MIXED[i] = (short) (LEFT[i] + RIGHT[i] + gain);
        for (int i = 0; i < LENGTH; i++) MASK[i] = (byte) (BYTES[i] ^ gain);
        for (int i = 0; i < LENGTH; i++) SAMPLES[i] = MIXED[i] * gain + MASK[i];
        for (int i = 1; i < LENGTH; i++) SUMS[i] = SUMS[i - 1] + SAMPLES[i];
        for (int i = 0; i < LENGTH; i++) LEVELS[i] = SAMPLES[i] * 0.5;
        for (int i = 1; i < LENGTH - 1; i++) SMOOTH[i] = (LEVELS[i - 1] + 2 * LEVELS[i] + LEVELS[i + 1]) / 4;
        long bits = 0;
        for (int i = 0; i < LENGTH; i++) bits += Long.bitCount(WORDS[i] ^ gain);
        int energy = 0;
        for (int i = 0; i < LENGTH; i++) energy += LEFT[i] * RIGHT[i];
        return statistics(SAMPLES) + SUMS[LENGTH - 1] + (long) SMOOTH[gain] + bits + energy;
    }

    public static void main(String[] args) throws Exception {
        java.util.Random random = new java.util.Random(2);
        random.nextBytes(BYTES);
        for (int i = 0; i < LENGTH; i++) {
            WORDS[i] = random.nextLong();
            LEFT[i] = (short) WORDS[i];
            RIGHT[i] = (short) (WORDS[i] >> 16);
        }
        Harness.run(args, 558898597510L, () -> {
            long checksum = 0;
            for (int gain = 1; gain <= 1200; gain++) checksum += pass(gain);
            return checksum;
        });
    }
}
