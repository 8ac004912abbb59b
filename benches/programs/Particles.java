import java.util.ArrayList;
import java.util.List;

/** Moves and collides particles with immutable vectors: short-lived objects, some of which are stored. */
public class Particles {
    record Vector(double x, double y, double z) {
        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y, z + other.z); }

        Vector minus(Vector other) { return plus(other.times(-1)); }

        Vector times(double scale) { return new Vector(x * scale, y * scale, z * scale); }

        double dot(Vector other) { return x * other.x + y * other.y + z * other.z; }
    }

    record Contact(Particle first, Particle second, Vector gap) {}

    static final class Particle {
        Vector position, velocity = new Vector(0, 0, 0);
    }

    static long simulate(int count, int steps) {
        java.util.Random random = new java.util.Random(11);
        List<Particle> particles = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            particles.add(new Particle());
            particles.get(i).position = new Vector(random.nextDouble(), random.nextDouble(), random.nextDouble());
        }
        long collisions = 0;
        for (int step = 0; step < steps; step++) {
            List<Contact> contacts = new ArrayList<>();
            for (Particle particle : particles) {
                Vector pull = new Vector(0, 0, 0);
                for (Particle other : particles) {
                    if (other == particle) continue;
                    Vector gap = other.position.minus(particle.position);
                    double square = gap.dot(gap);
                    if (square < 0.004) contacts.add(new Contact(particle, other, gap));
                    else pull = pull.plus(gap.times(1e-6 / square));
                }
                particle.velocity = particle.velocity.plus(pull);
            }
            for (Contact contact : contacts) {
                contact.first.velocity = contact.first.velocity.minus(contact.gap.times(0.01));
            }
            for (Particle particle : particles) particle.position = particle.position.plus(particle.velocity);
            collisions += contacts.size();
        }
        return collisions + Double.doubleToLongBits(particles.get(0).position.x);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 4603828240536060499L, () -> simulate(300, 30));
    }
}
