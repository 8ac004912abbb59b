//! The intrinsics that make objects. Each gives `None`, having emitted nothing, if it does not cover the case.

use super::{Builder, Flow};
use crate::ir::*;
use vm_classfile::{BasicType, Condition, Kind};
use vm_core::class::Shape;
use vm_core::intrinsics::MemoryOrder;
use vm_core::profile::Surprises;
use vm_core::{Class, ClassRef, vm};

/// Fields or elements up to which a clone is copied one by one, which escape analysis can see through.
const MAX_COPIED_FIELDS: usize = 48;
const MAX_COPIED_ELEMENTS: i64 = 16;

impl Builder<'_> {
    /// A box is one node, so that unboxing folds and escape analysis can remove it.
    pub(super) fn box_value(&mut self, value: Value, cache_class: &str) -> Option<Value> {
        let holder =
            vm().classes.boot_loader.loaded_class(cache_class.into()).filter(|class| class.is_initialized())?;
        let cache = holder.mirror().raw().get_reference(holder.field_named("cache")?.offset).non_null()?;
        let class = cache.class().component?;
        let inputs = [value, self.graph.object(cache), self.graph.int(cache.length() as i32)];
        let node = Node::new(
            Op::Box(class.field_named("value")?, self.reason(Surprises::INTRINSIC)),
            Kind::Reference,
            &inputs,
        );
        let state = self.checkpoint();
        Some(self.emit(node.with_state(state).with_stamp(Stamp::exactly(class))))
    }

    /// `Array.newInstance`.
    pub(super) fn new_array_of_mirror(&mut self, mirror: Value, length: Value) -> Option<Flow<Value>> {
        let Some(element) = self.known_mirrored_class(mirror) else {
            return Some(self.new_reference_array(mirror, length));
        };
        let class = self.graph.class(element.existing_array_class()?);
        Some(self.allocate_array(class, element.basic_type, length, Surprises::INTRINSIC))
    }

    fn new_reference_array(&mut self, mirror: Value, length: Value) -> Flow<Value> {
        let mirror = self.guard_non_null(mirror, Surprises::INTRINSIC)?;
        let element = self.mirrored_class(mirror);
        let class = self.metadata(element, Class::ARRAY_CLASS_OFFSET, BasicType::Int);
        let exists = self.is_true(class);
        let class = self.guard(exists, Surprises::INTRINSIC, Some((class, Stamp::default())))?;
        let holds_references = self.has_shape(class, Condition::Eq, Shape::ReferenceArray);
        self.guard(holds_references, Surprises::INTRINSIC, None)?;
        self.allocate_array(class, BasicType::Reference, length, Surprises::INTRINSIC)
    }

    /// `Object.clone`.
    pub(super) fn clone_object(&mut self, object: Value) -> Option<Flow<Value>> {
        let stamp = self.graph[object].stamp;
        if let Some(array_class) = stamp.class.filter(|class| class.is_array()) {
            return Some(self.clone_array(object, array_class));
        }
        let class =
            stamp.exact_class().or_else(|| stamp.class.unwrap_or(self.method().class()).only_concrete_subtype())?;
        let fields: Vec<_> =
            class.ancestry().flat_map(|class| &class.fields).filter(|field| !field.is_static()).collect();
        let is_plain =
            class.shape == Shape::Instance && !class.has_finalizer && class.is_subtype_of(vm().known().cloneable);
        (is_plain && self.can_allocate(class) && fields.len() <= MAX_COPIED_FIELDS).then_some(())?;
        let is_of_class = self.has_class(object, class);
        Some(self.guard(is_of_class, Surprises::INTRINSIC, Some((object, Stamp::exactly(class)))).map(|object| {
            let copy = self.allocate(class);
            fields.into_iter().for_each(|field| self.copy_value(Place::Field(field), object, copy, &[]));
            self.emit(Node::new(Op::Fence(Fence::Publish), None, &[]));
            copy
        }))
    }

    fn copy_value(&mut self, place: Place, from: Value, to: Value, index: &[Value]) {
        let value = self.emit(Node::new(
            Op::Load(place, MemoryOrder::Plain),
            place.basic_type().kind(),
            &[&[from], index].concat(),
        ));
        self.effect(Node::new(Op::Store(place, MemoryOrder::Plain), None, &[&[to], index, &[value]].concat()));
    }

    fn clone_array(&mut self, array: Value, declared: ClassRef) -> Flow<Value> {
        let (class, length) = (self.class_of(array), self.pure(Op::ArrayLength, Kind::Int, &[array]));
        let element = declared.component.map_or(BasicType::Reference, |element| element.basic_type);
        let copy = self.allocate_array(class, element, length, Surprises::INTRINSIC)?;
        self.graph.nodes[copy].stamp = self.graph[copy].stamp.and(Stamp::of(declared));
        let place = Place::element_of(element);
        match self.graph.integer(length).filter(|&length| length <= MAX_COPIED_ELEMENTS) {
            Some(length) => (0..length as i32).for_each(|index| {
                let index = self.graph.int(index);
                self.copy_value(place, array, copy, &[index]);
            }),
            None => self.graph.nodes[copy].inputs.push(array),
        }
        Ok(copy)
    }
}
