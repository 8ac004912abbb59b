import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** A short program that starts the machinery behind records, lambdas, streams and formatting. */
public class ShortScript {
    record Peak(String name, int metres) {}

    public static void main(String[] args) {
        var peaks = List.of(new Peak("Merapi", 2910), new Peak("Bromo", 2329), new Peak("Semeru", 3676));
        String report = peaks.stream()
                .filter(peak -> peak.metres() > 2500)
                .sorted(Comparator.comparingInt(Peak::metres).reversed())
                .map(peak -> String.format("%s %d m", peak.name(), peak.metres()))
                .collect(Collectors.joining(", ")) + "; " + peaks.get(1);
        System.out.println(report);
        if (!report.equals("Semeru 3676 m, Merapi 2910 m; Peak[name=Bromo, metres=2329]")) System.exit(1);
    }
}
