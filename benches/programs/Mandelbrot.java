import java.util.Arrays;

/** Draws the Mandelbrot set: a tight floating-point loop with an early exit. */
public class Mandelbrot {
    static final int MAX_STEPS = 200;

    static int escapeTime(double real, double imaginary) {
        double x = 0, y = 0;
        int steps = 0;
        while (steps < MAX_STEPS && x * x + y * y <= 4) {
            double nextX = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = nextX;
            steps++;
        }
        return steps;
    }

    static long draw(int size) {
        byte[] image = new byte[size * size];
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                image[row * size + column] = (byte) escapeTime(2.0 * column / size - 1.5, 2.0 * row / size - 1);
            }
        }
        return Arrays.hashCode(image);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -1691500073L, () -> draw(350));
    }
}
