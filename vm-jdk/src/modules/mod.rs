//! Modules and packages: which module a class is in, and what that may access.
//!
//! The JDK's `Module` objects decide everything for reflection. The VM keeps its own copy of what resolution needs,
//! with the loader that defines the module, so that it goes away with that loader.

mod access;
mod define;

pub use access::{check_module_access, describe_origins, same_module};

use crate::reflect;
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;
use vm_classfile::Utf8;
use vm_core::heap::Root;
use vm_core::thread::World;
use vm_core::{ClassRef, Handle, LoaderRef, RawRef, Thread, vm};

static JAVA_BASE: OnceLock<&NamedModule> = OnceLock::new();
static BOOT_UNNAMED_MODULE: OnceLock<Root> = OnceLock::new();

/// The loaders that have named modules.
static MODULAR_LOADERS: Mutex<Vec<LoaderRef>> = Mutex::new(Vec::new());

pub struct NamedModule {
    pub name: String,
    pub version: Option<String>,
    location: Option<String>,
    loader: LoaderRef,
    object: Root,
    is_open: bool,
    reads: RwLock<ModuleSet>,
}

#[derive(Clone, Copy)]
pub enum Module {
    Named(&'static NamedModule),
    Unnamed(LoaderRef),
}

/// The modules that a module reads, or that a package is exported to.
#[derive(Default)]
struct ModuleSet {
    has_all: bool,
    has_all_unnamed: bool,
    members: FxHashSet<Module>,
}

struct Package {
    module: Module,
    exports: ModuleSet,
}

/// What one loader has defined.
#[derive(Default)]
struct Definitions {
    packages: FxHashMap<Box<[u8]>, Package>,
    #[expect(clippy::vec_box, reason = "packages and `Module` objects point into the boxes")]
    modules: Vec<Box<NamedModule>>,
}

fn definitions(loader: LoaderRef) -> &'static RwLock<Definitions> {
    loader.host_data.get_or_init(RwLock::default)
}

impl Module {
    /// Until `java.base` is defined, every class counts as part of the boot loader's unnamed module.
    pub fn of(class: ClassRef) -> Module {
        if JAVA_BASE.get().is_none() {
            return Module::Unnamed(class.loader);
        }
        let object = class.mirror().raw().get_reference(field_of!(vm().known().class, "module"));
        // The JDK's first threads run while the early classes are given their modules.
        let Some(object) = object.non_null() else { return assign_module(class) };
        named_module(object).map_or(Module::Unnamed(class.loader), Module::Named)
    }

    pub fn named(self) -> Option<&'static NamedModule> {
        if let Module::Named(named) = self { Some(named) } else { None }
    }

    fn loader(self) -> LoaderRef {
        match self {
            Module::Named(named) => named.loader,
            Module::Unnamed(loader) => loader,
        }
    }

    /// The `java.lang.Module`, or null while the VM boots.
    fn object(self) -> RawRef {
        match (self, self.loader().object()) {
            (Module::Named(named), _) => named.object.get(),
            (_, Some(loader)) => loader.raw().get_reference(field_of!(vm().known().class_loader, "unnamedModule")),
            (_, None) => BOOT_UNNAMED_MODULE.get().map_or(RawRef::NULL, |root| root.get()),
        }
    }

    fn address(self) -> usize {
        match self {
            Module::Named(named) => std::ptr::from_ref(named).addr(),
            Module::Unnamed(loader) => std::ptr::from_ref(loader).addr(),
        }
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Module) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Module {}

impl std::hash::Hash for Module {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

impl ModuleSet {
    fn contains(&self, module: Module) -> bool {
        self.has_all || (self.has_all_unnamed && module.named().is_none()) || self.members.contains(&module)
    }

    fn forget_unloading(&mut self) {
        self.members.retain(|module| !module.loader().is_unloading());
    }
}

/// The VM's side of a `java.lang.Module`; `None` for an unnamed one.
fn named_module(object: RawRef) -> Option<&'static NamedModule> {
    let address: u64 = object.get(field_of!(object.class(), "vmModule"));
    // SAFETY: only `define_module` writes the hidden field. The object keeps the loader alive, which owns the module.
    unsafe { (address as *const NamedModule).as_ref() }
}

/// The named module of the boot loader that has this package, given with slashes.
pub fn boot_module_name(package: Utf8) -> Option<&'static str> {
    if JAVA_BASE.get().is_none() {
        return Some("java.base");
    }
    definitions(vm().classes.boot_loader).read().packages.get(package.0)?.module.named().map(|module| &*module.name)
}

/// The module of a new class. A package that no module has joins the unnamed one.
fn assign_module(class: ClassRef) -> Module {
    let element = class.innermost_element();
    let name = if element.is_primitive() { vm().known().object.package() } else { element.package() };
    let definitions = definitions(class.loader);
    if let Some(package) = definitions.read().packages.get(name.0) {
        return package.module;
    }
    let unnamed = || Package { module: Module::Unnamed(class.loader), exports: ModuleSet::default() };
    definitions.write().packages.entry(name.0.into()).or_insert_with(unnamed).module
}

fn set_mirror_module(class: ClassRef) {
    class.mirror().raw().set_reference(field_of!(vm().known().class, "module"), assign_module(class).object());
}

pub fn class_created(_thread: &Thread, class: ClassRef) {
    reflect::complete_mirror(class);
    if JAVA_BASE.get().is_some() {
        set_mirror_module(class);
    }
}

fn set_boot_unnamed_module(module: Handle) {
    BOOT_UNNAMED_MODULE.get_or_init(|| vm().classes.boot_loader.group.keep(module.raw()));
    place_early_classes();
}

/// Gives a module to the classes that were made before theirs.
fn place_early_classes() {
    if JAVA_BASE.get().is_some() {
        vm().classes.all().into_iter().for_each(set_mirror_module);
    }
}

pub fn forget_unloading_classes(_stopped: &World) {
    let mut loaders = MODULAR_LOADERS.lock();
    loaders.retain(|loader| !loader.is_unloading());
    for &loader in loaders.iter() {
        let mut definitions = definitions(loader).write();
        definitions.packages.values_mut().for_each(|package| package.exports.forget_unloading());
        definitions.modules.iter().for_each(|module| module.reads.write().forget_unloading());
    }
}
