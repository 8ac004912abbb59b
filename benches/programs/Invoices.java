import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Parses, totals and prints invoices: BigDecimal, dates, number conversion and formatting. */
public class Invoices {
    enum Region { NORTH, SOUTH, EAST, WEST }

    record Line(Region region, LocalDate date, int quantity, BigDecimal price, double discount) {
        static Line parse(String text) {
            String[] cells = text.split(",");
            return new Line(Region.valueOf(cells[0].toUpperCase()), LocalDate.parse(cells[1]),
                    Integer.parseInt(cells[2]), new BigDecimal(cells[3]), Double.parseDouble(cells[4]));
        }

        Optional<BigDecimal> total() {
            return Optional.of(price).filter(unused -> date.getDayOfWeek().getValue() < 7)
                    .map(each -> each.multiply(BigDecimal.valueOf(quantity)).multiply(BigDecimal.valueOf(1 - discount)))
                    .map(total -> total.setScale(2, RoundingMode.HALF_EVEN));
        }
    }

    static long settle(int count) {
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            rows.add(new StringJoiner(",").add(Region.values()[i % 4].name().toLowerCase())
                    .add(LocalDate.of(2020, 1, 1).plusDays(i).toString()).add(Integer.toString(i % 50))
                    .add(i % 997 + "." + i % 90).add(Double.toString(i % 8 / 16.0)).toString());
        }
        Map<Region, BigDecimal> totals = new EnumMap<>(Region.class);
        long checksum = 0;
        for (String row : rows) {
            Line line = Line.parse(row);
            BigDecimal total = line.total().orElse(BigDecimal.ZERO);
            totals.merge(line.region, total, BigDecimal::add);
            checksum += String.format(java.util.Locale.ROOT, "%-6s %5d %10.2f", line.region, line.quantity, total)
                    .hashCode();
        }
        return checksum + totals.toString().hashCode();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 172701963343L, () -> settle(12_000));
    }
}
