import java.util.LinkedHashMap;
import java.util.Map;

/** Keeps a large least-recently-used cache turning over: promotion, old-to-young pointers and old garbage. */
public class SessionCache {
    static final int CAPACITY = 150_000;

    static final class Session {
        final long[] history = new long[8];
        String page = "/";
        int visits;
    }

    private final Map<Long, Session> sessions = new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Long, Session> eldest) { return size() > CAPACITY; }
    };
    private long firstUser;

    /** Serves users that have not been seen before, so the result is the same each time. */
    long serve(int requests) {
        long checksum = 0;
        int random = 1;
        for (int request = 0; request < requests; request++) {
            random = random * 1103515245 + 12345;
            long user = firstUser + request / 2 + (random >>> 18);
            Session session = sessions.computeIfAbsent(user, key -> new Session());
            session.history[session.visits++ % session.history.length] = request;
            checksum = checksum * 31 + session.history[0] + session.page.length();
            session.page = "/item/" + (random >>> 22);
        }
        firstUser += requests + (1 << 14);
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        SessionCache cache = new SessionCache();
        Harness.run(args, -5678181135260651263L, () -> cache.serve(200_000));
    }
}
