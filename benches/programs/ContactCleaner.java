import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cleans an untidy address book: splits rows, normalises names and phone numbers, and merges by sound. */
public class ContactCleaner {
    static final String[] GIVEN = {"anna", "BORIS", "Chloé", "dmitri", "Elena", "farid", "GRETA", "Hugo", "inès"};
    static final String[] SYLLABLES = {"mar", "tin", "son", "berg", "ko", "val", "schmi", "dt", "ro", "lee", "wick"};
    static final String[] PHONE_STYLES = {"(%03d) %03d-%04d", "%03d.%03d.%04d", "+1 %03d %03d %04d", "%d/%d/%d"};
    static final Pattern SEPARATOR = Pattern.compile("\\s*[;|]\\s*");
    static final Pattern PHONE = Pattern.compile("(?:\\+1 )?\\(?(\\d{3})\\)?[ .](\\d{3})[-. ](\\d{4})");
    static final Pattern EMAIL = Pattern.compile("[\\w.]+@[\\w-]+(\\.\\w{2,})+");
    static final String SOUND_GROUPS = "01230120022455012623010202";

    static String untidyRow(Random random) {
        String given = GIVEN[random.nextInt(GIVEN.length)];
        String family = "";
        for (int i = 0; i < 3; i++) family += SYLLABLES[random.nextInt(SYLLABLES.length)];
        String phone = String.format(Locale.ROOT, PHONE_STYLES[random.nextInt(PHONE_STYLES.length)],
                200 + random.nextInt(700), random.nextInt(1000), random.nextInt(10_000));
        String name = random.nextBoolean() ? given + "  " + family : family.toUpperCase(Locale.ROOT) + ", " + given;
        return "  " + name + " ; " + phone + "|" + given + "." + family + "@Example.org ";
    }

    static String capitalize(String word) {
        return Character.toUpperCase(word.charAt(0)) + word.substring(1).toLowerCase(Locale.ROOT);
    }

    static String soundCode(String name) {
        StringBuilder code = new StringBuilder().append(name.charAt(0));
        char last = '0';
        for (char letter : name.substring(1).toCharArray()) {
            char group = SOUND_GROUPS.charAt(letter - 'a');
            if (group != '0' && group != last) code.append(group);
            last = group;
        }
        return (code + "0000").substring(0, 5);
    }

    static long clean(int rows) {
        Random random = new Random(555);
        Map<String, List<String>> bySound = new TreeMap<>();
        for (int row = 0; row < rows; row++) {
            String[] fields = SEPARATOR.split(untidyRow(random).trim());
            boolean familyFirst = fields[0].contains(",");
            String[] names = fields[0].split(",?\\s+");
            String given = capitalize(names[familyFirst ? 1 : 0]);
            String family = capitalize(names[familyFirst ? 0 : 1]);
            Matcher phone = PHONE.matcher(fields[1]);
            String number = phone.matches() ? String.join("-", phone.group(1), phone.group(2), phone.group(3)) : "?";
            String email = EMAIL.matcher(fields[2]).matches() ? fields[2].toLowerCase(Locale.ROOT) : "invalid";
            String card = String.format("%-28s %12s <%s>", family + ", " + given, number, email);
            bySound.computeIfAbsent(soundCode(family), key -> new ArrayList<>()).add(card);
        }
        long checksum = 0;
        for (List<String> cards : bySound.values()) {
            cards.sort(String.CASE_INSENSITIVE_ORDER);
            checksum = checksum * 31 + String.join("\n", cards).hashCode();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 8534915888096174357L, () -> clean(2200));
    }
}
