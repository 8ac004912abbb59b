//! Folds reads of what cannot change: class metadata, and the final and stable fields of constants.

use super::{Graph, Node, Op, Place, Value};
use vm_classfile::BasicType;
use vm_core::class::{Assumption, FieldOffset};
use vm_core::object::layout::MIRROR_CLASS_OFFSET;
use vm_core::{Class, FieldRef, RawRef, Thread};

/// Packages of the boot loader whose final fields nothing changes by reflection.
const TRUSTED_PACKAGES: [&str; 7] = [
    "java/lang",
    "java/lang/invoke",
    "sun/invoke",
    "java/lang/reflect",
    "jdk/internal/reflect",
    "jdk/internal/foreign",
    "jdk/incubator/vector",
];

/// Whether the field keeps the value that its initialiser gave it.
pub fn is_constant_field(field: FieldRef) -> bool {
    let class = field.class();
    if !field.flags.is_final() || (field.name == "target" && class.name == "java/lang/invoke/CallSite") {
        return false;
    }
    if field.is_static() {
        // `System.setOut` and its kin write final fields.
        return class.is_initialized() && class.name != "java/lang/System";
    }
    let is_trusted_class = || {
        TRUSTED_PACKAGES.iter().any(|&package| class.package() == package) || class.name.ends_with(b"FieldUpdaterImpl")
    };
    field.is_trusted_final() || (class.loader.is_boot() && is_trusted_class())
}

impl Graph {
    pub(super) fn fold_load(&mut self, node: &Node) -> Option<Value> {
        let &base = node.inputs.first()?;
        match node.op {
            Op::ClassOf => self[base].stamp.exact_class().map(|class| self.class(class)),
            Op::ArrayLength => match self.source(base).op {
                Op::NewArray(..) => Some(self.source(base).inputs[1]),
                _ => self
                    .known_object(base)
                    .filter(|array| array.class().is_array())
                    .map(|array| self.int(array.length() as i32)),
            },
            Op::Metadata(offset, stored) => self.fold_metadata(base, offset as usize, stored),
            Op::IsSubtype => self.fold_subtype_test(base, node.inputs[1]).map(|answer| self.int(answer.into())),
            Op::SelectMethod(method) => {
                let selected = self.known_class(base)?.select(method).ok()?;
                Some(self.int(selected.address() as i32))
            }
            Op::Load(Place::Field(field), _) if matches!(self.source(base).op, Op::Box(boxed, _) if boxed == field) => {
                Some(self.source(base).inputs[0])
            }
            Op::Load(Place::Field(field), _) => self.fold_field(self.known_object(base)?, field),
            Op::Load(Place::Element(element), _) => {
                let dimensions = self.source(base).stamp.stable_dimensions.checked_sub(1)?;
                let (array, index) = (self.known_object(base)?, usize::try_from(self.integer(node.inputs[1])?).ok()?);
                let bits = (index < array.length())
                    .then(|| array.get_bits(FieldOffset::of_element(element, index), element))?;
                (bits != 0).then(|| self.loaded_constant(element, bits, dimensions))
            }
            _ => None,
        }
    }

    fn fold_metadata(&mut self, base: Value, offset: usize, stored: BasicType) -> Option<Value> {
        if self.kind(base) == vm_classfile::Kind::Reference {
            let source = self.source(base);
            if source.op == Op::Metadata(Class::MIRROR_OFFSET as u32, BasicType::Reference)
                && offset == MIRROR_CLASS_OFFSET
            {
                return Some(source.inputs[0]);
            }
            let mirror = self.known_object(base).filter(|object| object.class() == vm_core::vm().known().class)?;
            return Some(self.class(mirror.mirrored_class()));
        }
        let class = self.known_class(base)?;
        match offset {
            Class::MIRROR_OFFSET => Some(self.object(class.mirror().raw())),
            Class::COMPONENT_OFFSET => Some(class.component.map_or(self.int(0), |component| self.class(component))),
            Class::HAS_FINALIZER_OFFSET => Some(self.int(class.has_finalizer.into())),
            Class::SHAPE_OFFSET if stored == BasicType::Byte => Some(self.int(class.shape as i32)),
            _ => None,
        }
    }

    fn fold_subtype_test(&self, class: Value, target: Value) -> Option<bool> {
        if self.origin(class) == self.origin(target) {
            return Some(true);
        }
        let target = self.known_class(target)?;
        match self.source(class) {
            Node { op: Op::ClassOf, inputs, .. } => {
                self[inputs[0]].stamp.is_instance_of(target).filter(|&is_instance| !is_instance)
            }
            _ => Some(self.known_class(class)?.is_subtype_of(target)),
        }
    }

    fn fold_field(&mut self, holder: RawRef, field: FieldRef) -> Option<Value> {
        // Code that a failing guard will skip can read a field of the wrong object.
        if !field.is_static() && !holder.class().is_subtype_of(field.class()) {
            return None;
        }
        let is_target = field.name == "target" && field.class().name == "java/lang/invoke/CallSite";
        if is_target {
            self.assumptions.insert(Assumption::CallSiteTarget(Thread::current().identity_hash(holder) as u32));
        }
        let (bits, is_stable) = (holder.get_bits(field.offset, field.basic_type), field.is_stable());
        let dimensions = if is_stable { field.descriptor.iter().take_while(|&&byte| byte == b'[').count() } else { 0 };
        let is_constant = if is_stable { bits != 0 } else { is_target || is_constant_field(field) };
        is_constant.then(|| self.loaded_constant(field.basic_type, bits, dimensions as u8))
    }

    /// The constant for `bits`, just read from the heap.
    pub fn loaded_constant(&mut self, stored: BasicType, bits: u64, stable_dimensions: u8) -> Value {
        if stored != BasicType::Reference {
            return self.constant(stored.kind().expect("nothing stores void"), bits);
        }
        // SAFETY: the bits are a reference, and there has been no safepoint since they were read.
        let value = self.object(unsafe { RawRef::from_address(bits as usize) });
        let stamp = &mut self.nodes[value].stamp;
        stamp.stable_dimensions = stamp.stable_dimensions.max(stable_dimensions);
        value
    }
}
