//! The loads, stores and atomic operations of `Unsafe`, on which `VarHandle`s and the atomics are built.

use super::Builder;
use crate::ir::*;
use vm_classfile::{BasicType, Kind};
use vm_core::FieldRef;
use vm_core::class::Shape;
use vm_core::intrinsics::Access;

impl Builder<'_> {
    /// `operands` are the object, the offset and the values of the access.
    pub(super) fn unsafe_access(&mut self, access: Access, stored: BasicType, operands: &[Value]) -> Option<Value> {
        let field = self.field_at(operands[0], operands[1], stored);
        let is_among_numbers = self.graph.bits(operands[0]) == Some(0)
            || self.graph[operands[0]].stamp.class.is_some_and(|class| class.shape == Shape::PrimitiveArray);
        let raw = if is_among_numbers { Place::RawNumber(stored) } else { Place::Raw(stored) };
        let (place, address) = field.map_or((raw, &operands[..2]), |field| (Place::Field(field), &operands[..1]));
        match access {
            Access::Get(order) => {
                let value = self.emit(Node::new(Op::Load(place, order), stored.kind(), address));
                let zero = self.graph.int(0);
                Some(if stored == BasicType::Boolean { self.boolean(Test::NOT_EQUAL, value, zero) } else { value })
            }
            Access::Put(order) => {
                let value = self.narrow(operands[2], stored);
                self.effect(Node::new(Op::Store(place, order), None, &[address, &[value]].concat()));
                None
            }
            Access::CompareAndSet => {
                let found =
                    self.effect(Node::new(Op::Atomic(Access::CompareAndExchange, stored), stored.kind(), operands));
                Some(self.boolean(Test::EQUAL, found, operands[2]))
            }
            _ => Some(self.effect(Node::new(Op::Atomic(access, stored), stored.kind().unwrap_or(Kind::Int), operands))),
        }
    }

    /// The field that an access is known to hit, so that the passes can treat it as any other.
    fn field_at(&self, object: Value, offset: Value, stored: BasicType) -> Option<FieldRef> {
        let (stamp, offset) = (self.graph[object].stamp, self.graph.integer(offset)?);
        let mut fields = stamp.class.filter(|_| stamp.is_non_null)?.ancestry().flat_map(|class| &class.fields);
        // The JDK changes some final fields this way, and those must not be folded.
        fields.find(|field| {
            !field.is_static()
                && field.offset.bytes() as i64 == offset
                && field.basic_type == stored
                && !field.flags.is_final()
        })
    }
}
