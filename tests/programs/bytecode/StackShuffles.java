import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** Random straight-line code that shuffles the stack in every way, and overwrites locals that are still on it. */
public class StackShuffles {
    static final int[] INT_SLOTS = {1, 2, 300}, LONG_SLOTS = {3, 301};

    final Random random;
    final Assembler code = new Assembler();
    /** One entry for each stack word: I for an int, L and l for the halves of a long. */
    final List<Character> stack = new ArrayList<>();

    StackShuffles(int seed) {
        random = new Random(seed * 7919L);
    }

    char word(int depth) {
        return depth < stack.size() ? stack.get(stack.size() - 1 - depth) : '?';
    }

    /** Whether the top words are whole values. */
    boolean isWhole(int words) {
        return word(words - 1) == 'I' || word(words - 1) == 'L';
    }

    void replace(int words, String pushed) {
        stack.subList(stack.size() - words, stack.size()).clear();
        for (char word : pushed.toCharArray()) stack.add(word);
    }

    void duplicate(int words, int under) {
        if (!isWhole(words) || !isWhole(words + under)) return;
        code.emit(Assembler.DUP + 3 * (words - 1) + under);
        stack.addAll(stack.size() - words - under, new ArrayList<>(stack.subList(stack.size() - words, stack.size())));
    }

    void step() {
        int intSlot = INT_SLOTS[random.nextInt(3)], longSlot = LONG_SLOTS[random.nextInt(2)];
        boolean isInt = word(0) == 'I', isLong = word(0) == 'l';
        switch (stack.size() > 12 ? 9 : random.nextInt(13)) {
            case 0, 1 -> { code.local(Assembler.ILOAD, intSlot); replace(0, "I"); }
            case 2 -> { code.local(Assembler.LLOAD, longSlot); replace(0, "Ll"); }
            case 3 -> { code.emit(Assembler.BIPUSH, random.nextInt(), Assembler.NOP); replace(0, "I"); }
            case 4, 5, 6 -> duplicate(1 + random.nextInt(2), random.nextInt(3));
            case 7 -> code.emit(Assembler.WIDE, Assembler.IINC, intSlot >> 8, intSlot, random.nextInt(),
                    random.nextInt());
            case 8 -> { if (isInt && word(1) == 'I') code.emit(Assembler.SWAP); }
            case 9, 10 -> {
                if (isInt) code.local(Assembler.ISTORE, intSlot);
                if (isLong) code.local(Assembler.LSTORE, longSlot);
                replace(isInt ? 1 : isLong ? 2 : 0, "");
            }
            case 11 -> {
                if (isInt && word(1) == 'I') { code.emit(Assembler.ISUB); replace(2, "I"); }
                else if (isLong && word(2) == 'l') { code.emit(Assembler.LSUB); replace(4, "Ll"); }
                else if (isInt) { code.emit(Assembler.I2L); replace(1, "Ll"); }
            }
            default -> {
                int words = 1 + random.nextInt(2);
                if (isWhole(words)) { code.emit(Assembler.POP + words - 1); replace(words, ""); }
            }
        }
    }

    /** Folds the stack, and then the locals, into one long. */
    void finish() {
        for (int slot : INT_SLOTS) { code.local(Assembler.ILOAD, slot); replace(0, "I"); }
        for (int slot : LONG_SLOTS) { code.local(Assembler.LLOAD, slot); replace(0, "Ll"); }
        replace(2, "");
        while (!stack.isEmpty()) {
            code.emit(Assembler.BIPUSH, 31, Assembler.I2L, Assembler.LMUL);
            if (word(0) == 'I') code.emit(Assembler.DUP2_X1, Assembler.POP2, Assembler.I2L);
            code.emit(Assembler.LADD);
            replace(word(0) == 'I' ? 1 : 2, "");
        }
        code.emit(Assembler.LRETURN);
    }

    IntToLongFunction build() throws Exception {
        for (int slot : INT_SLOTS) code.emit(Assembler.ILOAD, 1, Assembler.BIPUSH, slot + 2,
                Assembler.IMUL).local(Assembler.ISTORE, slot);
        for (int slot : LONG_SLOTS) {
            code.emit(Assembler.ILOAD, 2, Assembler.I2L).local(Assembler.ILOAD, 300).emit(Assembler.I2L,
                    Assembler.LMUL);
            code.local(Assembler.LSTORE, slot).emit(Assembler.IINC, 2, 77);
        }
        for (int i = 0; i < 50; i++) step();
        finish();
        return code.define(Assembler.JAVA_17);
    }

    public static void main(String[] args) throws Exception {
        for (int seed = 0; seed < 100; seed++) {
            IntToLongFunction function = new StackShuffles(seed).build();
            int calls = seed < 4 ? Check.HOT : 300;
            Check.show("seed", seed, function.applyAsLong(12345), Check.checksum(0, calls, function::applyAsLong));
        }
    }
}
