/** Builds and walks many short-lived trees beside a long-lived one: allocation and young collections. */
public class BinaryTrees {
    record Tree(Tree left, Tree right) {
        static Tree ofDepth(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(ofDepth(depth - 1), ofDepth(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    static long churn(int maxDepth) {
        Tree longLived = Tree.ofDepth(maxDepth);
        long nodes = 0;
        for (int depth = 4; depth <= maxDepth; depth += 4) {
            for (int i = 0; i < 12 << (maxDepth - depth); i++) nodes += Tree.ofDepth(depth).size();
        }
        return nodes + longLived.size();
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 6370099L, () -> churn(16));
    }
}
