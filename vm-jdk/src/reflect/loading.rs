//! Finding and defining classes for `Class.forName`, class loaders and lookups.

use super::classes::set_protection_domain;
use super::slashed;
use crate::bind::CText;
use vm_classfile::Utf8;
use vm_core::ExceptionKind::ClassNotFoundException;
use vm_core::class::{Definition, Hidden};
use vm_core::{ClassRef, Handle, JResult, LoaderRef, Thread, vm};

natives! {
    "java/lang/ClassLoader" {
        "registerNatives" => || (),
        "findLoadedClass0" => |loader: LoaderRef, name: Option<Handle>| loader.loaded_class(Utf8(&slashed(name?))),
        "findBootstrapClass" => find_boot_class,
    }
}

exports! {
    // The `java` command calls this one.
    JVM_FindClassFromBootLoader(env) => |thread: &Thread, name: CText| {
        thread.find_class(vm().classes.boot_loader, name)
    },
    JVM_FindClassFromCaller(env) => for_name,
    JVM_FindClassFromLoader(env) => for_name,
    JVM_DefineClassWithSource(env) => define_with_source,
    JVM_LookupDefineClass(env) => define_for_lookup,
}

bypassed_exports! { JVM_FindLoadedClass }

/// The flags of `JVM_LookupDefineClass`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;
const STRONG: i32 = 4;

fn find_boot_class(thread: &Thread, name: Option<Handle>) -> JResult<Option<ClassRef>> {
    name.map_or(Ok(None), |name| thread.find_class(vm().classes.boot_loader, Utf8(&slashed(name))))
}

fn for_name(thread: &Thread, name: CText, initialize: bool, loader: LoaderRef) -> JResult<ClassRef> {
    let class =
        thread.find_class(loader, name)?.ok_or_else(|| thread.throw(ClassNotFoundException, name.to_string()))?;
    if initialize { class.initialize(thread).map(|()| class) } else { Ok(class) }
}

fn copy_bytes(start: *const u8, length: i32) -> Vec<u8> {
    match usize::try_from(length) {
        // SAFETY: libjava passes a buffer of this length.
        Ok(length @ 1..) => unsafe { std::slice::from_raw_parts(start, length) }.to_vec(),
        _ => Vec::new(),
    }
}

fn define_with_source(
    thread: &Thread,
    name: Option<CText>,
    loader: LoaderRef,
    start: *const u8,
    length: i32,
    domain: Option<Handle>,
    source: Option<CText>,
) -> JResult<ClassRef> {
    let source = source.map_or("__JVM_DefineClass__".into(), |source| source.to_string());
    define(thread, name, loader, copy_bytes(start, length), domain, &source)
}

pub fn define(
    thread: &Thread,
    name: Option<Utf8>,
    loader: LoaderRef,
    bytes: Vec<u8>,
    domain: Option<Handle>,
    source: &str,
) -> JResult<ClassRef> {
    let (bytes, prepare) = (bytes.into(), &|class| set_protection_domain(class, domain));
    let define = || thread.define_class(Definition { loader, name, bytes, source, hidden: None, prepare });
    // A loader that is not parallel capable defines one class at a time.
    match loader.object().filter(|object| object.get_object(vm().known().loader_lock_map).is_none()) {
        Some(object) => thread.synchronized(object, define),
        None => define(),
    }
}

#[expect(clippy::too_many_arguments, reason = "the JDK fixes the signature")]
fn define_for_lookup(
    thread: &Thread,
    lookup: ClassRef,
    name: Option<CText>,
    start: *const u8,
    length: i32,
    domain: Option<Handle>,
    initialize: bool,
    flags: i32,
    class_data: Option<Handle>,
) -> JResult<ClassRef> {
    let nest_host = (flags & NESTMATE != 0).then(|| lookup.nest_host(thread)).transpose()?;
    let class = thread.define_class(Definition {
        loader: lookup.loader,
        name,
        bytes: copy_bytes(start, length).into(),
        source: &if vm().class_log.is_on() { lookup.to_string() } else { String::new() },
        hidden: (flags & HIDDEN != 0).then_some(Hidden { nest_host, is_strong: flags & STRONG != 0, class_data }),
        prepare: &|class| set_protection_domain(class, domain),
    })?;
    if initialize { class.initialize(thread) } else { class.link(thread) }.map(|()| class)
}
