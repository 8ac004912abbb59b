/** Methods with the largest frames and the most bytecode that a class file can hold. */
public class HugeMethods {
    public static void main(String[] args) throws Exception {
        Assembler lastSlots = new Assembler().frame(32, 65535);
        lastSlots.local(Assembler.ILOAD, 1).emit(Assembler.I2L).local(Assembler.LSTORE, 65533);
        lastSlots.local(Assembler.ILOAD, 1).local(Assembler.ISTORE, 65532).local(Assembler.IINC, 65532).emit(1, 0);
        lastSlots.emit(Assembler.BIPUSH, 7, Assembler.I2L).local(Assembler.LSTORE, 255);
        lastSlots.local(Assembler.LLOAD, 65533).local(Assembler.ILOAD, 65532).emit(Assembler.I2L, Assembler.LMUL);
        lastSlots.local(Assembler.LLOAD, 255).emit(Assembler.LADD, Assembler.LRETURN);
        Check.hot("the last slots", lastSlots.define(Assembler.JAVA_17)::applyAsLong);

        Assembler roomy = new Assembler().frame(65535, 2).local(Assembler.ILOAD, 1);
        Check.hot("an unused stack", roomy.emit(Assembler.I2L, Assembler.LRETURN).define(Assembler.JAVA_17)::applyAsLong);

        Assembler deep = new Assembler().frame(30_001, 2).local(Assembler.ILOAD, 1);
        for (int i = 0; i < 30_000; i++) deep.emit(Assembler.DUP);
        for (int i = 0; i < 30_000; i++) deep.emit(Assembler.IADD);
        deep.emit(Assembler.I2L, Assembler.LRETURN);
        Check.show("a deep stack", Check.checksum(0, 20, deep.define(Assembler.JAVA_17)::applyAsLong));

        Assembler longest = new Assembler().local(Assembler.ILOAD, 1);
        for (int i = 0; longest.position() <= 65530; i++) {
            longest.emit(Assembler.BIPUSH, i, i % 2 == 0 ? Assembler.IXOR : Assembler.IADD);
        }
        while (longest.position() < 65533) longest.emit(Assembler.NOP);
        longest.emit(Assembler.I2L, Assembler.LRETURN);
        Check.show("the longest code", Check.checksum(0, 1500, longest.define(Assembler.JAVA_17)::applyAsLong));
    }
}
