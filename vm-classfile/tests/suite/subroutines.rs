//! Inlined code does what the original did.

use std::cmp::Ordering;

use vm_classfile::*;

use crate::assembler::assemble;
use crate::verdict;

/// Runs `f(I)V` and lists the line of each `iinc` and the value that it left.
fn trace(code: &Code<'_>, pool: &ConstantPool<'_>, argument: i32) -> Vec<(Option<u16>, i32)> {
    let (mut locals, mut stack) = (vec![argument; code.max_locals.into()], Vec::new());
    let (mut events, mut bci) = (Vec::new(), Bci(0));
    loop {
        let (instruction, mut next) = code.decode(bci);
        match instruction {
            Instruction::Nop => {}
            Instruction::Null => stack.push(0),
            Instruction::Int(value) => stack.push(value),
            Instruction::Load(_, slot) => stack.push(locals[usize::from(slot)]),
            Instruction::Store(_, slot) => locals[usize::from(slot)] = stack.pop().unwrap(),
            Instruction::Stack(op) => op.apply(&mut stack),
            Instruction::Increment(slot, amount) => {
                locals[usize::from(slot)] += amount;
                events.push((code.line_at(pool, bci), locals[usize::from(slot)]));
            }
            Instruction::IfZero(_, condition, target) => {
                let ordering: Ordering = stack.pop().unwrap().cmp(&0);
                next = if condition.holds(ordering) { target } else { next };
            }
            Instruction::Switch(switch) => {
                let key = stack.pop().unwrap();
                next = switch.cases().find(|case| case.0 == key).map_or(switch.default, |case| case.1);
            }
            Instruction::Goto(target) => next = target,
            Instruction::Jsr(target) => stack.push(std::mem::replace(&mut next, target).0 as i32),
            Instruction::Ret(slot) => next = Bci(locals[usize::from(slot)] as u32),
            Instruction::Throw => match code.handlers().find(|handler| handler.covers(bci)) {
                Some(handler) => (stack, next) = (vec![0], handler.target),
                None => return [events, vec![(None, -1)]].concat(),
            },
            _ => return events,
        }
        bci = next;
    }
}

/// Gives the length of the inlined code.
fn assert_equivalent(text: &str) -> usize {
    let bytes = assemble(49, "f(I)V", text);
    let verdict = verdict::ours(&bytes);
    assert!(verdict.is_accepted(), "{verdict:?}");
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.methods[0].code(&class.pool).unwrap();
    let body = inline_subroutines(&code, &class.pool).unwrap().unwrap();
    let inlined = Code::parse(&body).unwrap();
    assert_eq!(inline_subroutines(&inlined, &class.pool), Ok(None));
    for argument in -6..3 {
        assert_eq!(trace(&inlined, &class.pool, argument), trace(&code, &class.pool, argument), "{text}");
    }
    inlined.bytes.len()
}

pub const EXAMPLES: &[&str] = &[
    "a: jsr @s b: iinc 0 1 jsr @s return s: astore_1 iinc 0 2 jsr @t jsr @t ret 1 t: astore_2 iinc 0 3 ret 2 \
     | line a 1 | line b 2 | line s 3 | line t 4",
    // Left by a jump, in a loop.
    "a: jsr @s return s: astore_1 iinc 0 1 iload_0 iflt @a ret 1",
    // The inner subroutine returns from the outer one.
    "jsr @s iinc 0 1 jsr @s return s: astore_1 jsr @t iinc 0 9 return t: astore_2 iinc 0 2 ret 1",
    // One handler inside the subroutine, and one outside that covers it too.
    "a: jsr @s jsr @s return s: astore_1 iinc 0 1 iload_0 ifle @r b: aconst_null athrow i: pop iinc 0 254 iload_0 ifeq @r \
     aconst_null athrow r: ret 1 h: iinc 0 7 athrow | catch b i i any | catch a h h any",
    "jsr @s jsr @s return s: iconst_0 swap astore_1 pop iload_0 tableswitch pad @@d 0 0 0 0 0 0 0 1 @@x @@y \
     x: iinc 0 1 y: iload_0 lookupswitch pad @@d 0 0 0 1 0 0 0 1 @@z z: iinc 0 5 d: ret 1",
];

#[test]
fn examples_behave_the_same() {
    EXAMPLES.iter().for_each(|text| _ = assert_equivalent(text));
}

#[test]
fn branches_that_no_longer_reach_are_widened() {
    let padding = "nop ".repeat(20_000);
    for test in ["iload_0 ifge", "iload_0 ifeq", "aconst_null ifnull", "aconst_null ifnonnull"] {
        let text = format!("a: {test} @e jsr @s jsr @s iload_0 iflt @a e: return s: astore_1 {padding} iinc 0 1 ret 1");
        assert!(assert_equivalent(&text) > 40_000);
    }
}

#[test]
fn code_after_an_abrupt_exit_is_shared() {
    let step = |n| format!("jsr @s{n} goto @e{n} s{n}: astore_1 iinc 0 1 iload_0 ifeq @e{n} ret 1 e{n}: ");
    assert!(assert_equivalent(&((0..100).map(step).collect::<String>() + "return")) < 2000);
}

#[test]
fn outgrowing_the_limit_is_an_error() {
    let text = format!("{} return s: astore_1 {} ret 1", "jsr @s ".repeat(100), "nop ".repeat(1000));
    assert!(verdict::ours(&assemble(49, "f(I)V", &text)).message.contains("outgrows 64 KiB"));
}
