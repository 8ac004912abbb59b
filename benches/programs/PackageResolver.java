import java.util.*;

/** Resolves versioned package dependencies and orders the installation, with sorted maps and sets. */
public class PackageResolver {
    record Version(int major, int minor) implements Comparable<Version> {
        @Override
        public int compareTo(Version other) {
            return major != other.major ? Integer.compare(major, other.major) : Integer.compare(minor, other.minor);
        }
    }

    record Requirement(String name, Version atMost) {}

    record Release(String name, Version version) {}

    private final Map<String, NavigableMap<Version, List<Requirement>>> catalogue = new HashMap<>();

    Map<Release, Set<Release>> resolve(Requirement root) {
        Map<Release, Set<Release>> graph = new LinkedHashMap<>();
        Deque<Release> pending = new ArrayDeque<>(List.of(choose(root)));
        while (!pending.isEmpty()) {
            Release release = pending.pop();
            if (graph.containsKey(release)) continue;
            Set<Release> needed = new LinkedHashSet<>();
            for (Requirement need : catalogue.get(release.name()).get(release.version())) needed.add(choose(need));
            graph.put(release, needed);
            pending.addAll(needed);
        }
        return graph;
    }

    private Release choose(Requirement requirement) {
        NavigableMap<Version, List<Requirement>> versions = catalogue.get(requirement.name());
        Version newest = versions.floorKey(requirement.atMost());
        return new Release(requirement.name(), newest != null ? newest : versions.firstKey());
    }

    static <T> List<T> installOrder(Map<T, Set<T>> graph, Comparator<T> tieBreak) {
        Map<T, Integer> missing = new HashMap<>();
        Map<T, List<T>> dependents = new HashMap<>();
        TreeSet<T> ready = new TreeSet<>(tieBreak);
        graph.forEach((node, needs) -> {
            missing.put(node, needs.size());
            if (needs.isEmpty()) ready.add(node);
            for (T need : needs) dependents.computeIfAbsent(need, key -> new LinkedList<>()).add(node);
        });
        List<T> order = new ArrayList<>();
        while (!ready.isEmpty()) {
            T node = ready.pollFirst();
            order.add(node);
            for (T dependent : dependents.getOrDefault(node, List.of())) {
                if (missing.merge(dependent, -1, Integer::sum) == 0) ready.add(dependent);
            }
        }
        return order;
    }

    static Version anyVersion(Random random) {
        return new Version(random.nextInt(4), random.nextInt(12));
    }

    long installAll(int packages, int projects) {
        Random random = new Random(61);
        for (int id = 0; id < packages; id++) {
            for (int release = 0; release < 5; release++) {
                List<Requirement> needs = new ArrayList<>();
                for (int i = 0; i < Math.min(id, 4); i++) {
                    needs.add(new Requirement("lib-" + random.nextInt(id), anyVersion(random)));
                }
                catalogue.computeIfAbsent("lib-" + id, key -> new TreeMap<>()).put(anyVersion(random), needs);
            }
        }
        Comparator<Release> byName = Comparator.comparing(Release::name).thenComparing(Release::version);
        long checksum = 0;
        for (int project = 1; project <= projects; project++) {
            var graph = resolve(new Requirement("lib-" + (packages - project), anyVersion(random)));
            for (Release step : installOrder(graph, byName)) {
                checksum = checksum * 31 + step.name().hashCode() + step.version().minor();
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 1361311271651958600L, () -> new PackageResolver().installAll(600, 28));
    }
}
