//! The translation of each bytecode.

use super::{Builder, Flow};
use crate::ir::*;
use crate::runtime::Helper;
use vm_classfile::{BinaryOp, Condition, Instruction, Kind};
use vm_core::profile::Surprises;
use vm_core::resolve::{FieldAccess, LoadedConstant, peek_class, peek_constant};
use vm_core::{ClassRef, vm};

impl Builder<'_> {
    pub(super) fn instruction(&mut self, instruction: Instruction) -> Flow {
        use Instruction as I;
        let class = self.method().class();
        match instruction {
            I::Nop => {}
            I::Null => self.push_constant(Kind::Reference, 0),
            I::Int(value) => self.push_constant(Kind::Int, value as u64),
            I::Long(value) => self.push_constant(Kind::Long, value as u64),
            I::Float(value) => self.push_constant(Kind::Float, value.to_bits().into()),
            I::Double(value) => self.push_constant(Kind::Double, value.to_bits()),
            I::LoadConstant(index) => return self.load_constant(instruction, index),
            I::Load(_, local) => self.push(self.local(local)),
            I::Store(kind, local) => {
                self.path.slots[usize::from(local)] = self.path.slots[self.path.slots.len() - kind.slots()];
                self.drop_slots(kind.slots());
            }
            I::Increment(local, amount) => {
                let amount = self.graph.int(amount);
                self.path.slots[usize::from(local)] = Some(self.binary(BinaryOp::Add, self.local(local), amount));
            }
            I::Stack(op) => op.apply(&mut self.path.slots),
            I::Binary(kind, op) => return self.arithmetic(kind, op),
            I::Negate(_) => self.compute(instruction, Op::Negate),
            I::Convert(_, to) => self.compute(instruction, Op::Convert(to)),
            I::Compare(_, unordered) => self.compute(instruction, Op::Compare(unordered)),
            I::IfZero(kind, condition, target) => {
                let zero = self.graph.constant(kind, 0);
                return Err(self.branch(Test::signed(condition), self.peek(1), zero, 1, target));
            }
            I::IfCompare(_, condition, target) => {
                return Err(self.branch(Test::signed(condition), self.peek(2), self.peek(1), 2, target));
            }
            I::Goto(target) => return Err(self.jump(target)),
            I::Switch(switch) => return Err(self.switch(switch)),
            I::Jsr(_) | I::Ret(_) => unreachable!("linking inlines subroutines"),
            I::Return(kind) => return Err(self.leave(kind)),
            I::ArrayLength => {
                let array = self.null_check(self.peek(1))?;
                let length = self.pure(Op::ArrayLength, Kind::Int, &[array]);
                self.replace_operands(1, length);
            }
            I::ArrayLoad(element) => return self.array_load(element),
            I::ArrayStore(element) => return self.array_store(element),
            I::GetStatic(_) | I::PutStatic(_) | I::GetField(_) | I::PutField(_) => {
                return self.field_access(instruction, FieldAccess::of(instruction).expect("a field instruction"));
            }
            I::Invoke(..) | I::InvokeDynamic(_) => return self.invoke(instruction),
            I::New(index) => return self.new_instance(instruction, peek_class(class, index)),
            I::NewPrimitiveArray(element) => return self.new_array(instruction, Some(vm().known().primitive(element))),
            I::NewReferenceArray(index) => return self.new_array(instruction, peek_class(class, index)),
            I::NewMultiArray(index, dimensions) => {
                return self.new_multi_array(instruction, peek_class(class, index), dimensions.into());
            }
            I::CheckCast(index) | I::InstanceOf(index) => return self.type_test(instruction, peek_class(class, index)),
            I::Throw => {
                let exception = self.null_check(self.peek(1))?;
                return Err(self.dispatch(exception));
            }
            I::MonitorEnter => {
                let object = self.null_check(self.peek(1))?;
                self.drop_slots(1);
                let state = self.new_state(true);
                self.effect(Node::new(Op::Lock, None, &[object]).with_state(state));
            }
            I::MonitorExit => {
                let (object, state) = (self.guard_non_null(self.peek(1), Surprises::empty())?, self.checkpoint());
                self.effect(Node::new(Op::Unlock(self.reason(Surprises::empty())), None, &[object]).with_state(state));
                self.drop_slots(1);
            }
        }
        Ok(())
    }

    fn local(&self, local: u16) -> Value {
        self.path.slots[usize::from(local)].expect("verified code reads only live locals")
    }

    fn push_constant(&mut self, kind: Kind, bits: u64) {
        let constant = self.graph.constant(kind, bits);
        self.push(constant);
    }

    /// An instruction that is one pure node.
    fn compute(&mut self, instruction: Instruction, op: Op) {
        let (popped, kind) = instruction.stack_effect(self.method().class().pool());
        let result = self.emit(Node::new(op, kind, &self.operands(popped)));
        self.replace_operands(popped, result);
    }

    fn arithmetic(&mut self, kind: Kind, op: BinaryOp) -> Flow {
        if !Instruction::Binary(kind, op).can_throw() {
            self.compute(Instruction::Binary(kind, op), Op::Binary(op));
            return Ok(());
        }
        let divisor = self.peek(kind.slots());
        let is_not_zero = self.is_true(divisor);
        let divisor = self.check(is_not_zero, (divisor, Stamp::default()), Helper::ThrowDivisionByZero, &[])?;
        let dividend = self.peek(2 * kind.slots());
        let (op, operand) = self.bet_on_sign(op, dividend, divisor)?.unwrap_or((op, divisor));
        let result = self.binary(op, dividend, operand);
        self.replace_operands(2 * kind.slots(), result);
        Ok(())
    }

    /// The shift or mask that divides by a power of two, behind a guard that the dividend is not negative.
    fn bet_on_sign(&mut self, op: BinaryOp, dividend: Value, divisor: Value) -> Flow<Option<(BinaryOp, Value)>> {
        let power = self.graph.integer(divisor).filter(|&divisor| divisor > 1 && divisor.count_ones() == 1);
        let Some(power) = power.filter(|_| self.task.guesses_signs && self.may_bet(Surprises::NEGATIVE)) else {
            return Ok(None);
        };
        let (kind, is_natural) = (self.graph.kind(dividend), Test::signed(Condition::Ge));
        let zero = self.graph.constant(kind, 0);
        if self.graph.decide(is_natural, dividend, zero).is_some() {
            return Ok(None);
        }
        self.guard((is_natural, dividend, zero), Surprises::NEGATIVE, None)?;
        Ok(Some(match op {
            BinaryOp::Div => (BinaryOp::Ushr, self.graph.int(power.ilog2() as i32)),
            _ => (BinaryOp::And, self.graph.constant(kind, power as u64 - 1)),
        }))
    }

    fn load_constant(&mut self, instruction: Instruction, index: u16) -> Flow {
        let class = self.method().class();
        let is_string = matches!(class.pool().get(index), vm_classfile::Constant::String(_));
        let constant = match peek_constant(class, index) {
            // Interning runs no Java code, so the compiler can do it.
            None if is_string => {
                self.thread.resolve_constant(class, index).inspect_err(|_| _ = self.thread.take_exception()).ok()
            }
            resolved => resolved,
        };
        let value = match constant {
            None => return self.unresolved(instruction),
            Some(LoadedConstant::Bits(bits)) => {
                self.graph.constant(instruction.stack_effect(class.pool()).1.unwrap_or(Kind::Int), bits)
            }
            Some(LoadedConstant::Class(class)) => self.graph.object(class.mirror().raw()),
            Some(LoadedConstant::Object(root)) => self.graph.object(root.get()),
        };
        self.push(value);
        Ok(())
    }

    fn is_instantiable(&self, class: ClassRef) -> bool {
        self.task.can_use(class) && !class.flags.is_abstract()
    }

    /// Whether compiled code can make instances of `class` by itself.
    pub(super) fn can_allocate(&self, class: ClassRef) -> bool {
        self.is_instantiable(class) && !self.has_seen(Surprises::ALLOCATION)
    }

    pub(super) fn allocate(&mut self, class: ClassRef) -> Value {
        self.graph.classes.insert(class);
        let (op, state) = (Op::New(class, self.reason(Surprises::ALLOCATION)), self.checkpoint());
        let object = self.emit(Node::new(op, Kind::Reference, &[]).with_state(state).with_stamp(Stamp::exactly(class)));
        self.allocations.insert(object, self.path.block);
        object
    }

    fn new_instance(&mut self, instruction: Instruction, class: Option<ClassRef>) -> Flow {
        match class {
            Some(class) if self.can_allocate(class) => {
                let object = self.allocate(class);
                self.push(object);
            }
            Some(class) if self.is_instantiable(class) => {
                let address = self.graph.class(class);
                return self.push_new_from_runtime(Helper::New, &[address], class);
            }
            _ => return self.unresolved(instruction),
        }
        Ok(())
    }
}
