import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Replays parcel tracking events, modelled as sealed records, into delivery statistics per depot. */
public class ParcelTracking {
    sealed interface Event permits Accepted, Scanned, Delayed, Delivered {
        int parcel();

        int hour();
    }

    record Accepted(int parcel, int hour, int grams) implements Event {}

    record Scanned(int parcel, int hour, String depot) implements Event {}

    record Delayed(int parcel, int hour, String reason) implements Event {}

    record Delivered(int parcel, int hour, boolean signed) implements Event {}

    record Journey(int start, int grams, List<String> depots, int delays, Optional<Integer> hours) {
        static final Journey UNKNOWN = new Journey(0, 0, List.of(), 0, Optional.empty());

        Journey after(Event event) {
            if (event instanceof Accepted intake) return new Journey(event.hour(), intake.grams(), depots, 0, hours);
            if (event instanceof Scanned scan) {
                List<String> route = Stream.concat(depots.stream(), Stream.of(scan.depot())).distinct().toList();
                return new Journey(start, grams, route, delays, hours);
            }
            if (event instanceof Delayed) return new Journey(start, grams, depots, delays + 1, hours);
            return new Journey(start, grams, depots, delays, Optional.of(event.hour() - start));
        }
    }

    static final List<String> DEPOTS = List.of("Leeds", "Lyon", "Graz", "Porto", "Turku", "Gdansk", "Bari", "Ghent");

    static Stream<Event> history(int parcel, Random random) {
        Stream.Builder<Event> events = Stream.builder();
        int hour = random.nextInt(700);
        events.add(new Accepted(parcel, hour, 100 + random.nextInt(9000)));
        for (int stops = 1 + random.nextInt(5); stops > 0; stops--) {
            events.add(new Scanned(parcel, hour += 1 + random.nextInt(12), DEPOTS.get(random.nextInt(DEPOTS.size()))));
            if (random.nextInt(6) == 0) events.add(new Delayed(parcel, hour += 24, "weather"));
        }
        if (random.nextInt(20) > 0) events.add(new Delivered(parcel, hour + 3, random.nextBoolean()));
        return events.build();
    }

    static Journey replay(List<Event> events) {
        Journey journey = Journey.UNKNOWN;
        for (Event event : events) journey = journey.after(event);
        return journey;
    }

    static long report(int parcels) {
        Random random = new Random(404);
        Map<Integer, Journey> journeys = IntStream.range(0, parcels).boxed()
                .flatMap(parcel -> history(parcel, random))
                .sorted(Comparator.comparingInt(Event::hour))
                .collect(Collectors.groupingBy(Event::parcel,
                        Collectors.collectingAndThen(Collectors.toList(), ParcelTracking::replay)));
        Map<String, IntSummaryStatistics> hoursByDepot = journeys.values().stream()
                .filter(journey -> journey.hours().isPresent())
                .flatMap(journey -> journey.depots().stream().map(depot -> Map.entry(depot, journey.hours().get())))
                .collect(Collectors.groupingBy(Map.Entry::getKey, TreeMap::new,
                        Collectors.summarizingInt(Map.Entry::getValue)));
        long refunds = journeys.values().stream()
                .filter(journey -> journey.delays() > 1 || journey.hours().map(hours -> hours > 48).orElse(true))
                .mapToLong(Journey::grams)
                .sum();
        return hoursByDepot.values().stream()
                .mapToLong(hours -> hours.getSum() * hours.getMax() + hours.getCount())
                .reduce(refunds, (checksum, value) -> checksum * 31 + value);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 8036690564673566464L, () -> report(7000));
    }
}
