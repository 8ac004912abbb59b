//! The static constraints (JVMS 4.9.1): what must hold of each instruction, reachable or not, whatever the types.

use super::failure::{Broken, Fault, Verdict, ensure};
use super::types::Type;
use super::{Hierarchy, Mode, Verifier};
use crate::{Bci, Code, Instruction, InvokeKind, Kind, MethodDescriptor, Switch, Utf8, tag};

const LDC2_W: u8 = 0x14;
const WRONG_CONSTANT: &str = "Illegal type at constant pool entry";

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(super) struct Mark: u8 {
        const INSTRUCTION = 1;
        /// A branch or an exception may come here.
        const TARGET = 2;
        /// A handler's range starts here.
        const TRY = 4;
    }
}

/// What is known about each bytecode index.
pub(super) struct Marks(Vec<Mark>);

impl Marks {
    #[inline]
    pub fn has(&self, bci: Bci, mark: Mark) -> bool {
        self.0.get(bci.index()).is_some_and(|marks| marks.contains(mark))
    }

    /// Whether a range of instructions can end here.
    fn is_boundary(&self, bci: Bci) -> bool {
        bci.index() == self.0.len() || self.has(bci, Mark::INSTRUCTION)
    }
}

impl<'a, H: Hierarchy> Verifier<'_, 'a, H> {
    /// Finds the instructions and holds the method's tables against them. Leaves `bci` at the instruction to blame.
    pub(super) fn mark_instructions(&mut self, code: &Code<'_>, bci: &mut Bci) -> Verdict<Marks, H> {
        let mut marks = Marks(vec![Mark::empty(); code.bytes.len()]);
        *bci = Bci(0);
        while *bci < code.end() {
            marks.0[bci.index()] = Mark::INSTRUCTION;
            *bci = code.try_decode(*bci).ok_or_else(|| Broken::new("Bad instruction"))?.1;
        }
        *bci = Bci(0);
        self.check_tables(code, &mut marks)?;
        Ok(marks)
    }

    /// Inference skips unreachable code, so operands and branch targets get a pass of their own before it.
    pub(super) fn check_instructions(&mut self, code: &Code<'_>, marks: &mut Marks, bci: &mut Bci) -> Verdict<(), H> {
        let mut targets = Vec::new();
        for (position, instruction) in code.instructions() {
            *bci = position;
            self.check_operands(code, position, instruction)?;
            instruction.for_each_target(|target| targets.push(target));
            while let Some(target) = targets.pop() {
                ensure(marks.has(target, Mark::INSTRUCTION), "Illegal target of jump or branch")?;
                marks.0[target.index()] |= Mark::TARGET;
            }
        }
        Ok(())
    }

    fn check_tables(&mut self, code: &Code<'_>, marks: &mut Marks) -> Verdict<(), H> {
        let check = |is_legal: bool, what: &str, bci: Bci| {
            if is_legal { Ok(()) } else { Err(Fault::Format(format!("Illegal {what} {bci}").into())) }
        };
        for handler in code.handlers() {
            check(marks.has(handler.start, Mark::INSTRUCTION), "exception table start_pc", handler.start)?;
            check(marks.is_boundary(handler.end), "exception table end_pc", handler.end)?;
            check(marks.has(handler.target, Mark::INSTRUCTION), "exception table handler_pc", handler.target)?;
            marks.0[handler.start.index()] |= Mark::TRY;
            marks.0[handler.target.index()] |= Mark::TARGET;
            // Later analyses keep an edge for each block that a handler covers.
            self.budget.spend(4 * (handler.end.index() - handler.start.index()))?;
        }
        if self.mode == Mode::Checking {
            for local in code.local_variables(&self.class.pool) {
                check(marks.has(local.start, Mark::INSTRUCTION), "local variable table start_pc", local.start)?;
                check(marks.is_boundary(local.end), "local variable table end_pc", local.end)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_operands(&mut self, code: &Code<'_>, bci: Bci, instruction: Instruction<'_>) -> Verdict<(), H> {
        use Instruction::*;
        let (pool, bytes) = (&self.class.pool, &code.bytes[bci.index()..]);
        let local = |slot: u16, slots| {
            ensure(usize::from(slot) + slots <= code.max_locals.into(), "Illegal local variable number")
        };
        match instruction {
            Load(kind, slot) | Store(kind, slot) => local(slot, kind.slots())?,
            Increment(slot, _) | Ret(slot) => local(slot, 1)?,
            LoadConstant(index) => {
                let is_loadable = match pool.tag(index) {
                    tag::CLASS => self.class.major >= 49,
                    found => matches!(found, tag::INTEGER..=tag::STRING | tag::METHOD_HANDLE..=tag::DYNAMIC),
                };
                let is_wide = instruction.stack_effect(pool).1.map(Kind::slots) == Some(2);
                ensure(is_loadable && is_wide == (bytes[0] == LDC2_W), "Invalid type in ldc")?;
            }
            Switch(switch) => self.check_switch(switch, bci, bytes)?,
            GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
                ensure(pool.tag(index) == tag::FIELD, WRONG_CONSTANT)?;
            }
            Invoke(kind, index) => self.check_call(kind, index, bytes)?,
            InvokeDynamic(index) => {
                ensure(pool.tag(index) == tag::INVOKE_DYNAMIC, WRONG_CONSTANT)?;
                ensure(bytes[3..5] == [0, 0], "Third and fourth operand bytes of invokedynamic must be zero")?;
                ensure(!is_initializer(pool.dynamic(index).name), "Illegal call to internal method")?;
            }
            New(index) => ensure(self.class_operand(index)?.dimensions() == 0, "Illegal new instruction")?,
            NewReferenceArray(index) => {
                let fits = self.class_operand(index)?.array().is_some();
                ensure(fits, "Illegal anewarray instruction, array has more than 255 dimensions")?;
            }
            NewMultiArray(index, count) => {
                let available = self.class_operand(index)?.dimensions();
                ensure((1..=available).contains(&count), "Illegal dimension in multianewarray instruction")?;
            }
            CheckCast(index) | InstanceOf(index) => _ = self.class_operand(index)?,
            _ => {}
        }
        Ok(())
    }

    fn class_operand(&mut self, index: u16) -> Result<Type, Broken> {
        ensure(self.class.pool.tag(index) == tag::CLASS, WRONG_CONSTANT)?;
        Ok(self.types.constant(index))
    }

    fn check_switch(&self, switch: Switch<'_>, bci: Bci, bytes: &[u8]) -> Result<(), Broken> {
        let is_padded = self.class.major >= 51 || bytes[1..][..Switch::padding(bci)].iter().all(|&byte| byte == 0);
        ensure(is_padded, "Nonzero padding byte in lookupswitch or tableswitch")?;
        ensure(switch.cases().is_sorted_by(|first, second| first.0 < second.0), "Bad lookupswitch instruction")
    }

    fn check_call(&mut self, kind: InvokeKind, index: u16, bytes: &[u8]) -> Verdict<(), H> {
        let is_suitable = match (kind, self.class.pool.tag(index)) {
            (InvokeKind::Interface, found) => found == tag::INTERFACE_METHOD,
            (InvokeKind::Special | InvokeKind::Static, tag::INTERFACE_METHOD) => self.class.major >= 52,
            (_, found) => found == tag::METHOD,
        };
        ensure(is_suitable, WRONG_CONSTANT)?;
        let method = self.class.pool.member(index);
        let is_construction = kind == InvokeKind::Special && method.name == "<init>";
        ensure(is_construction || !is_initializer(method.name), "Illegal call to internal method")?;
        if kind == InvokeKind::Interface {
            self.budget.spend(method.descriptor.len())?;
            let slots = 1 + MethodDescriptor(method.descriptor).parameter_slots();
            ensure(slots == bytes[3].into(), "Inconsistent args count operand in invokeinterface")?;
            ensure(bytes[4] == 0, "Fourth operand byte of invokeinterface must be zero")?;
        }
        if kind == InvokeKind::Special && !is_construction {
            self.check_special_class(index)?;
        }
        Ok(())
    }
}

fn is_initializer(name: Utf8<'_>) -> bool {
    name.starts_with(b"<")
}
