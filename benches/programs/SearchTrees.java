import java.util.TreeMap;

/** Inserts into and searches a balanced tree, a trie, a persistent tree and a TreeMap. */
public class SearchTrees {
    static final class Node {
        final int key;
        int height = 1;
        Node left, right;

        Node(int key) { this.key = key; }
    }

    record Frozen<K extends Comparable<K>>(K key, Frozen<K> left, Frozen<K> right) {
        static <K extends Comparable<K>> Frozen<K> with(Frozen<K> tree, K key) {
            if (tree == null) return new Frozen<>(key, null, null);
            int order = key.compareTo(tree.key);
            if (order == 0) return tree;
            return order < 0 ? new Frozen<>(tree.key, with(tree.left, key), tree.right)
                    : new Frozen<>(tree.key, tree.left, with(tree.right, key));
        }
    }

    static final class Trie {
        final Trie[] children = new Trie[10];
        int count;
    }

    static int height(Node node) { return node == null ? 0 : node.height; }

    static Node measured(Node node) {
        node.height = 1 + Math.max(height(node.left), height(node.right));
        return node;
    }

    static Node rotate(Node node, boolean toRight) {
        Node top = toRight ? node.left : node.right;
        if (toRight) {
            node.left = top.right;
            top.right = node;
        } else {
            node.right = top.left;
            top.left = node;
        }
        measured(node);
        return measured(top);
    }

    static Node insert(Node node, int key) {
        if (node == null) return new Node(key);
        if (key < node.key) node.left = insert(node.left, key);
        else if (key > node.key) node.right = insert(node.right, key);
        int balance = height(measured(node).left) - height(node.right);
        if (balance > 1 && key > node.left.key) node.left = rotate(node.left, false);
        if (balance < -1 && key < node.right.key) node.right = rotate(node.right, true);
        return Math.abs(balance) > 1 ? rotate(node, balance > 0) : node;
    }

    static long fill(int count) {
        Node balanced = null;
        Frozen<Integer> frozen = null;
        Trie trie = new Trie();
        TreeMap<Integer, Integer> map = new TreeMap<>();
        long checksum = 0;
        for (int i = 0; i < count; i++) {
            int key = i * 0x9E3779B9 >>> 14;
            balanced = insert(balanced, key);
            frozen = Frozen.with(frozen, key);
            map.merge(key, 1, Integer::sum);
            Integer floor = map.floorKey(i);
            Trie at = trie;
            for (int rest = key; rest > 0; rest /= 10) {
                if (at.children[rest % 10] == null) at.children[rest % 10] = new Trie();
                at = at.children[rest % 10];
                checksum += at.count++;
            }
            checksum += balanced.height + (floor == null ? 0 : floor);
        }
        return checksum + frozen.right.key;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 499978577L, () -> fill(30_000));
    }
}
