//! Class loaders, and finding classes by name (JVMS 5.3).

use super::{ClassGroup, ClassRef, Definition, Extension};
use crate::ExceptionKind::{ClassNotFoundException, NoClassDefFoundError};
use crate::heap::Root;
use crate::{Handle, JResult, JavaError, Name, Thread, vm};
use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use std::fmt;
use vm_classfile::{BasicType, Utf8};

pub type LoaderRef = &'static Loader;

pub struct Loader {
    pub group: &'static ClassGroup,
    object: Option<Root>,
    /// The classes that this loader defined or was asked for.
    pub(crate) dictionary: RwLock<FxHashMap<&'static [u8], ClassRef>>,
    /// For the JDK binding's own use.
    pub host_data: Extension,
}

impl Loader {
    pub(super) fn create(group: &'static ClassGroup, object: Option<Handle>) -> LoaderRef {
        let object = object.map(|object| group.keep(object.raw()));
        let loader = Loader { group, object, dictionary: RwLock::default(), host_data: Extension::default() };
        group.loader.get_or_init(|| Box::leak(Box::new(loader)))
    }

    /// The VM's side of a `ClassLoader`; `None` is the boot loader.
    pub fn of(object: Option<Handle>) -> LoaderRef {
        static CREATION: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
        let Some(object) = object else { return vm().classes.boot_loader };
        Loader::existing(object.raw()).unwrap_or_else(|| {
            let _only_one = CREATION.lock();
            Loader::existing(object.raw()).unwrap_or_else(|| {
                let loader = Loader::create(vm().classes.new_group(), Some(object));
                std::sync::atomic::fence(std::sync::atomic::Ordering::Release);
                object.set(vm().known().loader_vm_loader, std::ptr::from_ref(loader) as u64);
                loader
            })
        })
    }

    pub(crate) fn existing(object: crate::RawRef) -> Option<LoaderRef> {
        // SAFETY: only `of` writes the hidden field, and the loader lives as long as its object.
        unsafe { (object.get::<u64>(vm().known().loader_vm_loader) as *const Loader).as_ref() }
    }

    /// The `ClassLoader`; `None` for the boot loader. The handle does not keep the loader alive.
    pub fn object(&self) -> Option<Handle> {
        self.object.map(Root::handle)
    }

    #[inline]
    pub fn is_boot(&self) -> bool {
        self.object.is_none()
    }

    fn has_boot_class(&self, name: &str) -> bool {
        self.object().is_some_and(|object| object.class().name == name && object.class().loader.is_boot())
    }

    pub fn is_platform(&self) -> bool {
        self.has_boot_class("jdk/internal/loader/ClassLoaders$PlatformClassLoader")
    }

    pub fn is_application(&self) -> bool {
        self.has_boot_class("jdk/internal/loader/ClassLoaders$AppClassLoader")
    }

    /// Whether the loader holds a reflection accessor of JDK 17 or 21.
    pub fn is_for_reflection(&self) -> bool {
        self.has_boot_class("jdk/internal/reflect/DelegatingClassLoader")
    }

    pub fn is_unloading(&self) -> bool {
        self.group.is_unloading()
    }

    /// The class or array class of this name, if the loader knows it already.
    pub fn loaded_class(&self, name: Utf8) -> Option<ClassRef> {
        match name.0 {
            [b'[', element @ ..] => self.loaded_type(Utf8(element))?.existing_array_class(),
            name => self.dictionary.read().get(name).copied(),
        }
    }

    /// The type with this field descriptor, if the loader knows it already.
    pub fn loaded_type(&self, descriptor: Utf8) -> Option<ClassRef> {
        match descriptor.0 {
            [b'L', name @ .., b';'] => self.loaded_class(Utf8(name)),
            [b'[', ..] => self.loaded_class(descriptor),
            _ => primitive_type(descriptor),
        }
    }

    /// Notes that this loader gives `class` for its name. Returns the class that came first.
    pub(super) fn record(&'static self, class: ClassRef) -> Result<ClassRef, JavaError> {
        vm().classes.constraints.record(self, class, || *self.dictionary.write().entry(class.name.0).or_insert(class))
    }
}

fn primitive_type(descriptor: Utf8) -> Option<ClassRef> {
    let is_primitive = matches!(descriptor.0, [b'Z' | b'B' | b'C' | b'S' | b'I' | b'J' | b'F' | b'D' | b'V']);
    vm().well_known.get().filter(|_| is_primitive).map(|known| known.primitive(BasicType::of_descriptor(descriptor)))
}

/// Shows the loader as error messages do: `'app'`, `Custom @1b6d3586`.
impl fmt::Display for Loader {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_loader(out, self.object().map(Handle::raw))
    }
}

fn write_loader(out: &mut fmt::Formatter, object: Option<crate::RawRef>) -> fmt::Result {
    let Some(object) = object else { return out.write_str("'bootstrap'") };
    match object.get_reference(vm().known().loader_name_and_id).non_null() {
        Some(name) => out.write_str(&name.string_text()),
        None => write!(out, "{}", object.class()),
    }
}

