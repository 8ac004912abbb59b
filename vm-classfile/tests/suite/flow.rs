//! Blocks, stack kinds, liveness and held references.

use std::collections::BTreeMap;

use vm_classfile::*;

use crate::assembler::assemble;

/// Holds the analyses of a verified class against their definitions, instruction by instruction.
pub fn assert_consistent(class: &ClassFile<'_>) {
    for (method, code) in class.methods.iter().filter_map(|method| Some((method, method.code(&class.pool)?))) {
        let inlined = inline_subroutines(&code, &class.pool).unwrap();
        let code = inlined.as_deref().map_or(code, |body| Code::parse(body).unwrap());
        let flow = ControlFlow::analyze(&code, &class.pool);
        let liveness = Liveness::analyze(&code, &flow);
        let live = |bci| liveness.live_at(&code, &flow, bci).iter().collect::<BTreeMap<_, _>>();
        let receiver = (!method.flags.is_static()).then_some(Kind::Reference);
        let parameters = MethodDescriptor(method.descriptor).parameter_types().filter_map(BasicType::kind);
        let references = HeldReferences::analyze(&code, &flow, receiver.into_iter().chain(parameters));
        for block in flow.blocks.iter().filter(|block| block.reachable) {
            let mut stack = block.entry_stack.to_vec();
            for (position, (bci, instruction)) in code.instructions_in(block.start, block.end).enumerate() {
                instruction.apply_to_kinds(&class.pool, &mut stack);
                assert!(stack.len() <= code.max_stack.into());
                // Asking takes time in proportion to the rest of the block.
                if position < 50 {
                    assert_eq!(live(bci), live_by_definition(&code, bci, live), "{} at {bci}", class.name);
                    let held = references.at(&code, &flow, bci);
                    let is_safe = |(slot, kind)| held.contains(slot) == (kind == Kind::Reference);
                    assert!(live(bci).into_iter().all(is_safe), "{} at {bci}", class.name);
                }
            }
            for &successor in &block.successors {
                assert_eq!(flow.blocks[successor as usize].entry_stack.len(), stack.len());
            }
        }
    }
}

fn live_by_definition(code: &Code<'_>, bci: Bci, live: impl Fn(Bci) -> BTreeMap<u16, Kind>) -> BTreeMap<u16, Kind> {
    let (instruction, next) = code.decode(bci);
    let mut locals = if instruction.falls_through() { live(next) } else { BTreeMap::new() };
    instruction.for_each_target(|target| locals.extend(live(target)));
    match instruction {
        Instruction::Load(kind, slot) => locals.insert(slot, kind),
        Instruction::Increment(slot, _) => locals.insert(slot, Kind::Int),
        Instruction::Store(_, slot) => locals.remove(&slot),
        _ => None,
    };
    locals.extend(code.handlers().filter(|handler| handler.covers(bci)).flat_map(|handler| live(handler.target)));
    locals
}

fn analyze(method: &str, text: &str, check: impl FnOnce(&Code<'_>, &ControlFlow)) {
    let bytes = assemble(52, method, text);
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.methods[0].code(&class.pool).unwrap();
    check(&code, &ControlFlow::analyze(&code, &class.pool));
}

#[test]
fn blocks_split_at_branches_and_handler_ranges() {
    let text =
        "lconst_0 loop: nop a: nop b: iload_0 ifne @loop lreturn nop h: athrow | catch a b h any | catch a b h any";
    analyze("f(I)J", text, |_, flow| {
        let starts: Vec<_> = flow.blocks.iter().map(|block| block.start.0).collect();
        assert_eq!(starts, [0, 1, 2, 3, 7, 8, 9]);
        let [_, head, covered, branch, _, dead, handler] = &flow.blocks[..] else { unreachable!() };
        assert!(head.is_backward_target && head.is_jump_target && !covered.is_jump_target && !dead.reachable);
        assert_eq!(head.entry_stack[..], [Some(Kind::Long), None]);
        assert_eq!((&covered.handlers[..], &branch.successors[..]), (&[6][..], &[1, 4][..]));
        assert!(handler.is_handler && handler.reachable);
        assert_eq!(flow.block_at(Bci(5)), 3);
    });
}

#[test]
fn a_stack_slot_of_two_kinds_has_none() {
    analyze("f(I)V", "aconst_null iload_0 ifeq @j pop iconst_1 j: goto @k k: return", |_, flow| {
        assert_eq!(flow.blocks.last().unwrap().entry_stack[..], [None]);
    });
}

#[test]
fn handlers_keep_locals_alive_and_stores_end_them() {
    let text = "a: dconst_0 dstore_2 b: dload_2 wide 25 1 44 return h: aload_0 athrow | catch a b h any";
    analyze("f(Ljava/lang/Error;)V", text, |code, flow| {
        let live = |bci| Liveness::analyze(code, flow).live_at(code, flow, Bci(bci));
        assert_eq!(live(1).references().collect::<Vec<_>>(), [0, 300]);
        assert!(!live(1).contains(2));
        assert_eq!(live(2).iter().collect::<Vec<_>>(), [(2, Kind::Double), (300, Kind::Reference)]);
    });
}

#[test]
fn a_reference_is_held_until_some_path_overwrites_it() {
    let text = "aconst_null astore_3 a: iload_1 ifeq @b lconst_0 lstore_2 aconst_null astore_2 b: return h: athrow \
                | catch a b h any";
    analyze("f(Ljava/lang/Error;ILjava/lang/Error;)V", text, |code, flow| {
        let references = HeldReferences::analyze(code, flow, [Kind::Reference, Kind::Int, Kind::Reference]);
        let held = |bci| references.at(code, flow, Bci(bci)).references().collect::<Vec<_>>();
        assert_eq!([0, 2, 8, 10, 11].map(held), [&[0, 2][..], &[0, 2, 3], &[0], &[0, 2], &[0]]);
    });
}
