import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Simulates rabbits, deer and wolves that graze, hunt and breed on a wrapping meadow. */
public class Ecosystem {
    static final int SIZE = 64;

    interface Prey {
        int nourishment();
    }

    abstract class Animal {
        int x = random.nextInt(SIZE), y = random.nextInt(SIZE), energy = 20;

        abstract void feed();

        abstract Animal offspring();

        int speed() { return 1; }

        void live(List<Animal> newborn) {
            if (occupant[x][y] == this) occupant[x][y] = null;
            if (energy <= 0) return;
            x = Math.floorMod(x + random.nextInt(2 * speed() + 1) - speed(), SIZE);
            y = Math.floorMod(y + random.nextInt(2 * speed() + 1) - speed(), SIZE);
            feed();
            occupant[x][y] = this;
            energy -= speed();
            if (energy > 50) {
                energy -= 25;
                newborn.add(offspring());
            }
        }
    }

    abstract class Grazer extends Animal implements Prey {
        @Override void feed() {
            energy += Math.min(6, (day - grazedOn[x][y]) / 3);
            grazedOn[x][y] = day;
        }
    }

    class Rabbit extends Grazer {
        @Override Animal offspring() { return new Rabbit(); }
        @Override public int nourishment() { return 12; }
    }

    class Deer extends Grazer {
        @Override int speed() { return 2; }
        @Override Animal offspring() { return new Deer(); }
        @Override public int nourishment() { return 30; }
    }

    class Wolf extends Animal {
        @Override int speed() { return 2; }
        @Override Animal offspring() { return new Wolf(); }

        @Override void feed() {
            Animal other = occupant[x][y];
            if (other instanceof Prey prey && other.energy > 0) {
                energy += prey.nourishment();
                other.energy = 0;
            }
        }
    }

    private final Random random = new Random(2024);
    private final Animal[][] occupant = new Animal[SIZE][SIZE];
    private final int[][] grazedOn = new int[SIZE][SIZE];
    private int day;

    long simulate(int days) {
        List<Animal> animals = new ArrayList<>();
        long checksum = 0;
        for (day = 20; day < 20 + days; day++) {
            List<Animal> newborn = new ArrayList<>(List.of(new Rabbit(), new Deer(), new Deer(), new Wolf()));
            for (Animal animal : animals) animal.live(newborn);
            animals.removeIf(animal -> animal.energy <= 0);
            animals.addAll(newborn);
            for (Animal animal : animals) checksum = checksum * 31 + animal.energy + animal.x;
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 4157265872624704638L, () -> new Ecosystem().simulate(500));
    }
}
