import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Evaluates a small Lisp: boxed values, chains of instanceof, string switches and maps as scopes. */
public class LispEvaluator {
    record Scope(Map<String, Object> names, Scope outer) {
        Object find(String name) { return names.containsKey(name) ? names.get(name) : outer.find(name); }
    }

    record Closure(List<?> parameters, Object body, Scope scope) {}

    static final String PROGRAM = """
            (begin (define fib (lambda (n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))))
                   (define twice (lambda (f) (lambda (x) (f (f x)))))
                   (define repeat (lambda (n f x) (if (< n 1) x (repeat (- n 1) f (f x)))))
                   (+ (fib 21) (repeat 150 (twice (twice (twice (twice (lambda (x) (+ x 3)))))) 0)))""";

    static Object parse(String token, Iterator<String> rest) {
        if (!token.equals("(")) return Character.isDigit(token.charAt(0)) ? Long.valueOf(token) : token;
        List<Object> items = new ArrayList<>();
        for (String next = rest.next(); !next.equals(")"); next = rest.next()) items.add(parse(next, rest));
        return items;
    }

    @SuppressWarnings("unchecked")
    static Object evaluate(Object form, Scope scope) {
        if (form instanceof String name) return scope.find(name);
        if (!(form instanceof List<?> list)) return form;
        switch (list.get(0) instanceof String head ? head : "") {
            case "if": return evaluate(list.get((Boolean) evaluate(list.get(1), scope) ? 2 : 3), scope);
            case "define": return scope.names.put((String) list.get(1), evaluate(list.get(2), scope));
            case "lambda": return new Closure((List<?>) list.get(1), list.get(2), scope);
            default:
        }
        List<Object> values = new ArrayList<>(list.size());
        for (Object item : list) values.add(evaluate(item, scope));
        if (values.get(0) instanceof Closure closure) {
            Scope inner = new Scope(new HashMap<>(), closure.scope);
            for (int i = 1; i < values.size(); i++) {
                inner.names.put((String) closure.parameters.get(i - 1), values.get(i));
            }
            return evaluate(closure.body, inner);
        }
        return values.stream().skip(1).filter(value -> value != null)
                .reduce((BinaryOperator<Object>) values.get(0)).get();
    }

    static long run() {
        Map<String, BinaryOperator<Object>> builtIn = Map.of("begin", (a, b) -> b, "<", (a, b) -> (Long) a < (Long) b,
                "+", (a, b) -> (Long) a + (Long) b, "-", (a, b) -> (Long) a - (Long) b);
        Iterator<String> tokens = List.of(PROGRAM.replace("(", "( ").replace(")", " )").split("\\s+")).iterator();
        return (Long) evaluate(parse(tokens.next(), tokens), new Scope(new HashMap<>(builtIn), null));
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 18146L, LispEvaluator::run);
    }
}
