import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns seasons of football results into league tables and scorer charts with stream collectors. */
public class LeagueTables {
    record Goal(String team, int shirt, int minute) {}

    record Match(String home, String away, List<Goal> goals) {
        int goalsBy(String team) {
            return (int) goals.stream().filter(goal -> goal.team().equals(team)).count();
        }

        Stream<Standing> standings() {
            int homeGoals = goalsBy(home), awayGoals = goalsBy(away);
            return Stream.of(Standing.of(home, homeGoals, awayGoals), Standing.of(away, awayGoals, homeGoals));
        }
    }

    record Standing(String team, int points, int scored, int conceded) {
        static Standing of(String team, int scored, int conceded) {
            return new Standing(team, scored > conceded ? 3 : scored == conceded ? 1 : 0, scored, conceded);
        }

        Standing plus(Standing other) {
            return new Standing(team, points + other.points, scored + other.scored, conceded + other.conceded);
        }
    }

    static final Comparator<Standing> TABLE_ORDER = Comparator.comparingInt(Standing::points)
            .thenComparingInt(standing -> standing.scored() - standing.conceded())
            .reversed()
            .thenComparing(Standing::team);

    static Match play(String home, String away, Random random) {
        List<Goal> goals = random.ints(random.nextInt(6), 1, 91).sorted()
                .mapToObj(minute -> new Goal(random.nextInt(9) < 5 ? home : away, 2 + random.nextInt(10), minute))
                .toList();
        return new Match(home, away, goals);
    }

    static long season(List<String> teams, Random random) {
        List<Match> matches = teams.stream()
                .flatMap(home -> teams.stream()
                        .filter(Predicate.not(home::equals))
                        .map(away -> play(home, away, random)))
                .toList();
        long table = matches.stream()
                .flatMap(Match::standings)
                .collect(Collectors.toMap(Standing::team, Function.identity(), Standing::plus))
                .values().stream()
                .sorted(TABLE_ORDER)
                .mapToLong(standing -> standing.team().hashCode() + standing.points())
                .reduce(0, (hash, row) -> hash * 31 + row);
        String topScorers = matches.stream()
                .flatMap(match -> match.goals().stream())
                .collect(Collectors.groupingBy(goal -> goal.team() + "#" + goal.shirt(), Collectors.counting()))
                .entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(10)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(", "));
        long lateDrama = matches.stream()
                .filter(match -> match.goals().stream().anyMatch(goal -> goal.minute() > 85))
                .count();
        return table + topScorers.hashCode() * lateDrama;
    }

    static long history(int seasons) {
        Random random = new Random(1888);
        List<String> teams = IntStream.rangeClosed(1, 20).mapToObj(number -> "Club " + number).toList();
        return IntStream.range(0, seasons).mapToLong(year -> season(teams, random)).reduce(0, (a, b) -> a * 31 + b);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 8757443246641954418L, () -> history(26));
    }
}
