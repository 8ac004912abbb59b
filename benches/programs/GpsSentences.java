import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads GPS receiver sentences: verifies their check bytes, parses coordinates and writes a track as XML. */
public class GpsSentences {
    static final Pattern SENTENCE = Pattern.compile("\\$(?<body>[A-Z]{5},[^*]*)\\*(?<check>[0-9A-Fa-f]{1,2})");

    record Fix(String time, double latitude, double longitude, int satellites) {}

    static int checkByte(String body) {
        int check = 0;
        for (int i = 0; i < body.length(); i++) check ^= body.charAt(i);
        return check;
    }

    static String transmit(int seconds) {
        Random random = new Random(183);
        StringBuilder feed = new StringBuilder();
        for (int second = 0; second < seconds; second++) {
            String position = String.format(Locale.ROOT, "GPGGA,%02d%02d%02d,48%06.3f,N,011%06.3f,%s,%d",
                    second / 3600, second / 60 % 60, second % 60, random.nextInt(60_000) / 1000.0,
                    random.nextInt(60_000) / 1000.0, random.nextBoolean() ? "E" : "W", 3 + random.nextInt(9));
            String course = "GPVTG," + random.nextInt(360) + ",T," + random.nextInt(900) / 10.0 + ",K";
            for (String body : List.of(position, course)) {
                int check = checkByte(body) ^ (random.nextInt(50) == 0 ? 1 : 0);
                feed.append('$').append(body).append('*').append(Integer.toHexString(check)).append("\r\n");
            }
        }
        return feed.toString();
    }

    static double degrees(String field, String hemisphere) {
        int split = field.indexOf('.') - 2;
        double value = Integer.parseInt(field.substring(0, split)) + Double.parseDouble(field.substring(split)) / 60;
        return "SW".contains(hemisphere) ? -value : value;
    }

    static long convert(int seconds) {
        List<Fix> track = new ArrayList<>();
        double speedTotal = 0;
        int damaged = 0;
        for (String line : transmit(seconds).lines().toList()) {
            Matcher parts = SENTENCE.matcher(line);
            if (!parts.matches() || checkByte(parts.group("body")) != Integer.parseInt(parts.group("check"), 16)) {
                damaged++;
                continue;
            }
            String[] fields = parts.group("body").split(",");
            switch (fields[0]) {
                case "GPGGA" -> track.add(new Fix(fields[1].replaceFirst("(..)(..)(..)", "$1:$2:$3"),
                        degrees(fields[2], fields[3]), degrees(fields[4], fields[5]), Integer.parseInt(fields[6])));
                case "GPVTG" -> speedTotal += Double.parseDouble(fields[3]);
                default -> throw new IllegalArgumentException("unknown sentence " + fields[0]);
            }
        }
        StringBuilder xml = new StringBuilder();
        for (Fix fix : track) {
            xml.append("<point time=\"" + fix.time() + "\" lat=\"" + Math.round(fix.latitude() * 1e6)
                    + "\" lon=\"" + Math.round(fix.longitude() * 1e6) + "\" sat=\"" + fix.satellites() + "\"/>\n");
        }
        return (xml.toString().hashCode() * 31L + damaged) * 31 + Math.round(speedTotal);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -286038851724L, () -> convert(1800));
    }
}
