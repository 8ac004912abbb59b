// Closures, generators, regular expressions, JSON and calls to and from Java.
function* primes() {
    var found = [];
    for (var n = 2; ; n++) {
        if (found.every(p => p * p > n || n % p)) {
            found.push(n);
            yield n;
        }
    }
}
var source = primes(), first = [];
while (first.length < 400) first.push(source.next().value);
print(first.slice(-5), first.reduce((a, b) => a + b));

var counts = new Map();
first.join(" ").replace(/(\d)\b/g, (_, digit) => counts.set(digit, (counts.get(digit) || 0) + 1));
print(JSON.stringify(Array.from(counts).sort()));
print(JSON.parse('{"a": [1, 2.5e-7, {"b": null}]}').a[1].toExponential(3), (255.5).toString(16), BigInt(2) ** BigInt(100));

var list = new java.util.ArrayList();
first.forEach(p => list.add(String(p * 7919 % 1000)));
java.util.Collections.sort(list, new java.util.Comparator({ compare: (a, b) => b - a }));
print(list.subList(0, 6));

var task = new JavaAdapter(java.util.TimerTask, { run: () => print("in", java.lang.Thread.currentThread().getName()) });
var worker = new java.lang.Thread(task, "worker");
worker.start();
worker.join();
try {
    list.get(-1);
} catch (error) {
    print(error.javaException);
}
