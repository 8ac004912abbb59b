import java.util.ArrayList;
import java.util.Collection;
import java.util.Random;

/** Counts the distinct visitors in a log, slowly. docs/tools.md finds out why. */
public class Visitors {
    static int countDistinct(String[] log) {
        Collection<String> seen = new ArrayList<>();
        for (String visitor : log) {
            if (!seen.contains(visitor)) seen.add(visitor);
        }
        return seen.size();
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        String[] log = new String[20_000];
        for (int i = 0; i < log.length; i++) log[i] = "visitor" + random.nextInt(3_000);
        System.out.println(countDistinct(log));
    }
}
