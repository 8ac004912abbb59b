/** Advances smoke on a grid: flat float arrays behind an index function, with clamping and interpolation. */
public class FluidGrid {
    private final int size;
    private float[] density, spare;
    private final float[] speedX, speedY;

    FluidGrid(int size) {
        this.size = size;
        density = new float[size * size];
        spare = density.clone();
        speedX = density.clone();
        speedY = density.clone();
        for (int i = 0; i < density.length; i++) {
            speedX[i] = (i / size - size / 2) / 40f;
            speedY[i] = (size / 2 - i % size) / 40f;
        }
    }

    int at(int x, int y) { return x + y * size; }

    void diffuse(float rate) {
        for (int round = 0; round < 4; round++) {
            for (int y = 1; y < size - 1; y++) {
                for (int x = 1; x < size - 1; x++) {
                    float around = spare[at(x - 1, y)] + spare[at(x + 1, y)]
                            + spare[at(x, y - 1)] + spare[at(x, y + 1)];
                    spare[at(x, y)] = (density[at(x, y)] + rate * around) / (1 + 4 * rate);
                }
            }
        }
    }

    void advect() {
        for (int y = 1; y < size - 1; y++) {
            for (int x = 1; x < size - 1; x++) {
                float fromX = Math.max(0.5f, Math.min(size - 1.5f, x - speedX[at(x, y)]));
                float fromY = Math.max(0.5f, Math.min(size - 1.5f, y - speedY[at(x, y)]));
                int left = (int) fromX, top = (int) Math.floor(fromY);
                float right = fromX - left, below = fromY - top;
                density[at(x, y)] =
                        (1 - below) * ((1 - right) * spare[at(left, top)] + right * spare[at(left + 1, top)])
                        + below * ((1 - right) * spare[at(left, top + 1)] + right * spare[at(left + 1, top + 1)]);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 1026932587L, () -> {
            FluidGrid grid = new FluidGrid(128);
            java.util.Arrays.fill(grid.density, 1);
            for (int step = 0; step < 30; step++) {
                grid.density[grid.at(40, 64)] += 100;
                grid.diffuse(0.2f);
                grid.advect();
            }
            return (long) java.util.Arrays.hashCode(grid.density);
        });
    }
}
