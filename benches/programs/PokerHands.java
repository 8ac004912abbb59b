import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Deals poker tables and ranks the hands with streams, records and enums. */
public class PokerHands {
    enum Suit { CLUBS, DIAMONDS, HEARTS, SPADES }

    enum Category { HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH }

    record Card(int rank, Suit suit) {}

    record Showing(int seat, Category category, int kickers) {}

    static final Comparator<Showing> STRENGTH =
            Comparator.comparing(Showing::category).thenComparingInt(Showing::kickers);

    static Showing evaluate(int seat, List<Card> hand) {
        Map<Integer, Long> counts = hand.stream().collect(Collectors.groupingBy(Card::rank, Collectors.counting()));
        List<Integer> ranks = counts.entrySet().stream()
                .sorted(Map.Entry.<Integer, Long>comparingByValue()
                        .thenComparing(Map.Entry.comparingByKey()).reversed())
                .map(Map.Entry::getKey)
                .toList();
        boolean flush = hand.stream().allMatch(card -> card.suit() == hand.get(0).suit());
        boolean straight = ranks.size() == 5 && ranks.get(0) - ranks.get(4) == 4;
        long largestGroup = counts.get(ranks.get(0));
        Category category = switch (ranks.size()) {
            case 2 -> largestGroup == 4 ? Category.QUADS : Category.FULL_HOUSE;
            case 3 -> largestGroup == 3 ? Category.TRIPS : Category.TWO_PAIR;
            case 4 -> Category.PAIR;
            default -> {
                if (straight) yield flush ? Category.STRAIGHT_FLUSH : Category.STRAIGHT;
                yield flush ? Category.FLUSH : Category.HIGH_CARD;
            }
        };
        return new Showing(seat, category, ranks.stream().reduce(0, (packed, rank) -> packed * 15 + rank));
    }

    static Showing playRound(List<Card> deck, Random random) {
        Collections.shuffle(deck, random);
        return IntStream.range(0, 8)
                .mapToObj(seat -> evaluate(seat, deck.subList(seat * 5, seat * 5 + 5)))
                .max(STRENGTH)
                .orElseThrow();
    }

    static long play(int rounds) {
        Random random = new Random(52);
        List<Card> deck = Arrays.stream(Suit.values())
                .flatMap(suit -> IntStream.rangeClosed(2, 14).mapToObj(rank -> new Card(rank, suit)))
                .collect(Collectors.toCollection(ArrayList::new));
        Map<Category, Long> totals = Stream.generate(() -> playRound(deck, random))
                .limit(rounds)
                .collect(Collectors.groupingBy(Showing::category, () -> new EnumMap<>(Category.class),
                        Collectors.summingLong(winner -> winner.kickers() * 8L + winner.seat())));
        return totals.values().stream().reduce(0L, (checksum, total) -> checksum * 1_000_003 + total);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 5223126211411742736L, () -> play(2400));
    }
}
