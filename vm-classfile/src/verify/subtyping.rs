//! Turns names into types and relates them, loading a class only when names alone cannot decide.

use foldhash::{HashMap, HashMapExt};

use super::Hierarchy;
use super::failure::{Fault, Verdict};
use super::types::{ClassId, Type};
use crate::{BasicType, ClassFile, MemberRef, Utf8};

#[derive(Clone, Copy)]
enum Entry<'a, C> {
    Named(Utf8<'a>),
    Loaded(C),
}

pub(super) struct Types<'v, 'a, H: Hierarchy> {
    class: &'v ClassFile<'a>,
    hierarchy: &'v mut H,
    pub current: Type,
    /// HotSpot's type inference lets an array of primitives pass for any interface, as it does any other object.
    pub primitive_arrays_are_objects: bool,
    entries: Vec<Entry<'a, H::Class>>,
    by_name: HashMap<Utf8<'a>, ClassId>,
    by_class: HashMap<H::Class, ClassId>,
    /// By pool index; `Top` until first asked for.
    constants: Vec<Type>,
    common_superclasses: HashMap<(H::Class, H::Class), H::Class>,
}

impl<'v, 'a, H: Hierarchy> Types<'v, 'a, H> {
    pub fn new(class: &'v ClassFile<'a>, hierarchy: &'v mut H) -> Self {
        let mut types = Self {
            class,
            hierarchy,
            current: Type::Top,
            primitive_arrays_are_objects: false,
            entries: Vec::new(),
            by_name: HashMap::with_capacity(class.pool.len() / 8),
            by_class: HashMap::new(),
            constants: vec![Type::Top; class.pool.len()],
            common_superclasses: HashMap::new(),
        };
        for name in ClassId::WELL_KNOWN {
            types.intern(name.into());
        }
        let this = types.hierarchy.current();
        let id = if types.hierarchy.current_is_hidden() { types.id_of(this) } else { types.intern(class.name) };
        types.record(id, this);
        types.current = Type::instance(id);
        types.constants[usize::from(class.this_class)] = types.current;
        types
    }

    fn intern(&mut self, name: Utf8<'a>) -> ClassId {
        *self.by_name.entry(name).or_insert_with(|| {
            self.entries.push(Entry::Named(name));
            ClassId(self.entries.len() as u32 - 1)
        })
    }

    fn id_of(&mut self, class: H::Class) -> ClassId {
        if self.hierarchy.superclass(class).is_none() {
            return ClassId::OBJECT;
        }
        *self.by_class.entry(class).or_insert_with(|| {
            self.entries.push(Entry::Loaded(class));
            ClassId(self.entries.len() as u32 - 1)
        })
    }

    fn record(&mut self, id: ClassId, class: H::Class) {
        self.entries[id.0 as usize] = Entry::Loaded(class);
        self.by_class.insert(class, id);
    }

    fn load(&mut self, id: ClassId) -> Verdict<H::Class, H> {
        match self.entries[id.0 as usize] {
            Entry::Loaded(class) => Ok(class),
            Entry::Named(name) => {
                self.hierarchy.load(name).inspect(|&class| self.record(id, class)).map_err(Fault::Load)
            }
        }
    }

