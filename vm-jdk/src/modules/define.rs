//! The natives with which the JDK defines modules, connects them, and asks for the boot loader's packages.

use super::*;
use std::collections::BTreeSet;
use vm_core::ExceptionKind::{IllegalArgumentException, IllegalStateException};
use vm_core::{JResult, JavaError, Loader};

natives! {
    "java/lang/Module" {
        "defineModule0" => define_module,
        "addReads0" => add_reads,
        "addExports0" => |thread: &Thread, from, package, to: Handle| {
            let to = module_of_object(to);
            export(thread, from, package, |exports| _ = exports.members.insert(to))
        },
        "addExportsToAll0" => |thread: &Thread, from, package| export(thread, from, package, |to| to.has_all = true),
        "addExportsToAllUnnamed0" => |thread: &Thread, from, package| {
            export(thread, from, package, |to| to.has_all_unnamed = true)
        },
    }
    "jdk/internal/loader/BootLoader" {
        "setBootLoaderUnnamedModule0" => set_boot_unnamed_module,
        "getSystemPackageNames" => system_packages,
        "getSystemPackageLocation" => system_package_location,
    }
}

bypassed_exports! {
    JVM_DefineModule JVM_AddReadsModule JVM_AddModuleExports JVM_AddModuleExportsToAll JVM_AddModuleExportsToAllUnnamed
    JVM_SetBootLoaderUnnamedModule JVM_GetSystemPackages JVM_GetSystemPackage
}

fn loader_of_object(module: Handle) -> LoaderRef {
    Loader::of(module.get_object(field_of!(module.class(), "loader")))
}

fn module_of_object(module: Handle) -> Module {
    named_module(module.raw()).map_or_else(|| Module::Unnamed(loader_of_object(module)), Module::Named)
}

fn define_module(
    thread: &Thread,
    object: Handle,
    is_open: bool,
    version: Option<Handle>,
    location: Option<Handle>,
    packages: Option<Handle>,
) -> JResult<()> {
    let name = object.get_object(field_of!(object.class(), "name"));
    let name = name.ok_or_else(|| thread.throw(IllegalArgumentException, "Module name cannot be null"))?.text();
    let package_at =
        |array: Handle, index| thread.scope(|| array.element::<Option<Handle>>(index).map(reflect::slashed));
    let packages = packages.iter().flat_map(|&array| (0..array.length()).filter_map(move |at| package_at(array, at)));
    let loader = loader_of_object(object);
    let module = NamedModule {
        name,
        version: version.map(Handle::text),
        location: location.map(Handle::text),
        loader,
        object: loader.group.keep(object.raw()),
        is_open,
        reads: RwLock::default(),
    };
    let module = thread.check(add_module(module, packages.collect()))?;
    object.set(field_of!(object.class(), "vmModule"), std::ptr::from_ref(module) as u64);
    if loader.is_boot() && module.name == "java.base" {
        JAVA_BASE.get_or_init(|| module);
        place_early_classes();
    }
    Ok(())
}

fn add_module(module: NamedModule, packages: Vec<Vec<u8>>) -> Result<&'static NamedModule, JavaError> {
    let loader = module.loader;
    let mut definitions = definitions(loader).write();
    if definitions.modules.iter().any(|other| other.name == module.name) {
        return Err(IllegalStateException.with(format!("Module {} is already defined", module.name)));
    }
    packages.iter().try_for_each(|package| check_package(&definitions, &module, Utf8(package)))?;
    let module = Box::new(module);
    // SAFETY: the loader keeps the box until it is unloaded, and then every set forgets the module.
    let named = unsafe { &*std::ptr::from_ref(&*module) };
    definitions.modules.push(module);
    let package = || Package { module: Module::Named(named), exports: ModuleSet::default() };
    definitions.packages.extend(packages.into_iter().map(|name| (name.into(), package())));
    if definitions.modules.len() == 1 {
        MODULAR_LOADERS.lock().push(loader);
    }
    Ok(named)
}

fn check_package(definitions: &Definitions, module: &NamedModule, package: Utf8) -> Result<(), JavaError> {
    let is_reserved = package == "java" || package.starts_with(b"java/");
    if let Some(loader) = module.loader.object().filter(|_| is_reserved && !module.loader.is_platform()) {
        return Err(IllegalArgumentException.with(format!(
            "Class loader (instance of): {} tried to define prohibited package name: {}",
            loader.class(),
            package.dotted()
        )));
    }
    let owner = match definitions.packages.get(package.0).map(|existing| existing.module) {
        None => return Ok(()),
        Some(Module::Named(other)) => format!("another module, {},", other.name),
        Some(Module::Unnamed(_)) => "the unnamed module".into(),
    };
    let (package, name) = (package.dotted(), &module.name);
    Err(IllegalStateException
        .with(format!("Package {package} for module {name} is already in {owner} defined to the class loader")))
}

/// With no `to`, the module reads all unnamed ones.
fn add_reads(from: Handle, to: Option<Handle>) {
    let Some(from) = named_module(from.raw()) else { return };
    match to.map(module_of_object) {
        Some(to) => _ = from.reads.write().members.insert(to),
        None => from.reads.write().has_all_unnamed = true,
    }
}

fn export(thread: &Thread, from: Handle, package: Handle, widen: impl FnOnce(&mut ModuleSet)) -> JResult<()> {
    let Some(from) = named_module(from.raw()).filter(|from| !from.is_open) else { return Ok(()) };
    let name = reflect::slashed(package);
    let widened = (definitions(from.loader).write().packages.get_mut(&*name))
        .filter(|package| package.module == Module::Named(from))
        .map(|package| widen(&mut package.exports));
    widened.ok_or_else(|| {
        let text = format!("Package {} not found in from_module {}", Utf8(&name), from.name);
        thread.throw(IllegalArgumentException, text)
    })
}

/// The boot loader's classes, without those of modules made at run time, such as proxies.
fn boot_classes() -> impl Iterator<Item = ClassRef> {
    let is_from_file = |class: &ClassRef| class.loader.is_boot() && class.file().is_some() && !class.is_hidden;
    let is_located = |&class: &ClassRef| Module::of(class).named().is_none_or(|module| module.location.is_some());
    vm().classes.all().into_iter().filter(is_from_file).filter(is_located)
}

/// The packages in which the boot loader has defined a class.
fn system_packages(thread: &Thread) -> JResult<Handle> {
    let names: BTreeSet<_> = boot_classes().map(|class| class.package()).filter(|name| !name.is_empty()).collect();
    thread.new_array_from(vm().known().string, names, |name| thread.new_string_utf8(name).map(Some))
}

fn system_package_location(name: Handle) -> Option<String> {
    let name = name.modified_utf8();
    definitions(vm().classes.boot_loader).read().packages.get(&*name)?;
    let class = boot_classes().find(|class| class.package().0 == name)?;
    match Module::of(class) {
        Module::Named(module) => module.location.clone(),
        Module::Unnamed(_) => vm().host.find_boot_class(class.name).map(|(_, source)| source.into()),
    }
}
