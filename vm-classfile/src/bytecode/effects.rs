//! What an instruction does to the operand stack and to control flow.

use crate::Instruction::{self, *};
use crate::{BasicType, Bci, BinaryOp, ConstantPool, InvokeKind, Kind, MethodDescriptor, tag};

impl Instruction<'_> {
    /// The slots popped and the kind then pushed. `Stack` gives `(0, None)`: ask [`crate::StackOp::shuffle`].
    #[inline]
    pub fn stack_effect(&self, pool: &ConstantPool<'_>) -> (usize, Option<Kind>) {
        let field = |index| BasicType::of_descriptor(pool.member(index).descriptor);
        let call = |descriptor, receiver: bool| {
            let descriptor = MethodDescriptor(descriptor);
            (descriptor.parameter_slots() + usize::from(receiver), descriptor.result_type().kind())
        };
        match *self {
            Nop | Increment(..) | Stack(_) | Goto(_) | Ret(_) | Return(None) => (0, None),
            Null | Jsr(_) | New(_) => (0, Some(Kind::Reference)),
            Int(_) => (0, Some(Kind::Int)),
            Long(_) => (0, Some(Kind::Long)),
            Float(_) => (0, Some(Kind::Float)),
            Double(_) => (0, Some(Kind::Double)),
            LoadConstant(index) => (0, constant_kind(pool, index)),
            Load(kind, _) => (0, Some(kind)),
            Store(kind, _) | Return(Some(kind)) => (kind.slots(), None),
            ArrayLoad(element) => (2, element.kind()),
            ArrayStore(element) => (2 + element.slots(), None),
            Binary(kind, op) if op.is_shift() => (kind.slots() + 1, Some(kind)),
            Binary(kind, _) => (2 * kind.slots(), Some(kind)),
            Negate(kind) => (kind.slots(), Some(kind)),
            Convert(from, to) => (from.slots(), to.kind()),
            Compare(kind, _) => (2 * kind.slots(), Some(Kind::Int)),
            IfZero(..) | Switch(_) | Throw | MonitorEnter | MonitorExit => (1, None),
            IfCompare(..) => (2, None),
            GetStatic(index) => (0, field(index).kind()),
            PutStatic(index) => (field(index).slots(), None),
            GetField(index) => (1, field(index).kind()),
            PutField(index) => (1 + field(index).slots(), None),
            Invoke(kind, index) => call(pool.member(index).descriptor, kind != InvokeKind::Static),
            InvokeDynamic(index) => call(pool.dynamic(index).descriptor, false),
            NewPrimitiveArray(_) | NewReferenceArray(_) | CheckCast(_) => (1, Some(Kind::Reference)),
            NewMultiArray(_, dimensions) => (dimensions.into(), Some(Kind::Reference)),
            ArrayLength | InstanceOf(_) => (1, Some(Kind::Int)),
        }
    }

    /// Whether executing or linking it may throw. A return counts as unable to, unbalanced monitors aside.
    #[inline]
    pub fn can_throw(&self) -> bool {
        match self {
            Binary(kind, op) => matches!((kind, op), (Kind::Int | Kind::Long, BinaryOp::Div | BinaryOp::Rem)),
            Nop | Null | Int(_) | Long(_) | Float(_) | Double(_) | Load(..) | Store(..) | Increment(..) | Stack(_) => {
                false
            }
            Negate(_) | Convert(..) | Compare(..) => false,
            IfZero(..) | IfCompare(..) | Goto(_) | Jsr(_) | Ret(_) | Switch(_) | Return(_) => false,
            _ => true,
        }
    }

    /// Whether control can pass straight to the next instruction. After `Jsr` it gets there only by a `Ret`.
    #[inline]
    pub fn falls_through(&self) -> bool {
        !matches!(self, Goto(_) | Jsr(_) | Ret(_) | Switch(_) | Return(_) | Throw)
    }

    /// Visits each branch target; those of a switch with its default first, and with repeats.
    #[inline]
    pub fn for_each_target(&self, mut visit: impl FnMut(Bci)) {
        match *self {
            IfZero(_, _, target) | IfCompare(_, _, target) | Goto(target) | Jsr(target) => visit(target),
            Switch(switch) => {
                visit(switch.default);
                switch.cases().for_each(|(_, target)| visit(target));
            }
            _ => {}
        }
    }
}

fn constant_kind(pool: &ConstantPool<'_>, index: u16) -> Option<Kind> {
    match pool.tag(index) {
        tag::INTEGER => Some(Kind::Int),
        tag::LONG => Some(Kind::Long),
        tag::FLOAT => Some(Kind::Float),
        tag::DOUBLE => Some(Kind::Double),
        tag::DYNAMIC => BasicType::of_descriptor(pool.dynamic(index).descriptor).kind(),
        _ => Some(Kind::Reference),
    }
}
