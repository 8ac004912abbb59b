//! Array instructions.

use super::{Builder, Flow};
use crate::ir::*;
use crate::runtime::Helper;
use vm_classfile::{BasicType, BinaryOp, Condition, Instruction, Kind};
use vm_core::intrinsics::MemoryOrder;
use vm_core::profile::Surprises;
use vm_core::{Class, ClassRef, vm};

/// Up to so many elements are copied, or rows made, in line.
const MAX_ONE_BY_ONE: i64 = 8;

impl Builder<'_> {
    /// The array that starts `depth` slots down and the index above it, both checked.
    fn element(&mut self, depth: usize) -> Flow<[Value; 2]> {
        let (array, index) = (self.null_check(self.peek(depth))?, self.peek(depth - 1));
        let length = self.pure(Op::ArrayLength, Kind::Int, &[array]);
        let index = self.check(
            (Test::BELOW, index, length),
            (index, Stamp::default()),
            Helper::ThrowOutOfBounds,
            &[index, length],
        )?;
        Ok([array, index])
    }

    fn element_class(&self, array: Value) -> Option<ClassRef> {
        self.graph[array].stamp.class?.component
    }

    pub(super) fn array_load(&mut self, element: BasicType) -> Flow {
        let place = self.element(2)?;
        let stamp =
            self.element_class(place[0]).filter(|class| !class.is_primitive()).map_or(Stamp::default(), Stamp::of);
        let value = self.emit(
            Node::new(Op::Load(Place::Element(element), MemoryOrder::Plain), element.kind(), &place).with_stamp(stamp),
        );
        self.replace_operands(2, value);
        Ok(())
    }

    pub(super) fn array_store(&mut self, element: BasicType) -> Flow {
        let [array, index] = self.element(2 + element.slots())?;
        let value = self.peek(element.slots());
        let value = match element {
            BasicType::Reference => self.check_array_store(array, value).map(|()| value)?,
            BasicType::Byte => self.byte_or_boolean(array, value)?,
            _ => self.narrow(value, element),
        };
        self.effect(Node::new(Op::Store(Place::Element(element), MemoryOrder::Plain), None, &[array, index, value]));
        self.drop_slots(2 + element.slots());
        Ok(())
    }

    /// `bastore` keeps one bit for a boolean array.
    fn byte_or_boolean(&mut self, array: Value, value: Value) -> Flow<Value> {
        let known = self.element_class(array).map(|class| class.basic_type);
        let booleans = vm().known().primitive(BasicType::Boolean).existing_array_class();
        if known.is_some() || self.graph.fits(value, BasicType::Boolean) {
            return Ok(self.narrow(value, known.unwrap_or(BasicType::Byte)));
        }
        let (_, class, booleans) =
            self.has_class(array, booleans.expect("the VM makes the primitive array classes as it starts"));
        let (bit, byte) = (self.narrow(value, BasicType::Boolean), self.narrow(value, BasicType::Byte));
        Ok(self.pure(Op::Select(Test::EQUAL), Kind::Int, &[class, booleans, bit, byte]))
    }

    fn check_array_store(&mut self, mut array: Value, value: Value) -> Flow {
        if self.graph.bits(value) == Some(0) {
            return Ok(());
        }
        // Most arrays are of exactly their declared class, which often settles the matter.
        let declared = self.graph[array]
            .stamp
            .class
            .filter(|class| class.is_array())
            .or(vm().known().object.existing_array_class());
        if let Some(declared) =
            declared.filter(|_| !self.graph[array].stamp.is_exact && self.may_bet(Surprises::ARRAY_CLASS))
        {
            let is_declared = self.has_class(array, declared);
            array = self.guard(is_declared, Surprises::ARRAY_CLASS, Some((array, Stamp::exactly(declared))))?;
        }
        let class = self.class_of(array);
        let element = self.pure(Op::Metadata(Class::COMPONENT_OFFSET as u32, BasicType::Int), Kind::Int, &[class]);
        if self
            .graph
            .known_class(element)
            .is_some_and(|element| self.graph[value].stamp.is_instance_of(element) == Some(true))
        {
            return Ok(());
        }
        let is_not_null = self.is_not_null(value);
        let check = |builder: &mut Self| {
            let object = builder.refine(value, Stamp::default().non_null());
            let class = builder.class_of(object);
            let fits = builder.is_subtype(class, element);
            builder.check(fits, (object, Stamp::default()), Helper::ThrowArrayStore, &[class]).map(drop)
        };
        self.choose(is_not_null, 0.9, check, |_| Ok(()))
    }

    /// `System.arraycopy` of a few numbers, one by one, which the passes can see through. Its result means nothing.
    pub(super) fn copy_few_elements(&mut self, arguments: &[Value]) -> Option<Flow<Value>> {
        let &[source, from, target, to, count] = arguments else { return None };
        let element =
            self.element_class(source).filter(|&it| it.is_primitive() && self.element_class(target) == Some(it))?;
        let count = self.graph.integer(count).filter(|count| (0..=MAX_ONE_BY_ONE).contains(count))? as i32;
        let place = Place::element_of(element.basic_type);
        let places =
            self.checked_range(source, from, count).and_then(|from| Ok((from, self.checked_range(target, to, count)?)));
        Some(places.map(|(from, to)| {
            let load = |at: &[Value; 2]| Node::new(Op::Load(place, MemoryOrder::Plain), place.basic_type().kind(), at);
            let values: Vec<Value> = from.iter().map(|at| self.emit(load(at))).collect();
            for ([array, index], value) in to.into_iter().zip(values) {
                self.effect(Node::new(Op::Store(place, MemoryOrder::Plain), None, &[array, index, value]));
            }
            source
        }))
    }

    fn checked_range(&mut self, array: Value, start: Value, count: i32) -> Flow<Vec<[Value; 2]>> {
        let array = self.guard_non_null(array, Surprises::INTRINSIC)?;
        let length = self.pure(Op::ArrayLength, Kind::Int, &[array]);
        if count == 0 {
            self.guard((Test(Relation::Unsigned(Condition::Le)), start, length), Surprises::INTRINSIC, None)?;
        }
        let checked = |ahead: i32| {
            let ahead = self.graph.int(ahead);
            let index = self.binary(BinaryOp::Add, start, ahead);
            Ok([
                array,
                self.guard((Test::BELOW, index, length), Surprises::INTRINSIC, Some((index, Stamp::default())))?,
            ])
        };
        (0..count).map(checked).collect()
    }

    pub(super) fn new_array(&mut self, instruction: Instruction, element: Option<ClassRef>) -> Flow {
        let Some(class) = element.and_then(Class::existing_array_class) else { return self.unresolved(instruction) };
        let (address, length) = (self.graph.class(class), self.peek(1));
        if self.is_unsurprised(Surprises::FAILED_CHECK | Surprises::ALLOCATION) {
            let array = self.allocate_array(
                address,
                class.component.map_or(BasicType::Reference, |element| element.basic_type),
                length,
                Surprises::ALLOCATION,
            )?;
            self.replace_operands(1, array);
            return Ok(());
        }
        self.drop_slots(1);
        self.push_new_from_runtime(Helper::NewArray, &[address, length], class)
    }

    pub(super) fn new_multi_array(
        &mut self,
        instruction: Instruction,
        class: Option<ClassRef>,
        dimensions: usize,
    ) -> Flow {
        let Some(class) = class else { return self.unresolved(instruction) };
        if let Some(rows) = self
            .graph
            .integer(self.peek(dimensions))
            .filter(|rows| dimensions == 2 && (1..=MAX_ONE_BY_ONE).contains(rows))
            && self.speculates()
            && self.is_unsurprised(Surprises::FAILED_CHECK | Surprises::ALLOCATION)
        {
            return self.new_small_matrix(class, rows as i32);
        }
        let arguments =
            [vec![self.graph.class(class), self.graph.int(dimensions as i32)], self.operands(dimensions)].concat();
        self.drop_slots(dimensions);
        self.push_new_from_runtime(Helper::NewMultiArray, &arguments, class)
    }

    fn new_small_matrix(&mut self, class: ClassRef, rows: i32) -> Flow {
        let lengths = self.operands(2);
        let mut allocate = |class: ClassRef, length: Value| {
            let (address, element) = (self.graph.class(class), class.component.expect("it is an array class"));
            self.allocate_array(address, element.basic_type, length, Surprises::ALLOCATION)
        };
        let matrix = allocate(class, lengths[0])?;
        let row_class = class.component.expect("it has two dimensions");
        let made = (0..rows).map(|_| allocate(row_class, lengths[1])).collect::<Flow<Vec<_>>>()?;
        for (index, row) in (0..).zip(made) {
            let inputs = [matrix, self.graph.int(index), row];
            self.effect(Node::new(Op::Store(Place::Element(BasicType::Reference), MemoryOrder::Plain), None, &inputs));
        }
        self.replace_operands(2, matrix);
        Ok(())
    }

    /// Ends an instruction whose operands are popped, by having `helper` make an object of `class`.
    pub(super) fn push_new_from_runtime(&mut self, helper: Helper, arguments: &[Value], class: ClassRef) -> Flow {
        let state = self.new_state(true);
        let object = self.call_runtime(helper, Some(Kind::Reference), arguments, state)?;
        self.graph.nodes[object].stamp = Stamp::exactly(class);
        self.push(object);
        Ok(())
    }

    /// Deoptimises with `surprise` if the length is negative or there is no room.
    pub(super) fn allocate_array(
        &mut self,
        class: Value,
        element: BasicType,
        length: Value,
        surprise: Surprises,
    ) -> Flow<Value> {
        let zero = self.graph.int(0);
        let length =
            self.guard((Test::signed(Condition::Ge), length, zero), surprise, Some((length, Stamp::default())))?;
        let stamp = self.graph.known_class(class).map_or(Stamp::default().non_null(), Stamp::exactly);
        let node = Node::new(Op::NewArray(element, self.reason(surprise)), Kind::Reference, &[class, length]);
        let state = self.checkpoint();
        Ok(self.emit(node.with_state(state).with_stamp(stamp)))
    }
}
