//! Fields, and where they lie in an object or a mirror.

use super::ClassRef;
use crate::Name;
use crate::object::layout::{ELEMENTS_OFFSET, size_shift};
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use vm_classfile::{AccessFlags, Attributes, BasicType, ClassFile};

pub type FieldRef = &'static Field;

/// Bytes from the start of an object; for a static field, of its class's mirror.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct FieldOffset(pub usize);

impl FieldOffset {
    #[inline(always)]
    pub fn bytes(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub fn of_element(element: BasicType, index: usize) -> FieldOffset {
        FieldOffset(ELEMENTS_OFFSET + (index << size_shift(element)))
    }
}

pub struct Field {
    pub(super) class_address: u32,
    pub name: Name,
    pub descriptor: Name,
    pub flags: AccessFlags,
    pub basic_type: BasicType,
    pub offset: FieldOffset,
    /// The VM added the field, so it has no attributes and reflection hides it.
    pub is_injected: bool,
    pub attributes: Option<Attributes<'static>>,
}

impl Field {
    pub fn class(&self) -> ClassRef {
        // SAFETY: the class owns this field.
        unsafe { super::Class::from_address(self.class_address as usize) }
    }

    pub fn is_static(&self) -> bool {
        self.flags.is_static()
    }

    /// Whether the JDK promises that the field changes only from its default value.
    pub fn is_stable(&self) -> bool {
        let class = self.class();
        let annotated = |attributes: Attributes<'static>| {
            attributes.annotation_types(class.pool()).any(|name| name == "Ljdk/internal/vm/annotation/Stable;")
        };
        class.is_privileged() && self.attributes.is_some_and(annotated)
    }

    /// Whether the field is final and reflection cannot change that.
    pub fn is_trusted_final(&self) -> bool {
        let class = self.class();
        let is_record = class.superclass.is_some_and(|superclass| superclass.name == "java/lang/Record")
            && class.file().is_some_and(|file| file.attributes.find(&file.pool, "Record").is_some());
        self.flags.is_final() && (self.is_static() || class.is_hidden || is_record)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.class(), self.name)
    }
}

/// Gives `fields` their offsets from `start` on, and returns the end. Each step takes the largest field that is
/// aligned there, so small fields fill the gaps.
pub(super) fn lay_out<'a>(fields: impl Iterator<Item = &'a mut Field>, start: usize) -> usize {
    let mut by_size: [VecDeque<&mut Field>; 4] = Default::default();
    for field in fields {
        by_size[size_shift(field.basic_type) as usize].push_back(field);
    }
    let mut end = start;
    while by_size.iter().any(|fields| !fields.is_empty()) {
        let aligned = (0..4).rev().filter(|shift| end.is_multiple_of(1 << shift));
        match aligned.into_iter().find_map(|shift| Some((by_size[shift].pop_front()?, shift))) {
            Some((field, shift)) => {
                field.offset = FieldOffset(end);
                end += 1 << shift;
            }
            None => end += 1,
        }
    }
    end
}

/// Like [`lay_out`], but what is marked `@Contended` gets cache lines of its own: all of a marked class, each named
/// group of fields, and each other marked field.
pub(super) fn lay_out_padded<'a>(
    fields: impl Iterator<Item = &'a mut Field>,
    start: usize,
    file: &ClassFile<'static>,
) -> usize {
    /// Processors fetch cache lines in pairs.
    const PADDING: usize = 128;
    let group_of =
        |marked: Attributes<'static>| marked.annotation_text(&file.pool, "Ljdk/internal/vm/annotation/Contended;");
    let (mut usual, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for (index, field) in fields.enumerate() {
        match field.attributes.and_then(group_of) {
            Some(name) => groups.entry((name, name.is_empty().then_some(index))).or_default().push(field),
            None => usual.push(field),
        }
    }
    let is_marked = group_of(file.attributes).is_some();
    let tail = if is_marked || !groups.is_empty() { PADDING } else { 0 };
    let end = lay_out(usual.into_iter(), if is_marked { start + PADDING } else { start });
    groups.into_values().fold(end, |end, group| lay_out(group.into_iter(), end + PADDING)) + tail
}

/// The offsets of the strong references in an instance.
#[derive(Clone, Default)]
pub(crate) struct ReferenceMap {
    /// A bit for each of the first 64 words of four bytes.
    near: u64,
    far: Option<Box<FarOffsets>>,
}

#[derive(Clone, Default)]
struct FarOffsets(Vec<u32>);

impl ReferenceMap {
    pub fn add(&mut self, offset: FieldOffset) {
        match offset.bytes() / 4 {
            word @ 0..64 => self.near |= 1 << word,
            _ => self.far.get_or_insert_default().0.push(offset.bytes() as u32),
        }
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        let mut near = self.near;
        while near != 0 {
            visit(near.trailing_zeros() as usize * 4);
            near &= near - 1;
        }
        if let Some(far) = &self.far {
            far.0.iter().for_each(|&offset| visit(offset as usize));
        }
    }
}