    fn name(&self, id: ClassId) -> Utf8<'_> {
        match self.entries[id.0 as usize] {
            Entry::Named(name) => name,
            Entry::Loaded(class) => self.hierarchy.name(class),
        }
    }

    pub fn named(&mut self, name: Utf8<'a>) -> Type {
        if name.starts_with(b"[") { self.of_descriptor(name) } else { Type::instance(self.intern(name)) }
    }

    /// The type of a class constant.
    pub fn constant(&mut self, index: u16) -> Type {
        if self.constants[usize::from(index)] == Type::Top {
            self.constants[usize::from(index)] = self.named(self.class.pool.class_name(index));
        }
        self.constants[usize::from(index)]
    }

    /// The type of a field descriptor; `Top` for void.
    pub fn of_descriptor(&mut self, descriptor: Utf8<'a>) -> Type {
        let count = descriptor.iter().take_while(|&&byte| byte == b'[').count();
        let (dimensions, element) = (count as u8, &descriptor.0[count..]);
        if let [b'L', name @ .., b';'] = element {
            return Type::Object { dimensions, class: self.intern(Utf8(name)) };
        }
        let element = BasicType::of_descriptor(Utf8(element));
        if dimensions > 0 {
            Type::PrimitiveArray { dimensions, element }
        } else {
            element.kind().map_or(Type::Top, Type::of_kind)
        }
    }

    #[inline]
    pub fn is_assignable(&mut self, from: Type, to: Type) -> Verdict<bool, H> {
        if from == to || to == Type::Top { Ok(true) } else { self.is_proper_subtype(from, to) }
    }

    fn is_proper_subtype(&mut self, from: Type, to: Type) -> Verdict<bool, H> {
        if from == Type::Null {
            return Ok(to.is_initialized_reference());
        }
        let (Some((from_dimensions, from_class)), Type::Object { dimensions, class }) = (from.as_objects(), to) else {
            return Ok(false);
        };
        if from_dimensions < dimensions || class == ClassId::OBJECT {
            return Ok(from_dimensions >= dimensions);
        }
        let target = self.load(class)?;
        let depth = if self.primitive_arrays_are_objects { from_dimensions } else { from.dimensions() };
        if depth > dimensions {
            return Ok(matches!(class, ClassId::CLONEABLE | ClassId::SERIALIZABLE));
        }
        if self.hierarchy.is_interface(target) {
            return Ok(true);
        }
        let source = self.load(from_class)?;
        Ok(self.common_superclass(source, target) == target)
    }

    /// The most specific type that both are assignable to; `known` itself if that will do.
    pub fn merge(&mut self, known: Type, incoming: Type) -> Verdict<Type, H> {
        if known == incoming || (incoming == Type::Null && known.is_initialized_reference()) {
            return Ok(known);
        }
        if known == Type::Null && incoming.is_initialized_reference() {
            return Ok(incoming);
        }
        let (Some((first_dimensions, first)), Some((second_dimensions, second))) =
            (known.as_objects(), incoming.as_objects())
        else {
            return Ok(Type::Top);
        };
        let dimensions = first_dimensions.min(second_dimensions);
        if first_dimensions != second_dimensions || first == ClassId::OBJECT || second == ClassId::OBJECT {
            return Ok(Type::Object { dimensions, class: ClassId::OBJECT });
        }
        // Any object passes for an interface, so an interface will do for both.
        let first_class = self.load(first)?;
        if self.hierarchy.is_interface(first_class) {
            return Ok(known);
        }
        let second_class = self.load(second)?;
        if self.hierarchy.is_interface(second_class) {
            return Ok(incoming);
        }
        let common = self.common_superclass(first_class, second_class);
        Ok(if common == first_class { known } else { Type::Object { dimensions, class: self.id_of(common) } })
    }

    fn ancestry(&self, class: H::Class) -> impl Iterator<Item = H::Class> {
        std::iter::successors(Some(class), |&class| self.hierarchy.superclass(class))
    }

    fn common_superclass(&mut self, first: H::Class, second: H::Class) -> H::Class {
        if let Some(&known) = self.common_superclasses.get(&(first, second)) {
            return known;
        }
        let (first_depth, second_depth) = (self.ancestry(first).count(), self.ancestry(second).count());
        let level = |class, depth: usize| self.ancestry(class).skip(depth - first_depth.min(second_depth));
        let common = level(first, first_depth).zip(level(second, second_depth)).find(|(a, b)| a == b);
        let common = common.expect("every class descends from Object").0;
        self.common_superclasses.insert((first, second), common);
        common
    }

    pub fn names_superclass(&self, name: Utf8<'_>) -> bool {
        self.ancestry(self.hierarchy.current()).skip(1).any(|class| self.hierarchy.name(class) == name)
    }

    /// Whether `member` is named through a superclass, and is protected and from another package (JVMS 4.10.1.8).
    pub fn is_protected_elsewhere(&mut self, member: MemberRef<'a>) -> Verdict<bool, H> {
        let (this, name) = (self.hierarchy.current(), self.class.pool.class_name(member.class));
        if !self.names_superclass(name) {
            return Ok(false);
        }
        let id = self.intern(name);
        let named = self.load(id)?;
        let declaration = self.ancestry(this).skip_while(|&class| class != named).find_map(|class| {
            self.hierarchy.declared_member(class, member.name, member.descriptor).map(|flags| (class, flags))
        });
        Ok(declaration
            .is_some_and(|(class, flags)| flags.is_protected() && !self.hierarchy.is_in_current_package(class)))
    }

    /// The type as HotSpot's messages show it.
    pub fn describe(&self, value: Type) -> String {
        let brackets = "[".repeat(value.dimensions().into());
        match value {
            Type::Top => "top".into(),
            Type::Int => "integer".into(),
            Type::Float => "float".into(),
            Type::Long => "long".into(),
            Type::Double => "double".into(),
            Type::Upper => "half of a long or double".into(),
            Type::Null => "null".into(),
            Type::UninitializedThis => "uninitializedThis".into(),
            Type::Uninitialized(bci) => format!("uninitialized {bci}"),
            Type::ReturnAddress => "returnAddress".into(),
            Type::Object { dimensions: 0, class } => format!("'{}'", self.name(class)),
            Type::Object { class, .. } => format!("'{brackets}L{};'", self.name(class)),
            Type::PrimitiveArray { element, .. } => format!("'{brackets}{}'", char::from(element.letter())),
        }
    }
}
