//! Builds classes, array classes and primitive types in the metaspace, and frees them again.

use super::dispatch::DispatchCache;
use super::field::{lay_out, lay_out_padded};
use super::vtable::VtablePlan;
use super::*;
use crate::intrinsics::Intrinsic;
use crate::object::layout::{ALIGNMENT, CLASS_OFFSET, HEADER_SIZE, MIRROR_CLASS_OFFSET};
use crate::well_known::INJECTED_FIELDS;
use crate::{ExceptionKind, JResult, Thread, vm};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// What a class is made from.
pub(super) struct Blueprint {
    pub name: Name,
    pub flags: AccessFlags,
    pub basic_type: BasicType,
    pub is_hidden: bool,
    pub loader: LoaderRef,
    pub group: &'static ClassGroup,
    pub superclass: Option<ClassRef>,
    pub interfaces: Vec<ClassRef>,
    pub component: Option<ClassRef>,
    pub file: Option<ClassFile<'static>>,
    pub storage: Vec<Box<[u8]>>,
}

/// Borrows `bytes` for as long as the class that takes `storage` lives.
pub(super) fn store(storage: &mut Vec<Box<[u8]>>, bytes: Vec<u8>) -> &'static [u8] {
    storage.push(bytes.into_boxed_slice());
    // SAFETY: the box's contents do not move, and the class drops its storage last.
    unsafe { &*std::ptr::from_ref(&*storage[storage.len() - 1]) }
}

const SPECIAL_SHAPES: &[(&str, Shape)] = &[
    ("java/lang/ClassLoader", Shape::Loader),
    ("java/lang/ref/SoftReference", Shape::SoftReference),
    ("java/lang/ref/WeakReference", Shape::WeakReference),
    ("java/lang/ref/FinalReference", Shape::FinalReference),
    ("java/lang/ref/PhantomReference", Shape::PhantomReference),
];

impl Blueprint {
    fn is_boot_class(&self, name: &str) -> bool {
        self.name == name && self.loader.is_boot()
    }

    fn shape(&self) -> Shape {
        match self.component {
            Some(component) if component.is_primitive() => Shape::PrimitiveArray,
            Some(_) => Shape::ReferenceArray,
            None if self.basic_type != BasicType::Reference => Shape::Primitive,
            None => match SPECIAL_SHAPES.iter().find(|(name, _)| self.is_boot_class(name)) {
                Some(&(_, shape)) => shape,
                None => self.superclass.map_or(Shape::Instance, |superclass| superclass.shape),
            },
        }
    }

    fn fields(&self) -> Vec<Field> {
        let field = |name, descriptor, flags, attributes: Option<_>| Field {
            class_address: 0,
            name,
            descriptor,
            flags,
            basic_type: BasicType::of_descriptor(descriptor),
            offset: FieldOffset(0),
            is_injected: attributes.is_none(),
            attributes,
        };
        let declared = self.file.iter().flat_map(|file| &file.fields);
        let injected = INJECTED_FIELDS.iter().filter(|(class, ..)| self.is_boot_class(class));
        declared
            .map(|member| field(member.name, member.descriptor, member.flags, Some(member.attributes)))
            .chain(
                injected
                    .map(|&(_, name, descriptor)| field(name.into(), descriptor.into(), AccessFlags::PRIVATE, None)),
            )
            .collect()
    }

