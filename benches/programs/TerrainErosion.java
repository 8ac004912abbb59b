import java.util.Random;

/** Generates fractal terrain from value noise and erodes it with raindrops that carry sediment downhill. */
public class TerrainErosion {
    static final int SIZE = 256;

    private final float[][] height = new float[SIZE][SIZE];
    private final Random random = new Random(77);

    static float blend(float from, float to, float share) {
        return from + (to - from) * share;
    }

    static float sample(float[][] grid, float x, float y) {
        int column = (int) x, row = (int) y;
        float top = blend(grid[row][column], grid[row][column + 1], x - column);
        float bottom = blend(grid[row + 1][column], grid[row + 1][column + 1], x - column);
        return blend(top, bottom, y - row);
    }

    void addOctave(int cells, float amplitude) {
        float[][] lattice = new float[cells + 1][cells + 1];
        for (float[] row : lattice) {
            for (int i = 0; i < row.length; i++) row[i] = random.nextFloat();
        }
        float scale = (float) cells / SIZE;
        for (int y = 0; y < SIZE; y++) {
            for (int x = 0; x < SIZE; x++) height[y][x] += amplitude * sample(lattice, x * scale, y * scale);
        }
    }

    static boolean inside(float x, float y) {
        return x >= 1 && y >= 1 && x < SIZE - 2 && y < SIZE - 2;
    }

    void rain(float x, float y) {
        float headingX = 0, headingY = 0, sediment = 0, water = 1;
        while (water > 0.3f && inside(x, y)) {
            float here = sample(height, x, y);
            headingX = blend(here - sample(height, x + 1, y), headingX, 0.2f);
            headingY = blend(here - sample(height, x, y + 1), headingY, 0.2f);
            float length = (float) Math.sqrt(headingX * headingX + headingY * headingY);
            if (length < 1e-6f) return;
            headingX /= length;
            headingY /= length;
            float drop = here - sample(height, x + headingX, y + headingY);
            float capacity = Math.max(drop, 0) * water * 4;
            float taken = sediment > capacity ? (capacity - sediment) * 0.3f : Math.min(drop, capacity - sediment) / 2;
            height[(int) y][(int) x] -= taken;
            sediment += taken;
            x += headingX;
            y += headingY;
            water *= 0.96f;
        }
    }

    long shape(int raindrops) {
        for (int cells = 4; cells <= 128; cells *= 2) addOctave(cells, 200f / cells);
        for (int i = 0; i < raindrops; i++) rain(random.nextFloat() * SIZE, random.nextFloat() * SIZE);
        long checksum = 0;
        for (float[] row : height) {
            for (float value : row) checksum = checksum * 31 + Math.round(value * 100);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 5631409123439567142L, () -> new TerrainErosion().shape(10_000));
    }
}
