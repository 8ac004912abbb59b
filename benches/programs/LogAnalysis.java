import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Formats a web log and reads it back with regular expressions: much library code, little of it very hot. */
public class LogAnalysis {
    static final Pattern ENTRY = Pattern.compile("(\\d\\d):\\d\\d (\\w+) \"(GET|POST) (\\S+)\" (\\d{3}) (\\d+)");
    static final Pattern NUMBER = Pattern.compile("[0-9]+");
    static final List<String> PATHS = List.of("/users/%d", "/users/%d/orders", "/search?page=%d", "/img/%x.png");

    static String entry(int n) {
        String path = String.format(Locale.ROOT, PATHS.get(n % PATHS.size()), n % 251);
        return String.format(Locale.ROOT, "%02d:%02d user%d \"%s %s\" %d %d",
                n / 60 % 24, n % 60, n % 97, n % 5 == 0 ? "POST" : "GET", path, n % 13 == 0 ? 404 : 200, n * 37 % 9000);
    }

    static long analyse(int count) {
        Map<String, Long> bytesByRoute = new TreeMap<>();
        int[] errorsByHour = new int[24];
        for (String line : IntStream.range(0, count).mapToObj(LogAnalysis::entry).toList()) {
            Matcher entry = ENTRY.matcher(line);
            if (!entry.matches()) throw new AssertionError(line);
            String route = entry.group(3) + " " + NUMBER.matcher(entry.group(4)).replaceAll("*");
            bytesByRoute.merge(route, Long.parseLong(entry.group(6)), Long::sum);
            if (entry.group(5).startsWith("4")) errorsByHour[Integer.parseInt(entry.group(1))]++;
        }
        long checksum = bytesByRoute.toString().hashCode();
        for (int errors : errorsByHour) checksum = checksum * 31 + errors;
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -8527036732519936327L, () -> analyse(13_000));
    }
}
