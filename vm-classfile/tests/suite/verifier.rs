//! Hand-built methods, each for one rule. HotSpot must agree with every verdict.

use vm_classfile::*;

use crate::assembler::{Source, assemble};
use crate::verdict::{self, Base};

const OK: &str = "";
const OLD: &[u16] = &[49];
const NEW: &[u16] = &[52];
const BOTH: &[u16] = &[49, 52];

/// Versions, part of the expected message, method and text. The superclass is `AbstractList`.
#[rustfmt::skip]
const CASES: &[(&[u16], &str, &str, &str)] = &[
    (BOTH, OK, "f(JI)J", "lload_0 iload_2 lshl lreturn"),
    (BOTH, "underflow", "f()V", "pop return"),
    (BOTH, "overflow", "f()V", "lconst_0 lconst_0 iconst_0 return"),
    (BOTH, "Bad type", "f(I)I", "iload_0 arraylength ireturn"),
    (BOTH, "Bad local", "f(I)V", "aload_0 return"),
    (BOTH, "Bad local", "f(J)V", "iconst_0 istore_1 lload_0 return"),
    (BOTH, "Bad local", "f(II)V", "lconst_0 lstore_0 iload_1 return"),
    (BOTH, "Illegal local", "f()V", "lconst_0 lstore 5 return"),
    (BOTH, "Bad type", "f()V", "lconst_0 pop return"),
    (BOTH, "Bad type", "f()V", "lconst_0 iconst_0 swap return"),
    (BOTH, "Bad type", "f()V", "lconst_0 iconst_0 dup_x1 return"),
    (BOTH, OK, "f()I", "lconst_0 iconst_0 dup_x2 ireturn"),
    (BOTH, "Bad instruction", "f()V", "202 return"),
    (BOTH, "target", "f()V", "goto 0 1 return"),
    (BOTH, "end", "f()V", "nop"),
    (BOTH, "expects a return value", "f()I", "return"),
    (BOTH, "Bad return type", "f(Ljava/lang/Object;)Ljava/lang/String;", "aload_0 areturn"),
    (BOTH, OK, "f(Ljava/lang/Object;)Ljava/lang/Runnable;", "aload_0 areturn"),
    (BOTH, OK, "f([[I)[Ljava/lang/Cloneable;", "aload_0 areturn"),
    (NEW, "Bad return type", "f([I)Ljava/lang/Runnable;", "aload_0 areturn"),
    (OLD, OK, "f([I)Ljava/lang/Runnable;", "aload_0 areturn"),
    (BOTH, "Bad return type", "f([Ljava/lang/String;)Ljava/lang/Runnable;", "aload_0 areturn"),
    (BOTH, "Bad return type", "f([I)Ljava/lang/String;", "aload_0 areturn"),
    (BOTH, "Bad return type", "f([I)[Ljava/lang/Object;", "aload_0 areturn"),
    (BOTH, "Bad return type", "f([Z)[B", "aload_0 areturn"),
    (BOTH, OK, "f([Z)I", "aload_0 iconst_0 baload ireturn"),
    (BOTH, "Bad type", "f([I)V", "aload_0 iconst_0 aaload return"),
    (BOTH, "Bad type", "f([I)V", "aload_0 iconst_0 laload return"),
    (BOTH, "Bad type", "f(Ljava/lang/String;)V", "aload_0 athrow"),
    (BOTH, "Illegal new", "f()V", "new C=[I return"),
    (BOTH, "Illegal dimension", "f()V", "iconst_1 iconst_1 multianewarray C=[I 2 return"),
    (BOTH, "Invalid type in ldc", "f()V", "ldc2_w C=Test return"),
    (BOTH, "args count", "f(Ljava/lang/Runnable;)V", "aload_0 invokeinterface I=java/lang/Runnable.run:()V 2 0 return"),
    (BOTH, "lookupswitch", "f()V", "iconst_0 lookupswitch pad @@a 0 0 0 2 0 0 0 1 @@a 0 0 0 1 @@a a: return | frame a"),
    // Constructors.
    (BOTH, "must call super", "<init>()V", "return"),
    (BOTH, OK, "<init>()V", "aload_0 iconst_0 putfield F=Test.own:I aload_0 invokespecial M=java/util/AbstractList.<init>:()V return"),
    (BOTH, "Bad type", "<init>()V", "aload_0 iconst_0 putfield F=Test.modCount:I aconst_null athrow"),
    (BOTH, "Bad type", "<init>()V", "aload_0 getfield F=Test.own:I aconst_null athrow"),
    (BOTH, "Bad <init>", "<init>()V", "aload_0 invokespecial M=java/lang/Object.<init>:()V return"),
    (BOTH, "wrong <init>", "f()V", "new C=Test invokespecial M=java/lang/Object.<init>:()V return"),
    (BOTH, "Bad operand", "f()V", "new C=Test dup invokespecial M=Test.<init>:()V invokespecial M=Test.<init>:()V return"),
    (BOTH, "Bad return type", "f()LTest;", "new C=Test areturn"),
    (BOTH, "internal method", "f()V", "new C=Test invokevirtual M=Test.<init>:()V return"),
    (OLD, "Bad type", "f()V", "new C=Test monitorenter return"),
    (NEW, OK, "f()V", "new C=Test monitorenter return"),
    (OLD, "must call super", "<init>()V", "a: aload_0 invokespecial M=Test.<init>:()V b: return h: return | catch a b h any"),
    (NEW, "exception handler", "<init>()V", "a: aload_0 invokespecial M=Test.<init>:()V b: return h: athrow | catch a b h any | frame h this / java/lang/Throwable"),
    (NEW, "flags", "<init>()V", "goto @a a: return | frame a top"),
    // Protected members and invokespecial.
    (BOTH, OK, "f(LTest;)I", "aload_0 getfield F=java/util/AbstractList.modCount:I ireturn"),
    (BOTH, "protected", "f(Ljava/util/ArrayList;)I", "aload_0 getfield F=java/util/AbstractList.modCount:I ireturn"),
    (BOTH, "protected", "f(Ljava/lang/String;)V", "aload_0 invokevirtual M=java/lang/Object.clone:()Ljava/lang/Object; return"),
    (BOTH, OK, "f([I)V", "aload_0 invokevirtual M=java/lang/Object.clone:()Ljava/lang/Object; return"),
    (BOTH, "protected", "f()V", "new C=java/util/AbstractList invokespecial M=java/util/AbstractList.<init>:()V return"),
    (BOTH, OK, "virtual()V", "aload_0 invokespecial M=java/lang/Object.notify:()V return"),
    (BOTH, "Bad type", "f(Ljava/lang/Object;)V", "aload_0 invokespecial M=java/lang/Object.notify:()V return"),
    (OLD, "nonvirtual", "virtual()V", "aload_0 invokespecial M=java/lang/Thread.run:()V return"),
    (NEW, "isn't assignable", "virtual()V", "aload_0 invokespecial M=java/lang/Thread.run:()V return"),
    (NEW, "indirect superinterface", "virtual()V", "aload_0 invokespecial I=java/util/List.clear:()V return"),
    // Joins and handlers.
    (NEW, "Expecting a stackmap frame", "f()V", "goto @a a: return"),
    (&[49, 50], OK, "f()V", "goto @a a: return"),
    (NEW, "Expecting a stack map frame", "f()V", "return return"),
    (OLD, OK, "f()V", "return pop"),
    (NEW, "Inconsistent stackmap", "f(I)V", "goto @a a: return | frame a float"),
    (NEW, "Bad type", "f()V", "iconst_0 goto @a a: pop return | frame a / top"),
    (NEW, "bad offset for Uninitialized", "f()V", "a: return b: return | frame b @a"),
    (OLD, "stack height", "f(I)V", "iload_0 ifeq @a iconst_0 a: return"),
    (OLD, "Mismatched", "f(I)V", "aconst_null iload_0 ifeq @a pop iconst_0 a: return"),
    (OLD, OK, "f(Ljava/lang/Long;Ljava/lang/Byte;)Ljava/lang/Number;", "aload_0 dup ifnull @a pop aload_1 a: areturn"),
    (OLD, "Bad return type", "f(Ljava/lang/Long;Ljava/lang/Byte;)Ljava/lang/Long;", "aload_0 dup ifnull @a pop aload_1 a: areturn"),
    (OLD, "Bad local", "f(I)V", "a: iload_0 pop aconst_null astore_0 goto @a"),
    (BOTH, "Throwable", "f()V", "a: nop h: return | catch a h h java/lang/String"),
    (OLD, "Bad local", "f(I)V", "a: aconst_null astore_0 nop b: return h: iload_0 return | catch a b h any"),
    (BOTH, OK, "f(I)V", "a: aconst_null astore_0 b: return h: iload_0 return | catch a b h any | frame h int / java/lang/Throwable"),
    // Subroutines.
    (&[49, 50], OK, "f()V", "jsr @s return s: astore_0 ret 0"),
    (NEW, "Bad instruction", "f()V", "jsr @s return s: astore_0 ret 0"),
    (OLD, OK, "f()V", "iconst_0 istore_1 jsr @s iload_1 i2f fstore_1 jsr @s fload_1 return s: astore_0 ret 0"),
    (OLD, "Bad local", "f()V", "iconst_0 istore_1 jsr @s iload_1 return s: astore_0 aconst_null astore_1 ret 0"),
    (OLD, "Bad local", "f()V", "jsr @s return s: astore_0 aload_0 pop ret 0"),
    (OLD, "Bad type", "f()V", "jsr @s return s: athrow"),
    (OLD, "return address", "f(I)V", "ret 0"),
    (OLD, "return address", "f()V", "jsr @s ret 0 s: astore_0 ret 0"),
    (OLD, "return address", "f()V", "jsr @s return s: astore_1 lconst_0 lstore_0 ret 1"),
    (OLD, "Recursive", "f()V", "jsr @s return s: astore_0 jsr @s ret 0"),
    (OLD, "Recursive", "f()V", "jsr @s return s: pop jsr @s return"),
    (OLD, "Recursive", "f()V", "jsr @s nop s: pop jsr @s return"),
    (OLD, "Mismatched", "f()V", "iconst_1 s: pop jsr @s return"),
    (OLD, "Mismatched", "f()V", "jsr @s t: nop s: pop jsr @t return"),
    (OLD, "stack height", "f()V", "jsr @s iconst_0 jsr @s return s: astore_0 ret 0"),
    (OLD, "Multiple returns", "f(I)V", "jsr @s return s: astore_1 iload_0 ifeq @a ret 1 a: ret 1"),
];

