import java.util.Arrays;

/** Brightens, blends, blurs and measures an image: maps and reductions over int and byte arrays. */
public class ImageFilters {
    static final int WIDTH = 640, HEIGHT = 400;

    static void toGrey(int[] pixels, byte[] grey) {
        for (int i = 0; i < pixels.length; i++) {
            int rgb = pixels[i];
            grey[i] = (byte) (((rgb >> 16 & 0xff) * 77 + (rgb >> 8 & 0xff) * 150 + (rgb & 0xff) * 29) >> 8);
        }
    }

    static void blend(int[] pixels, int[] overlay) {
        for (int i = 0; i < pixels.length; i++) {
            pixels[i] = ((pixels[i] & 0xfefefe) >> 1) + ((overlay[i] & 0xfefefe) >> 1);
        }
    }

    static void blur(byte[] grey, int[] blurred) {
        for (int y = 1; y < HEIGHT - 1; y++) {
            for (int x = 1; x < WIDTH - 1; x++) {
                int at = y * WIDTH + x;
                int sum = 4 * (grey[at] & 0xff) + (grey[at - 1] & 0xff) + (grey[at + 1] & 0xff)
                        + (grey[at - WIDTH] & 0xff) + (grey[at + WIDTH] & 0xff);
                blurred[at] = sum / 8;
            }
        }
    }

    static int brighten(int[] levels, int amount) {
        int total = 0;
        for (int i = 0; i < levels.length; i++) levels[i] = Math.min(255, levels[i] + amount);
        for (int level : levels) total += level;
        return total;
    }

    static long process(int frames) {
        int[] pixels = new int[WIDTH * HEIGHT], overlay = new int[pixels.length], levels = new int[pixels.length];
        byte[] grey = new byte[pixels.length];
        Arrays.setAll(pixels, i -> i * 0x9E3779B1 >>> 8);
        Arrays.setAll(overlay, i -> (i % WIDTH) * 0x010203 & 0xffffff);
        long checksum = 0;
        for (int frame = 0; frame < frames; frame++) {
            blend(pixels, overlay);
            toGrey(pixels, grey);
            blur(grey, levels);
            checksum = checksum * 31 + brighten(levels, frame);
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 8135736198921483094L, () -> process(24));
    }
}
