import java.util.Random;

/** Integrates the orbits of a small planetary system: double arithmetic on object fields. */
public class NBody {
    static final class Body {
        double x, y, z, vx, vy, vz, mass;
    }

    static Body[] createSystem(int count) {
        Random random = new Random(7);
        Body[] bodies = new Body[count];
        for (int i = 0; i < count; i++) {
            Body body = bodies[i] = new Body();
            body.mass = i == 0 ? 40 : random.nextDouble() / 50;
            if (i > 0) {
                body.x = 5.0 * i;
                body.z = random.nextDouble() - 0.5;
                body.vy = Math.sqrt(40 / body.x);
            }
        }
        return bodies;
    }

    static void advance(Body[] bodies, double dt) {
        for (int i = 0; i < bodies.length; i++) {
            Body a = bodies[i];
            for (int j = i + 1; j < bodies.length; j++) {
                Body b = bodies[j];
                double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
                double squared = dx * dx + dy * dy + dz * dz;
                double pull = dt / (squared * Math.sqrt(squared));
                a.vx -= dx * b.mass * pull;
                a.vy -= dy * b.mass * pull;
                a.vz -= dz * b.mass * pull;
                b.vx += dx * a.mass * pull;
                b.vy += dy * a.mass * pull;
                b.vz += dz * a.mass * pull;
            }
        }
        for (Body body : bodies) {
            body.x += dt * body.vx;
            body.y += dt * body.vy;
            body.z += dt * body.vz;
        }
    }

    static long simulate(int steps) {
        Body[] bodies = createSystem(5);
        for (int step = 0; step < steps; step++) advance(bodies, 0.01);
        double kineticEnergy = 0;
        for (Body b : bodies) kineticEnergy += 0.5 * b.mass * (b.vx * b.vx + b.vy * b.vy + b.vz * b.vz);
        return Math.round(kineticEnergy * 1e12);
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 93927040183L, () -> simulate(350_000));
    }
}
