//! Field instructions.

use super::{Builder, Flow};
use crate::ir::*;
use vm_classfile::{BasicType, Instruction, Kind};
use vm_core::FieldRef;
use vm_core::intrinsics::MemoryOrder;
use vm_core::resolve::{FieldAccess, peek_field};

fn order_of(field: FieldRef) -> MemoryOrder {
    if field.flags.is_volatile() { MemoryOrder::Volatile } else { MemoryOrder::Plain }
}

impl Builder<'_> {
    pub(super) fn field_access(&mut self, instruction: Instruction, access: FieldAccess) -> Flow {
        let usable =
            peek_field(self.method(), access).filter(|field| !access.is_static || self.task.can_use(field.class()));
        let Some(field) = usable else { return self.unresolved(instruction) };
        self.graph.classes.insert(field.class());
        let (popped, _) = instruction.stack_effect(self.method().class().pool());
        let holder = match access.is_static {
            true => self.graph.object(field.class().mirror().raw()),
            false => self.null_check(self.peek(popped))?,
        };
        if !access.is_store {
            let value = self.load_field(holder, field);
            self.replace_operands(popped, value);
            return Ok(());
        }
        let value = self.narrow(self.peek(field.basic_type.slots()), field.basic_type);
        self.effect(Node::new(Op::Store(Place::Field(field), order_of(field)), None, &[holder, value]));
        self.drop_slots(popped);
        // Knowing what a new lambda captured lets calls on that be inlined too.
        let key = (self.graph.origin(holder), field);
        if field.flags.is_final() && field.class().is_hidden && self.allocations.get(&key.0) == Some(&self.path.block) {
            self.final_fields.insert(key, value);
        } else {
            self.final_fields.remove(&key);
        }
        Ok(())
    }

    pub(super) fn load_field(&mut self, holder: Value, field: FieldRef) -> Value {
        self.final_fields.get(&(self.graph.origin(holder), field)).copied().unwrap_or_else(|| {
            let load = Node::new(Op::Load(Place::Field(field), order_of(field)), field.basic_type.kind(), &[holder]);
            self.emit(load.with_stamp(Stamp::described(field.class(), field.descriptor)))
        })
    }

    /// What a place of the type `stored` holds once `value` is stored there.
    pub(super) fn narrow(&mut self, value: Value, stored: BasicType) -> Value {
        if stored.kind() == Some(Kind::Int) { self.pure(Op::Convert(stored), Kind::Int, &[value]) } else { value }
    }
}
