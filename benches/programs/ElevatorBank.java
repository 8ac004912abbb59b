import java.util.*;
import java.util.stream.Stream;

/** Compares dispatch policies for the elevators of an office tower, tick by tick. */
public class ElevatorBank {
    static final int FLOORS = 30;

    record Passenger(int origin, int destination, int calledAt) {}

    enum Direction { UP, DOWN, IDLE }

    interface Policy {
        int cost(Elevator elevator, Passenger passenger);
    }

    static class Nearest implements Policy {
        public int cost(Elevator elevator, Passenger passenger) {
            return Math.abs(elevator.floor - passenger.origin());
        }
    }

    static class LeastBusy implements Policy {
        public int cost(Elevator elevator, Passenger passenger) {
            return elevator.waiting.size() + elevator.riding.size();
        }
    }

    static class OnTheWay extends Nearest {
        @Override
        public int cost(Elevator elevator, Passenger passenger) {
            Direction heading = elevator.direction;
            boolean ahead = heading == Direction.IDLE || heading == elevator.towards(passenger.origin());
            return super.cost(elevator, passenger) + (ahead ? 0 : FLOORS);
        }
    }

    static class Elevator {
        final List<Passenger> waiting = new ArrayList<>();
        final List<Passenger> riding = new ArrayList<>();
        Direction direction = Direction.IDLE;
        int floor;
        long travelTime;

        Direction towards(int target) {
            return target > floor ? Direction.UP : target < floor ? Direction.DOWN : Direction.IDLE;
        }

        void tick(int now) {
            for (Passenger rider : riding) if (rider.destination() == floor) travelTime += now - rider.calledAt();
            riding.removeIf(rider -> rider.destination() == floor);
            for (Iterator<Passenger> queue = waiting.iterator(); queue.hasNext() && riding.size() < 12; ) {
                Passenger passenger = queue.next();
                if (passenger.origin() != floor) continue;
                riding.add(passenger);
                queue.remove();
            }
            if (!riding.isEmpty()) direction = towards(riding.get(0).destination());
            else direction = waiting.isEmpty() ? Direction.IDLE : towards(waiting.get(0).origin());
            floor += switch (direction) {
                case UP -> 1;
                case DOWN -> -1;
                case IDLE -> 0;
            };
        }
    }

    static long compare(int ticks) {
        long checksum = 0;
        for (Policy policy : List.of(new Nearest(), new LeastBusy(), new OnTheWay())) {
            Random random = new Random(9);
            List<Elevator> elevators = Stream.generate(Elevator::new).limit(6).toList();
            for (int now = 0; now < ticks; now++) {
                if (random.nextInt(10) < 7) {
                    Passenger call = new Passenger(random.nextInt(FLOORS), random.nextInt(FLOORS), now);
                    Collections.min(elevators, Comparator.comparingInt(e -> policy.cost(e, call))).waiting.add(call);
                }
                for (Elevator elevator : elevators) elevator.tick(now);
            }
            for (Elevator elevator : elevators) checksum = checksum * 31 + elevator.travelTime;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 8926577706251958701L, () -> compare(18_000));
    }
}
