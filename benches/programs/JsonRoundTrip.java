import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes and parses JSON: recursive descent, StringBuilder, type tests and small collections. */
public class JsonRoundTrip {
    static void write(Object value, StringBuilder out) {
        if (value instanceof Map<?, ?> object) {
            String separator = "";
            out.append('{');
            for (var member : object.entrySet()) {
                write(member.getKey(), out.append(separator));
                write(member.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof List<?> array) {
            out.append('[');
            for (int i = 0; i < array.size(); i++) write(array.get(i), i == 0 ? out : out.append(','));
            out.append(']');
        } else if (value instanceof String text) {
            out.append('"').append(text.replace("\"", "\\\"")).append('"');
        } else {
            out.append(value);
        }
    }

    static final class Parser {
        private final String text;
        private int position;

        Parser(String text) { this.text = text; }

        private boolean accept(String token) {
            boolean found = text.startsWith(token, position);
            if (found) position += token.length();
            return found;
        }

        Object value() {
            if (accept("\"")) return string();
            if (accept("{")) return object();
            if (accept("[")) return array();
            if (accept("true")) return true;
            if (accept("false")) return false;
            int start = position;
            while (Character.isDigit(text.charAt(position))) position++;
            return Long.valueOf(text.substring(start, position));
        }

        private String string() {
            StringBuilder string = new StringBuilder();
            for (char c; (c = text.charAt(position++)) != '"'; ) string.append(c == '\\' ? text.charAt(position++) : c);
            return string.toString();
        }

        private Map<Object, Object> object() {
            Map<Object, Object> object = new LinkedHashMap<>();
            while (!accept("}")) {
                Object key = value();
                accept(":");
                object.put(key, value());
                accept(",");
            }
            return object;
        }

        private List<Object> array() {
            List<Object> array = new ArrayList<>();
            while (!accept("]")) {
                array.add(value());
                accept(",");
            }
            return array;
        }
    }

    static long roundTrip(int count) {
        List<Object> orders = new ArrayList<>();
        for (long id = 0; id < count; id++) {
            orders.add(Map.of(
                    "id", id * 7919,
                    "customer", Map.of("name", "Customer \"" + id % 311 + "\"", "active", id % 3 != 0),
                    "quantities", List.of(id % 7, id % 11, id % 1300)));
        }
        StringBuilder json = new StringBuilder();
        write(orders, json);
        Object parsed = new Parser(json.toString()).value();
        if (!parsed.equals(orders)) throw new AssertionError("the round trip changed the orders");
        return 31L * parsed.hashCode() + json.length();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -21236409946L, () -> roundTrip(17_000));
    }
}
