//! The translation of each bytecode that does not jump.

use super::Translator;
use super::operand_stack::{Input, Source};
use crate::machine::*;
use crate::ops::arithmetic::{Binary, Compare, Convert, Negate};
use crate::ops::arrays::*;
use crate::ops::calls::{Return, ReturnVoid};
use crate::ops::objects::{MonitorEnter, MonitorExit, Throw};
use crate::resolve::unresolved;
use vm_classfile::{BasicType, BinaryOp, Constant, Instruction, Kind};
use vm_core::thread::frame_layout;

fn binary_handler(kind: Kind, op: BinaryOp, pair: usize) -> Handler {
    match kind {
        Kind::Int | Kind::Long => {
            specialize!(Binary: K in [0 1] = kind, O in [0 1 2 3 4 5 6 7 8 9 10] = op, P in [0 1 2 3 4] = pair)
        }
        _ => specialize!(Binary: K in [2 3] = kind, O in [0 1 2 3 4] = op, P in [0 1 2 3 4] = pair),
    }
}

impl Translator<'_> {
    pub(super) fn instruction(&mut self, instruction: Instruction) {
        use Instruction as I;
        match instruction {
            I::Nop => {}
            I::Null => self.push(Kind::Reference, Source::Constant(0)),
            I::Int(value) => self.push(Kind::Int, Source::Constant((value as u32).into())),
            I::Long(value) => self.push(Kind::Long, Source::Constant(value as u64)),
            I::Float(value) => self.push(Kind::Float, Source::Constant(value.to_bits().into())),
            I::Double(value) => self.push(Kind::Double, Source::Constant(value.to_bits())),
            I::LoadConstant(index) => match self.pool.get(index) {
                Constant::Integer(value) => self.instruction(I::Int(value)),
                Constant::Long(value) => self.instruction(I::Long(value)),
                Constant::Float(value) => self.instruction(I::Float(value)),
                Constant::Double(value) => self.instruction(I::Double(value)),
                _ => self.linked(instruction, None, &[0]),
            },
            I::Load(kind, local) => self.push(kind, Source::Slot(local)),
            I::Store(kind, local) => {
                self.before_write_to(local, kind.slots());
                self.emit_move(kind, local, self.stack[self.stack.len() - kind.slots()].source);
                self.pop(kind.slots());
            }
            I::Increment(local, amount) => self.increment(local, amount),
            I::Stack(op) => self.shuffle(op),
            I::Binary(kind, op) => self.binary(kind, op),
            I::Negate(kind) => {
                let input = self.register_input(kind.slots());
                self.produce(
                    kind,
                    kind.slots(),
                    specialize!(Negate: K in [0 1 2 3] = kind, M in [0 1] = input.mode),
                    input.slot,
                    0,
                    &[],
                );
            }
            I::Convert(from, to) => {
                let input = self.register_input(from.slots());
                let handler =
                    specialize!(Convert: K in [0 1 2 3] = from, T in [1 2 3 4 5 6 7] = to, M in [0 1] = input.mode);
                self.produce(kind_of(to), from.slots(), handler, input.slot, 0, &[]);
            }
            I::Compare(kind, unordered) => self.compare(kind, unordered),
            I::IfZero(kind, condition, target) => self.branch_on_zero(kind, condition, target),
            I::IfCompare(kind, condition, target) => self.branch_on_pair(kind, condition, false, target, self.bci),
            I::Goto(target) => self.goto(target),
            I::Switch(switch) => self.switch(switch),
            I::Jsr(_) | I::Ret(_) => unreachable!("linking inlines subroutines"),
            I::Return(kind) => self.leave(kind),
            I::ArrayLength => {
                let array = self.register_input(1);
                self.produce(Kind::Int, 1, specialize!(ArrayLength: M in [0 1] = array.mode), array.slot, 0, &[]);
            }
            I::ArrayLoad(element) => {
                let (array, index) = (self.register_input(2), self.input(1));
                let handler = specialize!(ArrayLoad: T in [1 2 3 4 5 6 7 8] = element, P in [0 1 2 3 4] = array.paired_with(index));
                self.produce(kind_of(element), 2, handler, array.slot, index.slot.into(), index.extras());
            }
            I::ArrayStore(element) => self.array_store(element),
            I::GetStatic(_) | I::New(_) => self.linked(instruction, None, &[]),
            I::GetField(_) | I::NewPrimitiveArray(_) | I::NewReferenceArray(_) => {
                self.linked(instruction, Some(1), &[])
            }
            I::InstanceOf(_) => self.linked(instruction, Some(1), &[self.site(self.bci)]),
            I::CheckCast(_) => {
                let object = self.register_input(1);
                self.emit(unresolved(object.mode), 0, object.slot, 0, &[self.site(self.bci)]);
                self.forget_accumulators();
            }
            I::PutField(_) | I::PutStatic(_) => self.field_store(instruction),
            I::NewMultiArray(_, dimensions) => {
                self.flush_range(self.stack.len() - usize::from(dimensions)..self.stack.len());
                self.linked(instruction, Some(dimensions.into()), &[dimensions.into()]);
            }
            I::Invoke(..) | I::InvokeDynamic(_) => self.call(instruction),
            I::Throw => self.consume(handler::<Throw>()),
            I::MonitorEnter => self.consume(handler::<MonitorEnter>()),
            I::MonitorExit => self.consume(handler::<MonitorExit>()),
        }
    }

    /// The value at `depth`, in a slot or an accumulator.
    pub(super) fn register_input(&mut self, depth: usize) -> Input {
        self.slot(depth);
        self.input(depth)
    }

    fn consume(&mut self, handler: Handler) {
        let slot = self.slot(1);
        self.emit(handler, 0, slot, 0, &[]);
        self.pop(1);
        self.forget_accumulators();
    }

    /// An instruction that is resolved when it first runs, and has a result. Its operand `b` is at `depth`.
    fn linked(&mut self, instruction: Instruction, depth: Option<usize>, extras: &[u64]) {
        let (popped, kind) = instruction.stack_effect(self.pool);
        let (mode, slot) =
            depth.map(|depth| self.register_input(depth)).map_or((Mode::Slot, 0), |input| (input.mode, input.slot));
        self.forget_accumulators();
        self.produce(kind.expect("the instruction has a result"), popped, unresolved(mode), slot, 0, extras);
    }

    fn field_store(&mut self, instruction: Instruction) {
        let (popped, _) = instruction.stack_effect(self.pool);
        let has_object = matches!(instruction, Instruction::PutField(_));
        let object = if has_object { self.slot(popped) } else { 0 };
        let value = self.register_input(popped - usize::from(has_object));
        self.emit(unresolved(value.mode), object, value.slot, 0, &[]);
        self.pop(popped);
        self.forget_accumulators();
    }

    fn call(&mut self, instruction: Instruction) {
        let (popped, result) = instruction.stack_effect(self.pool);
        let (first, end) = (self.stack.len() - popped, self.stack.len());
        self.flush_range(first..end);
        self.emit(unresolved(Mode::Slot), self.home(first), self.home(end), 0, &[self.site(self.bci), 0]);
        self.pop(popped);
        self.forget_accumulators();
        if let Some(kind) = result {
            self.push(kind, Source::Slot(self.home(first)));
            self.note_result(kind, self.home(first));
        }
    }

    fn leave(&mut self, kind: Option<Kind>) {
        if self.method.flags().is_synchronized() {
            self.emit(handler::<MonitorExit>(), 0, frame_layout::lock_slot(self.method) as u16, 0, &[]);
            self.forget_accumulators();
        }
        let Some(value) = kind.map(|kind| self.input(kind.slots())) else {
            return self.emit(handler::<ReturnVoid>(), 0, 0, 0, &[]);
        };
        let handler =
            specialize!(Return: T in [0 1 2 3 4 5 6 7 8] = self.method.result_type, M in [0 1 2] = value.mode);
        self.emit(handler, 0, value.slot, 0, value.extras());
    }

    fn increment(&mut self, local: u16, amount: i32) {
        self.before_write_to(local, 0);
        if self.close_counted_loop(local, amount) {
            return;
        }
        let (counter, amount) =
            (self.input_from(Kind::Int, Source::Slot(local)), Input::constant((amount as u32).into()));
        self.emit(
            binary_handler(Kind::Int, BinaryOp::Add, counter.paired_with(amount)),
            local,
            local,
            0,
            amount.extras(),
        );
        self.note_result(Kind::Int, local);
    }

    fn binary(&mut self, kind: Kind, op: BinaryOp) {
        let right_depth = if op.is_shift() { 1 } else { kind.slots() };
        let left_depth = right_depth + kind.slots();
        let commutes = matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::And | BinaryOp::Or | BinaryOp::Xor);
        let (first, second) = if commutes && self.is_constant(left_depth) {
            (right_depth, left_depth)
        } else {
            (left_depth, right_depth)
        };
        let (left, right) = (self.register_input(first), self.input(second));
        self.produce(
            kind,
            left_depth,
            binary_handler(kind, op, left.paired_with(right)),
            left.slot,
            right.slot.into(),
            right.extras(),
        );
    }

    fn compare(&mut self, kind: Kind, unordered: i32) {
        if let Some((Instruction::IfZero(_, condition, target), next)) = self.lookahead() {
            let branch = std::mem::replace(&mut self.next, next);
            return self.branch_on_pair(
                kind,
                condition,
                kind != Kind::Long && condition.holds(unordered.cmp(&0)),
                target,
                branch,
            );
        }
        let (left, right) = (self.slot(2 * kind.slots()), self.slot(kind.slots()));
        let handler = specialize!(Compare: K in [1 2 3] = kind, G in [0 1] = unordered == 1);
        self.produce(Kind::Int, 2 * kind.slots(), handler, left, right.into(), &[]);
    }

    fn array_store(&mut self, element: BasicType) {
        let slots = element.slots();
        let (array, index) = (self.slot(slots + 2), self.slot(slots + 1));
        if element == BasicType::Reference {
            let value = self.slot(1);
            self.emit(handler::<ReferenceArrayStore>(), value, array, index.into(), &[]);
            self.forget_accumulators();
        } else {
            let (value, index_mode) = (self.input(slots), self.input(slots + 1).mode);
            let handler = specialize!(ArrayStore: T in [1 2 3 4 5 6 7] = element, V in [0 1 2] = value.mode, I in [0 1] = index_mode);
            self.emit(handler, value.slot, array, index.into(), value.extras());
        }
        self.pop(slots + 2);
    }
}