    fn methods(&self) -> Vec<Method> {
        let intrinsics = self.loader.is_boot().then(|| Intrinsic::of_class(self.name));
        let is_interface = self.flags.is_interface();
        let members = self.file.iter().flat_map(|file| &file.methods);
        let method = |member: &vm_classfile::Member<'static>| {
            let intrinsic = intrinsics.and_then(|intrinsics| intrinsics.find(member));
            // SAFETY: the class takes the file, whose list of methods does not move, and drops it after the methods.
            let mut method = Method::new(0, unsafe { &*std::ptr::from_ref(member) }, intrinsic);
            if is_interface {
                method.selector = Selector::next(&vm().classes.next_selector);
            }
            method
        };
        members.map(method).collect()
    }

    fn lay_out_instance(&self, fields: &mut [Field], start: usize) -> usize {
        let own = fields.iter_mut().filter(|field| !field.is_static());
        match self.file.as_ref().filter(|_| self.loader.is_boot() || !vm().options.restrict_contended) {
            Some(file) => lay_out_padded(own, start, file),
            None => lay_out(own, start),
        }
    }

    fn all_interfaces(&self) -> Box<[ClassRef]> {
        let inherited = self.superclass.iter().flat_map(|superclass| &superclass.all_interfaces);
        let own =
            self.interfaces.iter().flat_map(|interface| std::iter::once(interface).chain(&interface.all_interfaces));
        let mut seen = rustc_hash::FxHashSet::default();
        inherited.chain(own).copied().filter(|&interface| seen.insert(interface)).collect()
    }

    fn has_finalizer(&self, methods: &[Method]) -> bool {
        let finalize =
            methods.iter().find(|method| !method.is_static() && method.has_signature("finalize".into(), "()V".into()));
        match (finalize, &self.file) {
            (Some(method), Some(file)) => method.member.code(&file.pool).is_none_or(|code| code.bytes.len() > 1),
            _ => self.superclass.is_some_and(|superclass| superclass.has_finalizer),
        }
    }

    /// Makes the class, which nothing knows of yet, and gives the pairs of [`VtablePlan::overrides`].
    pub fn build(self) -> Option<(ClassRef, Vec<(MethodRef, usize)>)> {
        let mut fields = self.fields();
        let inherited_end = self.superclass.map_or(HEADER_SIZE, |superclass| superclass.fields_end as usize);
        let fields_end = self.lay_out_instance(&mut fields, inherited_end);
        let is_reference = |field: &Field| field.basic_type == BasicType::Reference;
        let references_end =
            lay_out(fields.iter_mut().filter(|field| field.is_static() && is_reference(field)), MIRROR_STATICS_OFFSET);
        let mirror_size =
            lay_out(fields.iter_mut().filter(|field| field.is_static() && !is_reference(field)), references_end);
        let mut reference_map = self.superclass.map(|superclass| superclass.reference_map.clone()).unwrap_or_default();
        let is_referent = |field: &Field| field.name == "referent" && self.is_boot_class("java/lang/ref/Reference");
        for field in fields.iter().filter(|field| !field.is_static() && is_reference(field) && !is_referent(field)) {
            reference_map.add(field.offset);
        }

        let mut methods = self.methods();
        let plan = match self.file.is_some() && !self.flags.is_interface() {
            true => VtablePlan::new(self.superclass, self.loader, package_of(self.name), &mut methods),
            false => VtablePlan::inherit(self.superclass),
        };
        let block = Block::new(plan.length, methods.len(), mirror_size);
        let address = vm().metaspace.allocate(block.size)?;
        fields.iter_mut().for_each(|field| field.class_address = address as u32);
        methods.iter_mut().for_each(|method| method.class_address = address as u32);

        let shape = self.shape();
        let mut display = self.superclass.map_or([0; DISPLAY_SIZE], |superclass| superclass.display);
        let depth = self.superclass.map_or(0, |superclass| superclass.display_index as usize + 1);
        let display_index =
            if self.file.is_some() && !self.flags.is_interface() { depth.min(DISPLAY_SIZE) } else { DISPLAY_SIZE };
        if let Some(own) = display.get_mut(display_index) {
            *own = address as u32;
        }
        let has_finalizer = vm().options.finalization && self.has_finalizer(&methods);
        // SAFETY: the block is fresh, zeroed and laid out for exactly these parts.
        let (methods, vtable, mirror) = unsafe {
            let (start, count) = ((address + block.methods) as *mut Method, methods.len());
            methods.into_iter().enumerate().for_each(|(index, method)| start.add(index).write(method));
            let vtable = std::slice::from_raw_parts_mut((address + Class::VTABLE_OFFSET) as *mut u32, plan.length);
            (std::slice::from_raw_parts(start, count), vtable, RawRef::from_address(address + block.mirror))
        };
        plan.fill(vtable, self.superclass, methods);
        mirror.set(FieldOffset(MIRROR_CLASS_OFFSET), address as u32);
        let class = Class {
            cache: DispatchCache::new(vm().classes.empty_table()),
            shape,
            element_shift: self.component.map_or(0, |component| size_shift(component.basic_type) as u8),
            state: AtomicU8::new(if self.file.is_some() { ClassState::Loaded } else { ClassState::Initialized } as u8),
            has_finalizer,
            instance_size: fields_end.next_multiple_of(ALIGNMENT) as u32,
            reference_map,
            group: self.group,
            display,
            display_index: display_index as u32,
            selector: Selector::next(&vm().classes.next_selector),
            mirror,
            component: self.component,
            name: self.name,
            flags: self.flags,
            basic_type: self.basic_type,
            is_hidden: self.is_hidden,
            loader: self.loader,
            superclass: self.superclass,
            all_interfaces: self.all_interfaces(),
            interfaces: self.interfaces.into(),
            fields: fields.into(),
            methods,
            resolved: ResolvedPool::default(),
            nest_host: OnceLock::new(),
            host_data: Extension::default(),
            vtable_length: plan.length as u32,
            fields_end: fields_end as u32,
            static_references: ((references_end - MIRROR_STATICS_OFFSET) / 4) as u32,
            mirror_size: mirror_size as u32,
            array_class: AtomicU32::new(0),
            concrete_subtype: AtomicU32::new(0),
            initialization: Default::default(),
            file: self.file,
            storage: self.storage,
        };
        // SAFETY: the block starts with room for the class.
        unsafe {
            (address as *mut Class).write(class);
            Some((Class::from_address(address), plan.overrides))
        }
    }
}