impl super::Class {
    /// Where the class is, for errors about loaders: it adds the parent of a loader that is not the JDK's own.
    pub(crate) fn origin_with_parent(&'static self) -> String {
        let origin = vm().host.describe_origins(self, None);
        let is_built_in = self.loader.is_platform() || self.loader.is_application();
        let Some(object) = self.loader.object().filter(|_| !is_built_in) else { return origin };
        let parent = object.raw().get_reference(vm().known().loader_parent).non_null();
        format!("{origin}, parent loader {}", fmt::from_fn(|out| write_loader(out, parent)))
    }
}

impl Thread {
    /// A class of the boot loader.
    pub fn boot_class(&self, name: &str) -> JResult<ClassRef> {
        self.load_class(vm().classes.boot_loader, name.into())
    }

    /// Loads a class or array class as a symbolic reference would: a missing one is a `NoClassDefFoundError`.
    pub fn load_class(&self, loader: LoaderRef, name: Utf8) -> JResult<ClassRef> {
        match self.find_class(loader, name) {
            Ok(Some(class)) => Ok(class),
            Ok(None) => Err(self.throw(NoClassDefFoundError, name.to_string())),
            Err(thrown) if !self.pending_exception_is(ClassNotFoundException) => Err(thrown),
            Err(_) => {
                let cause = self.take_exception();
                Err(self.raise_with_cause(NoClassDefFoundError.with(name.to_string()), cause))
            }
        }
    }

    /// Loads the type with this field descriptor, or `void`.
    pub fn load_type(&self, loader: LoaderRef, descriptor: Utf8) -> JResult<ClassRef> {
        match descriptor.0 {
            [b'L', name @ .., b';'] => self.load_class(loader, Utf8(name)),
            _ => primitive_type(descriptor).map_or_else(|| self.load_class(loader, descriptor), Ok),
        }
    }

    /// Asks `loader` for a class or array class. The boot loader answers `None` for a missing one; other loaders
    /// usually throw `ClassNotFoundException`.
    pub fn find_class(&self, loader: LoaderRef, name: Utf8) -> JResult<Option<ClassRef>> {
        if let Some(class) = loader.loaded_class(name) {
            return Ok(Some(class));
        }
        if name.starts_with(b"[") {
            return self.find_array_class(loader, name);
        }
        match loader.object() {
            None => self.find_boot_class(name),
            // An accessor sees what the reflected class sees, and its loader is not asked again for what that knows.
            Some(object) if loader.is_for_reflection() => self.scope(|| {
                let found = self.find_class(Loader::of(object.get_object(vm().known().loader_parent)), name)?;
                found.map(|class| self.check(loader.record(class))).transpose()
            }),
            Some(object) => self.scope(|| self.ask_loader(loader, object, name)),
        }
    }

    fn find_array_class(&self, loader: LoaderRef, name: Utf8) -> JResult<Option<ClassRef>> {
        let dimensions = name.iter().take_while(|&&byte| byte == b'[').count();
        let element = match &name[dimensions..] {
            _ if dimensions > 255 => None,
            [b'L', b'[', ..] | b"V" => None,
            [b'L', element @ .., b';'] => self.find_class(loader, Utf8(element))?,
            other => primitive_type(Utf8(other)),
        };
        element.map(|element| (0..dimensions).try_fold(element, |class, _| class.array_class(self))).transpose()
    }

    fn find_boot_class(&self, name: Utf8) -> JResult<Option<ClassRef>> {
        if let Some(class) = self.wake(name)? {
            return Ok(Some(class));
        }
        let loader = vm().classes.boot_loader;
        let Some((bytes, source)) = vm().host.find_boot_class(name) else { return Ok(None) };
        let definition = Definition { loader, name: Some(name), bytes, source, hidden: None, prepare: &|_| {} };
        self.scope(|| self.define_class(definition)).map(Some).or_else(|thrown| {
            // Another thread defined it meanwhile.
            let winner = loader.loaded_class(name).ok_or(thrown)?;
            self.take_exception();
            Ok(Some(winner))
        })
    }

    fn ask_loader(&self, loader: LoaderRef, object: Handle, name: Utf8) -> JResult<Option<ClassRef>> {
        let dotted: Vec<u8> = name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect();
        let argument = self.new_string_utf8(Utf8(&dotted))?;
        let load = || match loader.loaded_class(name) {
            Some(class) => Ok(Some(class.mirror())),
            None => self
                .call_virtual(object, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", &[argument.into()])
                .map(|found| found.object()),
        };
        let is_parallel_capable = object.get_object(vm().known().loader_lock_map).is_some();
        let mirror = if is_parallel_capable { load() } else { self.synchronized(object, load) }?;
        let found = mirror.map(Handle::mirrored_class).filter(|class| class.name == name && !class.is_primitive());
        found.map(|class| self.check(loader.record(class))).transpose()
    }
}

/// The class that a field descriptor mentions, if any.
pub(super) fn mentioned_class(descriptor: Name) -> Option<Name> {
    let start = descriptor.iter().position(|&byte| byte != b'[')?;
    descriptor.0[start..].strip_prefix(b"L")?.strip_suffix(b";").map(Utf8)
}
