import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Sends packets through a network of many kinds of node: interface and virtual calls with several receivers. */
public class EventSimulation {
    static final class Packet {
        int payload, hops;
        Packet next;
    }

    interface Listener {
        void seen(Packet packet);
    }

    abstract static class Station {
        final List<Listener> listeners = new ArrayList<>();
        final Station[] links = new Station[2];
        Packet first, last;
        boolean isScheduled;

        abstract int route(Packet packet);

        void accept(Packet packet, ArrayDeque<Station> schedule) {
            packet.next = null;
            if (first == null) first = packet;
            else last.next = packet;
            last = packet;
            if (!isScheduled) schedule.add(this);
            isScheduled = true;
        }

        void work(ArrayDeque<Station> schedule) {
            Packet packet = first;
            first = packet.next;
            isScheduled = first != null;
            if (isScheduled) schedule.add(this);
            packet.hops++;
            for (Listener listener : listeners) listener.seen(packet);
            links[route(packet) & 1].accept(packet, schedule);
        }
    }

    static final class Splitter extends Station {
        int turn;

        @Override int route(Packet packet) { return turn++; }
    }

    static final class Scrambler extends Station {
        @Override int route(Packet packet) { return (packet.payload = packet.payload * 1103515245 + 12345) >>> 16; }
    }

    static final class Filter extends Station {
        @Override int route(Packet packet) { return packet.payload % 3 == 0 ? 1 : 0; }
    }

    static final class Relay extends Station {
        @Override int route(Packet packet) { return 0; }
    }

    static long simulate(int events) {
        long[] totals = new long[3];
        Listener[] listeners = {
            packet -> totals[0]++, packet -> totals[1] += packet.hops, packet -> totals[2] ^= packet.payload,
        };
        Station[] stations = new Station[64];
        java.util.Arrays.setAll(stations, i -> switch (i % 4) {
            case 0 -> new Splitter();
            case 1 -> new Scrambler();
            case 2 -> new Filter();
            default -> new Relay();
        });
        ArrayDeque<Station> schedule = new ArrayDeque<>();
        for (int i = 0; i < stations.length; i++) {
            stations[i].links[0] = stations[(i + 1) % stations.length];
            stations[i].links[1] = stations[(i * 5 + 3) % stations.length];
            for (int k = 0; k < i % 3; k++) stations[i].listeners.add(listeners[(i + k) % 3]);
            stations[i].accept(new Packet(), schedule);
        }
        for (int event = 0; event < events; event++) schedule.poll().work(schedule);
        return totals[0] + totals[1] + totals[2];
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 3043227283L, () -> simulate(800_000));
    }
}
