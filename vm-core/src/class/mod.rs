//! Classes at run time: definition, loading, linking, initialisation and dispatch.

mod constraints;
mod create;
mod define;
mod dispatch;
mod dormant;
mod field;
mod group;
mod hierarchy;
mod initialize;
mod link;
mod loader;
mod method;
mod registry;
mod supertypes;
mod verification;
mod vtable;

pub use define::{ClassBytes, Definition, Hidden};
pub use dispatch::{DISPLAY_SIZE, Selector};
pub use dormant::Prebuilder;
pub use field::{Field, FieldOffset, FieldRef};
pub use group::ClassGroup;
pub use hierarchy::Assumption;
pub use initialize::ClassState;
pub use loader::{Loader, LoaderRef};
pub use method::{Extension, Method, MethodHints, MethodRef, NativeFn};
pub use registry::{Classes, UnloadingBlocked};

use crate::object::layout::{MIRROR_STATICS_OFFSET, size_shift};
use crate::resolve::ResolvedPool;
use crate::{Handle, Name, RawRef};
use std::fmt;
use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU32};
use vm_classfile::{AccessFlags, BasicType, ClassFile, ConstantPool, Utf8};

/// A class lives until it is unloaded, which cannot happen while an instance, its mirror, its loader or a frame of
/// one of its methods is reachable.
pub type ClassRef = &'static Class;

/// How the collector treats the instances of a class.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Shape {
    Instance,
    /// A `ClassLoader`, which keeps its classes alive.
    Loader,
    SoftReference,
    WeakReference,
    FinalReference,
    PhantomReference,
    /// A primitive type, which has no instances.
    Primitive,
    PrimitiveArray,
    ReferenceArray,
}

/// A class, interface, array class or primitive type. Its vtable follows it in memory.
#[repr(C)]
pub struct Class {
    cache: dispatch::DispatchCache,
    pub shape: Shape,
    element_shift: u8,
    state: AtomicU8,
    pub has_finalizer: bool,
    instance_size: u32,
    pub(crate) reference_map: field::ReferenceMap,
    /// The classes that are unloaded together with this one.
    pub group: &'static ClassGroup,
    /// The addresses of the first superclasses, `Object` first.
    display: [u32; DISPLAY_SIZE],
    /// The place of this class in every subclass's display, or `DISPLAY_SIZE` if it has none.
    display_index: u32,
    pub selector: Selector,
    mirror: RawRef,
    /// The type of an array's elements.
    pub component: Option<ClassRef>,

    /// The internal name: `java/lang/String`, `[I`, `int`. That of a hidden class ends in `+0x…`.
    pub name: Name,
    /// The flags of the class file, without regard to `InnerClasses`.
    pub flags: AccessFlags,
    /// `Reference`, or the primitive type that this is.
    pub basic_type: BasicType,
    pub is_hidden: bool,
    pub loader: LoaderRef,
    /// `Object` for interfaces and arrays.
    pub superclass: Option<ClassRef>,
    pub interfaces: Box<[ClassRef]>,
    /// Every interface that the class implements or extends, directly or not.
    pub all_interfaces: Box<[ClassRef]>,
    /// The declared fields in class-file order, then those that the VM added.
    pub fields: Box<[Field]>,
    /// The declared methods in class-file order.
    pub methods: &'static [Method],
    pub(crate) resolved: ResolvedPool,
    pub(crate) nest_host: OnceLock<ClassRef>,
    /// For the JDK binding's own use.
    pub host_data: Extension,
    vtable_length: u32,
    fields_end: u32,
    static_references: u32,
    mirror_size: u32,
    /// The address of the class of arrays of this type, or 0 until that is needed.
    array_class: AtomicU32,
    concrete_subtype: AtomicU32,
    initialization: initialize::Initialization,
    file: Option<ClassFile<'static>>,
    /// What `name` and `file` borrow from.
    storage: Vec<Box<[u8]>>,
}

impl Class {
    pub const CACHE_OFFSET: usize = offset_of!(Class, cache);
    pub const HAS_FINALIZER_OFFSET: usize = offset_of!(Class, has_finalizer);
    pub const ARRAY_CLASS_OFFSET: usize = offset_of!(Class, array_class);
    pub const SHAPE_OFFSET: usize = offset_of!(Class, shape);
    pub const STATE_OFFSET: usize = offset_of!(Class, state);
    pub const DISPLAY_OFFSET: usize = offset_of!(Class, display);
    pub const DISPLAY_INDEX_OFFSET: usize = offset_of!(Class, display_index);
    pub const MIRROR_OFFSET: usize = offset_of!(Class, mirror);
    pub const COMPONENT_OFFSET: usize = offset_of!(Class, component);
    /// Each entry is the 32-bit address of a method.
    pub const VTABLE_OFFSET: usize = size_of::<Class>();

