import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** Counts ranked-choice elections by instant runoff and by pairwise contests, with generic tallies. */
public class RankedBallots {
    record Pair<A, B>(A first, B second) {}

    static class Tally<T> {
        private final Map<T, Integer> counts = new HashMap<>();

        void add(T key) {
            counts.put(key, get(key) + 1);
        }

        int get(T key) {
            return counts.getOrDefault(key, 0);
        }
    }

    static <C extends Comparable<C>> List<C> eliminationOrder(List<C> candidates, List<List<C>> ballots) {
        Map<C, List<Deque<C>>> piles = new TreeMap<>();
        for (C candidate : candidates) piles.put(candidate, new ArrayList<>());
        for (List<C> ballot : ballots) piles.get(ballot.get(0)).add(new LinkedList<>(ballot));
        List<C> eliminated = new ArrayList<>();
        while (!piles.isEmpty()) {
            C loser = Collections.min(piles.keySet(), Comparator.comparing(candidate -> piles.get(candidate).size()));
            eliminated.add(loser);
            for (Deque<C> ballot : piles.remove(loser)) {
                while (!ballot.isEmpty() && !piles.containsKey(ballot.peek())) ballot.poll();
                if (!ballot.isEmpty()) piles.get(ballot.peek()).add(ballot);
            }
        }
        return eliminated;
    }

    static <C> Map<C, Integer> pairwiseMargins(List<C> candidates, List<List<C>> ballots) {
        Tally<Pair<C, C>> preferred = new Tally<>();
        for (List<C> ballot : ballots) {
            Set<C> below = new HashSet<>(candidates);
            for (C choice : ballot) {
                below.remove(choice);
                for (C other : below) preferred.add(new Pair<>(choice, other));
            }
        }
        Map<C, Integer> worstMargins = new LinkedHashMap<>();
        for (C candidate : candidates) {
            for (C rival : candidates) {
                if (candidate.equals(rival)) continue;
                int margin = preferred.get(new Pair<>(candidate, rival)) - preferred.get(new Pair<>(rival, candidate));
                worstMargins.merge(candidate, margin, Math::min);
            }
        }
        return worstMargins;
    }

    static long count(int districts, int voters) {
        Random random = new Random(1918);
        List<String> candidates = List.of("Abara", "Brandt", "Costa", "Dubois", "Eriksen", "Fujita", "Gill", "Horvat");
        long checksum = 0;
        for (int district = 0; district < districts; district++) {
            List<List<String>> ballots = new ArrayList<>();
            for (int voter = 0; voter < voters; voter++) {
                List<String> ranking = new ArrayList<>(candidates);
                Collections.shuffle(ranking, random);
                ballots.add(ranking.subList(0, 2 + random.nextInt(5)));
            }
            checksum = checksum * 31 + eliminationOrder(candidates, ballots).hashCode();
            for (int margin : pairwiseMargins(candidates, ballots).values()) checksum = checksum * 31 + margin;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -4252780302321368091L, () -> count(8, 1200));
    }
}
