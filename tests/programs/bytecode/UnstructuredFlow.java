/** Control flow that javac never emits: subroutines, wide jumps, a loop with two entries, operands across branches. */
public class UnstructuredFlow {
    static Assembler nestedSubroutines() {
        Assembler code = new Assembler().emit(Assembler.ILOAD, 1);
        int first = code.branch(Assembler.JSR), second = code.branch(Assembler.JSR_W);
        code.emit(Assembler.ILOAD, 1, Assembler.IMUL, Assembler.I2L, Assembler.LRETURN).aimHere(first, second);
        code.emit(Assembler.ASTORE, 2, Assembler.IINC, 1, 3, Assembler.ILOAD, 1, Assembler.BIPUSH, 4, Assembler.IAND);
        int skip = code.branch(Assembler.IFEQ), inner = code.branch(Assembler.JSR);
        code.aimHere(skip);
        code.emit(Assembler.RET, 2).aimHere(inner);
        return code.local(Assembler.ASTORE, 300).emit(Assembler.BIPUSH, 9, Assembler.IXOR).local(Assembler.RET, 300);
    }

    /** The sum stays on the stack, and the argument's lowest bit chooses where the loop is entered. */
    static Assembler twoEntryLoop() {
        Assembler code = new Assembler().emit(Assembler.LCONST_0, Assembler.ILOAD, 1, Assembler.BIPUSH, 1,
                Assembler.IAND);
        int sideEntry = code.branch(Assembler.IFNE), top = code.position();
        code.emit(Assembler.BIPUSH, 3, Assembler.I2L, Assembler.LMUL).aimHere(sideEntry);
        code.emit(Assembler.ILOAD, 1, Assembler.IINC, 1, -1, Assembler.DUP_X2, Assembler.I2L, Assembler.LADD);
        code.emit(Assembler.DUP2_X1, Assembler.POP2);
        code.aim(code.branch(Assembler.IFGT), top);
        return code.emit(Assembler.LRETURN);
    }

    /** A local is loaded, and then overwritten on only one of two paths. */
    static Assembler operandAcrossBranch() {
        Assembler code = new Assembler().emit(Assembler.ILOAD, 1, Assembler.DUP, Assembler.BIPUSH, 2, Assembler.IAND);
        int skip = code.branch(Assembler.IFEQ);
        code.emit(Assembler.BIPUSH, 50, Assembler.ISTORE, 1).aimHere(skip);
        return code.emit(Assembler.ILOAD, 1, Assembler.ISUB, Assembler.I2L, Assembler.LRETURN);
    }

    static Assembler swappedReference() {
        Assembler code = new Assembler().emit(Assembler.ALOAD, 0, Assembler.ACONST_NULL, Assembler.ASTORE, 0);
        code.emit(Assembler.ILOAD, 1, Assembler.SWAP);
        int wasNull = code.branch(Assembler.IFNULL);
        code.emit(Assembler.DUP, Assembler.IADD).aimHere(wasNull);
        return code.emit(Assembler.I2L, Assembler.LRETURN);
    }

    static Assembler farJumps() {
        Assembler code = new Assembler();
        int forward = code.branch(Assembler.GOTO_W), back = code.position();
        code.emit(Assembler.ILOAD, 1, Assembler.I2L, Assembler.LRETURN).emit(new int[40_000]).aimHere(forward);
        code.emit(Assembler.IINC, 1, -100);
        code.aim(code.branch(Assembler.GOTO_W), back);
        return code;
    }

    public static void main(String[] args) throws Exception {
        var loop = twoEntryLoop().define(Assembler.JAVA_5);
        Check.show("two entries, long runs", loop.applyAsLong(100_001), loop.applyAsLong(100_000));
        Check.hot("two entries", i -> loop.applyAsLong(i & 7));
        Check.hot("operand across a branch", operandAcrossBranch().define(Assembler.JAVA_5)::applyAsLong);
        Check.hot("swapped reference", swappedReference().define(Assembler.JAVA_5)::applyAsLong);
        Check.hot("far jumps", farJumps().define(Assembler.JAVA_5)::applyAsLong);
        Check.hot("subroutines", nestedSubroutines().define(Assembler.JAVA_5)::applyAsLong);
    }
}
