//! Links the `invokedynamic` sites that `javac` emits without running the JDK's bootstrap methods, whose method
//! handles take longer to warm up than a short program takes to run.
//!
//! Each site gets a small hidden class with a static method that does what the bootstrap method's specification
//! says. A site that is unusual, or in any way wrong, gives `None` and is left to the JDK, which also words the errors.

mod class_writer;
mod concatenation;
mod conversions;
mod lambdas;
mod records;
mod switches;

use super::linkage::accessible_type;
use crate::{config, reflect};
use class_writer::{ClassWriter, CodeWriter};
use vm_classfile::{AccessFlags, Constant, DynamicRef, MethodDescriptor, Utf8, reference_kind};
use vm_core::class::{Definition, Hidden};
use vm_core::engines::LinkedInvoker;
use vm_core::{ClassRef, JResult, LoaderRef, MethodRef, Name, Thread};

/// The static method that a site calls. No Java source can have the name.
const TARGET: &str = "call site";

/// The properties that change what the JDK's bootstrap methods do start with these.
const TUNING_PROPERTIES: [&str; 3] = ["java.lang.invoke.", "jdk.invoke.", "jdk.internal.lambda."];

type Linker = fn(&Site) -> JResult<Option<LinkedInvoker>>;

const LINKERS: [(&str, &str, Linker); 5] = [
    ("java/lang/invoke/LambdaMetafactory", "metafactory", lambdas::link_plain),
    ("java/lang/invoke/LambdaMetafactory", "altMetafactory", lambdas::link_serializable),
    (concatenation::FACTORY, concatenation::BOOTSTRAP, concatenation::link),
    ("java/lang/runtime/ObjectMethods", "bootstrap", records::link),
    ("java/lang/runtime/SwitchBootstraps", "typeSwitch", switches::link),
];

/// An `invokedynamic` whose descriptor is resolved.
struct Site<'a> {
    thread: &'a Thread,
    caller: ClassRef,
    name: Name,
    signature: Signature,
    /// The constant pool indices of the static arguments.
    arguments: Vec<u16>,
}

/// A resolved method descriptor.
struct Signature {
    descriptor: Name,
    parameters: Vec<ClassRef>,
    result: ClassRef,
}

pub fn link(thread: &Thread, caller: ClassRef, index: u16) -> JResult<Option<LinkedInvoker>> {
    let (Some(file), pool) = (caller.file(), caller.pool()) else { return Ok(None) };
    let DynamicRef { bootstrap, name, descriptor } = pool.dynamic(index);
    let specifier = file.bootstrap_method(bootstrap);
    let Constant::MethodHandle { kind: reference_kind::INVOKE_STATIC, member } = pool.get(specifier.handle) else {
        return Ok(None);
    };
    let Constant::Method(member) = pool.get(member) else { return Ok(None) };
    let is_named =
        |(class, name, _): &&(&str, &str, _)| pool.class_name(member.class) == *class && member.name == *name;
    let Some((.., linker)) = LINKERS.iter().find(is_named).filter(|_| is_library_standard()) else { return Ok(None) };
    if thread.resolve_class(caller, member.class)?.declared_method(member.name, member.descriptor).is_none() {
        return Ok(None);
    }
    let signature = Signature::resolve(thread, caller, descriptor)?;
    linker(&Site { thread, caller, name, signature, arguments: specifier.arguments })
}

fn is_library_standard() -> bool {
    let is_tuning = |key: &str| TUNING_PROPERTIES.iter().any(|start| key.starts_with(start));
    !config().patches_base() && !config().properties.iter().any(|(key, _)| is_tuning(key))
}

/// Whether `method` is one that the JDK's class for the same site would not have, so that reflection hides it.
pub fn is_call_site_target(method: MethodRef) -> bool {
    method.class().is_hidden && method.name() == TARGET
}

impl Signature {
    fn resolve(thread: &Thread, caller: ClassRef, descriptor: Name) -> JResult<Signature> {
        let resolve = |descriptor| accessible_type(thread, caller, descriptor);
        let parameters = MethodDescriptor(descriptor).parameters().map(resolve).collect::<JResult<_>>()?;
        Ok(Signature { descriptor, parameters, result: resolve(MethodDescriptor(descriptor).result())? })
    }
}

impl Site<'_> {
    fn constant(&self, index: u16) -> Constant<'static> {
        self.caller.pool().get(index)
    }

    /// Starts a class that is named after the caller. No other class can name a hidden one, so that gets none.
    fn nestmate(&self, suffix: &str) -> Option<ClassWriter> {
        (!self.caller.is_hidden).then(|| ClassWriter::new([self.caller.name.0, suffix.as_bytes()].concat()))
    }

    /// Defines a class that lives as long as the caller's loader, and may use the caller's private members.
    fn define_nestmate(&self, class: ClassWriter) -> JResult<LinkedInvoker> {
        let hidden = Hidden { nest_host: Some(self.caller.nest_host(self.thread)?), is_strong: true, class_data: None };
        self.define(class, self.caller.loader, hidden)
    }

    fn define(&self, class: ClassWriter, loader: LoaderRef, hidden: Hidden) -> JResult<LinkedInvoker> {
        let domain = || reflect::protection_domain(self.caller).filter(|_| loader == self.caller.loader);
        let class = self.thread.define_class(Definition {
            loader,
            name: None,
            bytes: class.finish().into(),
            source: &self.caller.to_string(),
            hidden: Some(hidden),
            prepare: &|class| reflect::set_protection_domain(class, domain()),
        })?;
        let method = class.methods.iter().find(|method| is_call_site_target(method)).expect("each linker writes one");
        Ok(LinkedInvoker { method, appendix: None })
    }
}

impl ClassWriter {
    /// Adds the method that the site calls.
    fn target(&mut self, descriptor: Utf8, write: impl FnOnce(&mut CodeWriter)) {
        self.method(AccessFlags::PRIVATE | AccessFlags::STATIC, TARGET.into(), descriptor, write);
    }
}