/// Each case's class, with the message that it expects.
pub fn cases() -> impl Iterator<Item = (Vec<u8>, &'static str, &'static str)> {
    CASES.iter().flat_map(|&(versions, expected, method, text)| {
        let source = move |major| Source { major, superclass: "java/util/AbstractList", method, text };
        versions.iter().map(move |&major| (source(major).assemble(), expected, text))
    })
}

#[test]
fn each_rule_gives_the_verdict_that_hotspot_does() {
    let theirs = verdict::hotspots(&cases().map(|case| case.0).collect::<Vec<_>>());
    let wrong = cases().zip(theirs).filter_map(|((class, expected, text), theirs)| {
        let ours = verdict::ours(&class);
        let is_right =
            ours.kind == theirs.kind && ours.is_accepted() == (expected == OK) && ours.message.contains(expected);
        (!is_right).then(|| format!("version {}: {text}\n  ours: {ours:?}\n  HotSpot's: {theirs:?}\n", class[7]))
    });
    let wrong: String = wrong.collect();
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn classes_are_loaded_only_when_names_cannot_decide() {
    let loads = |method| {
        let bytes = assemble(52, method, "aload_0 areturn");
        let class = ClassFile::parse(&bytes).unwrap();
        let mut base = Base::under(&class);
        assert_eq!(verify(&class, &mut base), Ok(()));
        base.loaded
    };
    assert!(loads("f(LMissing;)LMissing;").is_empty());
    assert!(loads("f([LMissing;)Ljava/lang/Object;").is_empty());
    assert_eq!(loads("f(LMissing;)Ljava/lang/Runnable;"), ["java/lang/Runnable"]);
    assert_eq!(loads("f(Ljava/lang/Long;)Ljava/lang/Number;"), ["java/lang/Number", "java/lang/Long"]);
}

#[test]
fn a_hidden_class_is_not_the_class_of_its_name() {
    let bytes = assemble(52, "f(LTest;)I", "aload_0 getfield F=Test.own:I ireturn");
    let class = ClassFile::parse(&bytes).unwrap();
    let verdict = verify(&class, &mut Base { is_hidden: true, ..Base::under(&class) });
    assert_eq!(verdict, Err(VerifyFailure::Load("Test".into())));
}

#[test]
fn a_method_that_would_take_too_long_is_refused() {
    let text = format!(
        "a: {} b: return h: athrow {}",
        "iconst_0 istore_0 ".repeat(30_000),
        "| catch a b h any".repeat(20_000)
    );
    assert!(verdict::ours(&assemble(49, "f()V", &text)).message.contains("too complex"));
}