    /// # Safety
    /// `address` is that of a class that is not unloaded.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> ClassRef {
        // SAFETY: the caller vouches for it.
        unsafe { &*(address as *const Class) }
    }

    #[inline(always)]
    pub fn address(&self) -> usize {
        self as *const Class as usize
    }

    /// The `java.lang.Class` object, which also holds the static fields. It never moves, and this handle does not
    /// keep the class alive.
    #[inline]
    pub fn mirror(&self) -> Handle {
        // SAFETY: mirrors never move, so the cell needs no updates.
        unsafe { Handle::from_cell(NonNull::from(&self.mirror)) }
    }

    /// The class file; `None` for arrays and primitive types.
    pub fn file(&self) -> Option<&ClassFile<'static>> {
        self.file.as_ref()
    }

    /// The constant pool of a class that has a class file.
    #[inline]
    pub fn pool(&self) -> &ConstantPool<'static> {
        &self.file.as_ref().expect("a class with code has a class file").pool
    }

    #[inline(always)]
    pub fn is_array(&self) -> bool {
        self.shape as u8 >= Shape::PrimitiveArray as u8
    }

    #[inline(always)]
    pub fn is_reference_array(&self) -> bool {
        self.shape == Shape::ReferenceArray
    }

    pub fn is_primitive(&self) -> bool {
        self.shape == Shape::Primitive
    }

    /// Whether this is `java.lang.ref.Reference` or a subclass that the collector treats specially.
    pub fn is_weak_reference_kind(&self) -> bool {
        (Shape::SoftReference as u8..=Shape::PhantomReference as u8).contains(&(self.shape as u8))
    }

    #[inline]
    pub fn is_interface(&self) -> bool {
        self.flags.is_interface()
    }

    /// Whether no other class can be a subtype of this one.
    pub fn is_leaf(&'static self) -> bool {
        self.innermost_element().flags.is_final()
    }

    /// Whether the JDK's own loaders defined the class, so that the VM honours its internal annotations.
    pub fn is_privileged(&self) -> bool {
        self.loader.is_boot() || self.loader.is_platform()
    }

    #[inline]
    pub fn is_unloading(&self) -> bool {
        self.group.is_unloading()
    }

    #[inline(always)]
    pub fn instance_size(&self) -> usize {
        self.instance_size as usize
    }

    #[inline(always)]
    pub fn element_shift(&self) -> u32 {
        self.element_shift.into()
    }

    /// The class itself, or for an array the type that is left when all dimensions are taken away.
    pub fn innermost_element(&'static self) -> ClassRef {
        self.component.map_or(self, Class::innermost_element)
    }

    pub fn dimensions(&self) -> usize {
        self.name.iter().take_while(|&&byte| byte == b'[').count()
    }

    /// This class, then its superclasses.
    pub fn ancestry(&'static self) -> impl Iterator<Item = ClassRef> {
        std::iter::successors(Some(self), |class| class.superclass)
    }

    /// The package's internal name; empty for the unnamed package.
    pub fn package(&'static self) -> Name {
        package_of(self.innermost_element().name)
    }

    pub fn in_same_package(&'static self, other: ClassRef) -> bool {
        self.loader == other.loader && self.package() == other.package()
    }

    /// The field descriptor: `I`, `[I`, `Ljava/lang/String;`.
    pub fn descriptor(&self) -> Vec<u8> {
        match self.shape {
            Shape::Primitive => vec![self.basic_type.letter()],
            Shape::PrimitiveArray | Shape::ReferenceArray => self.name.to_vec(),
            _ => [b"L", self.name.0, b";"].concat(),
        }
    }

    /// `Class.getName()` in modified UTF-8.
    pub fn external_name(&self) -> Vec<u8> {
        let mut name: Vec<u8> = self.name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
        let hidden = std::iter::successors(Some(self), |class| class.component).any(|class| class.is_hidden);
        if let Some(plus) = name.iter().rposition(|&byte| byte == b'+').filter(|_| hidden) {
            name[plus] = b'/';
        }
        name
    }

    /// A field declared here, by name alone.
    pub fn field_named(&'static self, name: &str) -> Option<FieldRef> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn declared_field(&'static self, name: Utf8, descriptor: Utf8) -> Option<FieldRef> {
        self.fields.iter().find(|field| field.name == name && field.descriptor == descriptor && !field.is_injected)
    }

    pub fn declared_method(&self, name: Utf8, descriptor: Utf8) -> Option<MethodRef> {
        self.methods.iter().find(|method| method.has_signature(name, descriptor))
    }

    /// The addresses of the static reference fields.
    pub(crate) fn static_reference_slots(&self) -> impl Iterator<Item = usize> + use<> {
        let start = self.mirror.address() + MIRROR_STATICS_OFFSET;
        (0..self.static_references as usize).map(move |index| start + (index << size_shift(BasicType::Reference)))
    }
}

/// The package part of an internal class name.
pub fn package_of(name: Utf8<'_>) -> Utf8<'_> {
    Utf8(&name.0[..name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)])
}

/// Shows `Class.getName()`.
impl fmt::Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&Utf8(&self.external_name()), out)
    }
}

/// Classes, methods, fields and loaders are equal when they are the same one.
macro_rules! identity {
    ($type:ty) => {
        impl PartialEq for $type {
            #[inline(always)]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state)
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                std::fmt::Display::fmt(self, out)
            }
        }
    };
}
identity!(Class);
identity!(Method);
identity!(Field);
identity!(Loader);