/// The offsets in a class's one block: the class, its vtable, its methods, its mirror.
struct Block {
    methods: usize,
    mirror: usize,
    size: usize,
}

impl Block {
    fn new(vtable_length: usize, method_count: usize, mirror_size: usize) -> Block {
        let methods = (Class::VTABLE_OFFSET + vtable_length * 4).next_multiple_of(ALIGNMENT);
        let mirror = methods + method_count * size_of::<Method>();
        Block { methods, mirror, size: mirror + mirror_size }
    }
}

impl Class {
    /// Hands a built class to the collector and the JDK binding.
    pub(super) fn register(&'static self, thread: &Thread) {
        let start = self.mirror.address() as u32;
        self.group.classes.lock().push(self);
        vm().classes.mirrors.lock().push((start..start + self.mirror_size, self));
        if vm().well_known.get().is_some() {
            self.complete_mirror(thread);
        }
    }

    /// Turns the mirror into an instance of `java.lang.Class`, once that is loaded.
    pub(crate) fn complete_mirror(&'static self, thread: &Thread) {
        let known = vm().known();
        assert!(known.class.instance_size() <= MIRROR_CLASS_OFFSET, "java.lang.Class fits in a mirror");
        self.mirror.set(FieldOffset(CLASS_OFFSET), known.class.address() as u32);
        self.mirror().set_object(known.class_class_loader, self.loader.object());
        self.mirror().set_object(known.class_component_type, self.component.map(Class::mirror));
        vm().host.class_created(thread, self);
    }

    /// # Safety
    /// Nothing uses `class` any more.
    pub(super) unsafe fn destroy(class: ClassRef) {
        let size = Block::new(class.vtable_length as usize, class.methods.len(), class.mirror_size as usize).size;
        let address = class.address();
        class.cache.clear(0);
        // SAFETY: `build` wrote these in one block of this size, and the caller gives them up.
        unsafe {
            std::ptr::from_ref(class.methods).cast_mut().drop_in_place();
            (address as *mut Class).drop_in_place();
            vm().metaspace.free(address, size);
        }
    }

    /// The class of arrays of this type, if something has needed it.
    #[inline]
    pub fn existing_array_class(&self) -> Option<ClassRef> {
        let address = self.array_class.load(Acquire);
        // SAFETY: an array class is unloaded together with its element type.
        (address != 0).then(|| unsafe { Class::from_address(address as usize) })
    }

    /// The class of arrays of this type.
    #[inline]
    pub fn array_class(&'static self, thread: &Thread) -> JResult<ClassRef> {
        self.existing_array_class().map_or_else(|| self.create_array_class(thread), Ok)
    }

    fn create_array_class(&'static self, thread: &Thread) -> JResult<ClassRef> {
        if self.dimensions() >= 255 || self.basic_type == BasicType::Void {
            return Err(thread.raise(ExceptionKind::IllegalArgumentException.bare()));
        }
        let known = vm().known();
        let mut storage = Vec::new();
        let blueprint = Blueprint {
            name: Utf8(store(&mut storage, [b"[", &self.descriptor()[..]].concat())),
            flags: (self.flags & AccessFlags::PUBLIC) | AccessFlags::FINAL | AccessFlags::ABSTRACT,
            basic_type: BasicType::Reference,
            is_hidden: false,
            loader: self.loader,
            group: self.group,
            superclass: Some(known.object),
            interfaces: vec![known.cloneable, known.serializable],
            component: Some(self),
            file: None,
            storage,
        };
        let (array, _) = blueprint.build().ok_or_else(|| thread.out_of_memory("Metaspace"))?;
        // The loser of a race stays in the group, unused.
        array.register(thread);
        let _ = self.array_class.compare_exchange(0, array.address() as u32, Release, Relaxed);
        self.array_class(thread)
    }
}

impl Classes {
    pub(crate) fn create_primitive(&self, thread: &Thread, basic_type: BasicType) -> ClassRef {
        let blueprint = Blueprint {
            name: basic_type.java_name().into(),
            flags: AccessFlags::PUBLIC | AccessFlags::FINAL | AccessFlags::ABSTRACT,
            basic_type,
            is_hidden: false,
            loader: self.boot_loader,
            group: self.boot_loader.group,
            superclass: None,
            interfaces: Vec::new(),
            component: None,
            file: None,
            storage: Vec::new(),
        };
        let (class, _) = blueprint.build().expect("the metaspace starts empty");
        class.register(thread);
        class
    }

    /// A suffix that makes the name of a hidden class unique.
    pub(super) fn hidden_suffix(&self) -> String {
        format!("+0x{:016x}", 0x8_0000_0000 + 0x400 * self.next_hidden_id.fetch_add(1, Relaxed))
    }
}
