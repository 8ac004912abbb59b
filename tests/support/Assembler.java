import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.util.function.IntToLongFunction;

/** Makes an IntToLongFunction from bytecode that javac never emits. Its argument is in slot 1. */
final class Assembler {
    static final int NOP = 0, ACONST_NULL = 1, ICONST_0 = 3, LCONST_0 = 9, BIPUSH = 16, SIPUSH = 17,
            ILOAD = 21, LLOAD = 22, ALOAD = 25, ISTORE = 54, LSTORE = 55, ASTORE = 58,
            POP = 87, POP2 = 88, DUP = 89, DUP_X1 = 90, DUP_X2 = 91, DUP2 = 92, DUP2_X1 = 93, DUP2_X2 = 94, SWAP = 95,
            IADD = 96, LADD = 97, ISUB = 100, LSUB = 101, IMUL = 104, LMUL = 105, IAND = 126, IXOR = 130, IINC = 132,
            I2L = 133, L2I = 136, IFEQ = 153, IFNE = 154, IFGT = 157, GOTO = 167, JSR = 168, RET = 169, LRETURN = 173,
            WIDE = 196, IFNULL = 198, GOTO_W = 200, JSR_W = 201;

    /** The last class file version that has subroutines and no stack maps. */
    static final int JAVA_5 = 49;
    static final int JAVA_17 = 61;

    private static int classes;

    private final byte[] code = new byte[65535];
    private int length, maxStack = 32, maxLocals = 304;

    Assembler frame(int stack, int locals) {
        maxStack = stack;
        maxLocals = locals;
        return this;
    }

    int position() {
        return length;
    }

    Assembler emit(int... bytes) {
        for (int value : bytes) code[length++] = (byte) value;
        return this;
    }

    /** An instruction that names a slot, in its wide form if need be. */
    Assembler local(int opcode, int slot) {
        return slot < 256 ? emit(opcode, slot) : emit(WIDE, opcode, slot >> 8, slot);
    }

    /** Emits a branch whose target is given later, and returns its position. */
    int branch(int opcode) {
        int at = length;
        emit(opcode).emit(new int[offsetSize(at)]);
        return at;
    }

    void aim(int branch, int target) {
        int size = offsetSize(branch);
        for (int i = 1; i <= size; i++) code[branch + i] = (byte) (target - branch >> 8 * (size - i));
    }

    void aimHere(int... branches) {
        for (int branch : branches) aim(branch, length);
    }

    private int offsetSize(int branch) {
        return (code[branch] & 0xff) >= GOTO_W ? 4 : 2;
    }

    IntToLongFunction define(int version) throws IOException, ReflectiveOperationException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        String[] texts = {
            "Assembled".concat(Integer.toString(classes++)), "java/lang/Object", "java/util/function/IntToLongFunction",
            "<init>", "()V", "applyAsLong", "(I)J", "Code",
        };
        shorts(out, 0xCAFE, 0xBABE, 0, version, 14);
        for (String text : texts) {
            out.write(1);
            out.writeUTF(text);
        }
        // Constants 9 to 11 are the three classes; 12 and 13 name Object's constructor.
        out.write(new byte[] {7, 0, 1, 7, 0, 2, 7, 0, 3, 12, 0, 4, 0, 5, 10, 0, 10, 0, 12});
        shorts(out, 0x21, 9, 10, 1, 11, 0, 2);
        method(out, 4, 5, new byte[] {42, (byte) 183, 0, 13, (byte) 177}, 5);
        method(out, 6, 7, code, length);
        shorts(out, 0);
        Class<?> defined = MethodHandles.lookup().defineClass(bytes.toByteArray());
        return (IntToLongFunction) defined.getConstructor().newInstance();
    }

    private void method(DataOutputStream out, int name, int type, byte[] code, int length) throws IOException {
        shorts(out, 1, name, type, 1, 8);
        out.writeInt(length + 12);
        shorts(out, maxStack, maxLocals, 0, length);
        out.write(code, 0, length);
        shorts(out, 0, 0);
    }

    private static void shorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) out.writeShort(value);
    }
}
