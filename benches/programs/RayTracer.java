import java.util.ArrayList;
import java.util.List;

/** Traces reflecting spheres over a floor with immutable vectors: inlining and escape analysis. */
public class RayTracer {
    record Vector(double x, double y, double z) {
        Vector plus(Vector o) { return new Vector(x + o.x, y + o.y, z + o.z); }
        Vector minus(Vector o) { return new Vector(x - o.x, y - o.y, z - o.z); }
        Vector times(double k) { return new Vector(x * k, y * k, z * k); }
        double dot(Vector o) { return x * o.x + y * o.y + z * o.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) { return origin.plus(direction.times(distance)); }
    }

    record Hit(Surface surface, double distance) {}

    interface Surface {
        /** The distance along the ray, or a negative number for a miss. */
        double intersect(Ray ray);

        Vector normalAt(Vector point);
    }

    record Sphere(Vector centre, double radius) implements Surface {
        public double intersect(Ray ray) {
            Vector toCentre = centre.minus(ray.origin());
            double along = toCentre.dot(ray.direction());
            double discriminant = along * along - toCentre.dot(toCentre) + radius * radius;
            return discriminant < 0 ? -1 : along - Math.sqrt(discriminant);
        }

        public Vector normalAt(Vector point) { return point.minus(centre).unit(); }
    }

    record Floor(double height) implements Surface {
        public double intersect(Ray ray) { return (height - ray.origin().y()) / ray.direction().y(); }

        public Vector normalAt(Vector point) { return new Vector(0, 1, 0); }
    }

    static final Vector TO_LIGHT = new Vector(1, 2, -1).unit();

    static Hit nearest(List<Surface> scene, Ray ray) {
        Hit nearest = null;
        for (Surface surface : scene) {
            double distance = surface.intersect(ray);
            if (distance > 1e-6 && distance < (nearest == null ? 1e6 : nearest.distance())) {
                nearest = new Hit(surface, distance);
            }
        }
        return nearest;
    }

    static double brightness(List<Surface> scene, Ray ray, int bounces) {
        Hit hit = nearest(scene, ray);
        if (hit == null) return 0.1;
        Vector point = ray.at(hit.distance()), normal = hit.surface().normalAt(point);
        double direct = nearest(scene, new Ray(point, TO_LIGHT)) == null ? Math.max(0, normal.dot(TO_LIGHT)) : 0;
        if (bounces == 0) return direct;
        Vector reflected = ray.direction().minus(normal.times(2 * normal.dot(ray.direction())));
        return 0.7 * direct + 0.3 * brightness(scene, new Ray(point, reflected), bounces - 1);
    }

    static long render(int size) {
        List<Surface> scene = new ArrayList<>(List.of(new Floor(-1)));
        for (int i = 0; i < 9; i++) scene.add(new Sphere(new Vector(i % 3 * 2 - 2, i % 2, 4 + i / 3 * 2), 0.8));
        long checksum = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                Vector direction = new Vector((double) column / size - 0.5, 0.5 - (double) row / size, 0.8).unit();
                checksum = checksum * 31
                        + (int) (255 * brightness(scene, new Ray(new Vector(0, 0.5, 0), direction), 3));
            }
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 5979870686794824020L, () -> render(300));
    }
}
