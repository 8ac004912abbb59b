//! Lambdas and method references. The class has the name, fields and methods that the JDK would give it.

use super::class_writer::{ClassWriter, CodeWriter};
use super::conversions::{is_adaptable, is_within};
use super::{Signature, Site};
use crate::config;
use std::iter::zip;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use vm_classfile::{AccessFlags, BasicType, Constant, InvokeKind, Utf8, reference_kind::*, tag};
use vm_core::class::MethodHints;
use vm_core::engines::LinkedInvoker;
use vm_core::resolve::{is_signature_polymorphic, link_call};
use vm_core::{ClassRef, JResult, MethodRef, vm};

const SERIALIZABLE: i32 = 1;
const HAS_BRIDGES: i32 = 4;
/// The constructor has one more.
const MAX_CAPTURED_SLOTS: usize = 250;

/// The method that a lambda calls.
struct Implementation {
    kind: InvokeKind,
    named: ClassRef,
    method: MethodRef,
    /// With the receiver, if there is one.
    parameters: Vec<ClassRef>,
    result: ClassRef,
}

struct Lambda<'a> {
    site: &'a Site<'a>,
    /// The interface's method as it is declared, and as this lambda specialises it.
    erased: Signature,
    dynamic: Signature,
    implementation: Implementation,
}

pub fn link_plain(site: &Site) -> JResult<Option<LinkedInvoker>> {
    // The JDK adds methods that keep such a lambda from being serialised.
    let is_serializable_by_accident = site.signature.result.is_subtype_of(vm().known().serializable);
    match site.arguments[..] {
        [erased, handle, dynamic] if !is_serializable_by_accident => link(site, [erased, handle, dynamic], false),
        _ => Ok(None),
    }
}

/// Takes only a serialisable lambda with no marker interfaces and no bridges, as the comparators of the JDK are.
pub fn link_serializable(site: &Site) -> JResult<Option<LinkedInvoker>> {
    let Some((&first, rest)) = site.arguments.split_first_chunk() else { return Ok(None) };
    let rest: Vec<_> = rest.iter().map(|&index| site.constant(index)).collect();
    if rest == [SERIALIZABLE | HAS_BRIDGES, 0].map(Constant::Integer) { link(site, first, true) } else { Ok(None) }
}

fn link(site: &Site, arguments: [u16; 3], is_serializable: bool) -> JResult<Option<LinkedInvoker>> {
    let Some(lambda) = Lambda::resolve(site, arguments)? else { return Ok(None) };
    let Implementation { kind, named, method, .. } = lambda.implementation;
    // The serial form of other methods depends on how the JDK looks them up.
    let has_plain_serial_form = kind == InvokeKind::Static && named == method.class();
    if !lambda.is_valid()? || (is_serializable && !has_plain_serial_form) {
        return Ok(None);
    }
    let Some(mut class) = site.nestmate(&name_suffix()) else { return Ok(None) };
    let (interface, serializable) = (site.signature.result, vm().known().serializable);
    class.interface(interface.name);
    lambda.write_construction(&mut class);
    lambda.write_forwarder(&mut class);
    if is_serializable {
        if !interface.is_subtype_of(serializable) {
            class.interface(serializable.name);
        }
        lambda.write_replacement(&mut class);
    }
    let mut invoker = site.define_nestmate(class)?;
    if site.signature.parameters.is_empty() {
        invoker.appendix = Some(site.thread.construct(invoker.method.class(), "()V", &[])?);
    }
    Ok(Some(invoker))
}

fn name_suffix() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(1);
    if config().jdk.version < 21 { format!("$$Lambda${}", COUNT.fetch_add(1, Relaxed)) } else { "$$Lambda".into() }
}

impl Implementation {
    /// Gives `None` unless a nestmate of the caller can call the method with one instruction.
    fn resolve(site: &Site, handle: u16) -> JResult<Option<Implementation>> {
        let &Site { thread, caller, .. } = site;
        let Constant::MethodHandle { kind: reference_kind, member: index } = site.constant(handle) else {
            return Ok(None);
        };
        let member = caller.pool().member(index);
        let named = thread.resolve_class(caller, member.class)?;
        let is_own = named == caller && named.declared_method(member.name, member.descriptor).is_some_and(is_private);
        let kind = match reference_kind {
            INVOKE_STATIC => InvokeKind::Static,
            NEW_INVOKE_SPECIAL => InvokeKind::Special,
            INVOKE_VIRTUAL => InvokeKind::Virtual,
            INVOKE_INTERFACE => InvokeKind::Interface,
            INVOKE_SPECIAL if is_own && named.is_interface() => InvokeKind::Interface,
            INVOKE_SPECIAL if is_own => InvokeKind::Virtual,
            _ => return Ok(None),
        };
        thread.prepare_call_check(caller, named, member.name, member.descriptor)?;
        let Ok(target) = link_call(Some(caller), kind, named, member.name, member.descriptor) else { return Ok(None) };
        let method = target.method;
        if caller.pool().tag(index) != method_tag(named)
            || (method.flags().is_protected() && !caller.in_same_package(method.class()))
            || method.hints().contains(MethodHints::CALLER_SENSITIVE)
            || is_signature_polymorphic(method)
        {
            return Ok(None);
        }
        let Signature { mut parameters, result, .. } = Signature::resolve(thread, caller, member.descriptor)?;
        if matches!(kind, InvokeKind::Virtual | InvokeKind::Interface) {
            parameters.insert(0, named);
        }
        let result = if method.is_constructor() { named } else { result };
        Ok(Some(Implementation { kind, named, method, parameters, result }))
    }

    fn write_call(&self, code: &mut CodeWriter) {
        let mnemonic = match self.kind {
            InvokeKind::Static => "invokestatic",
            InvokeKind::Special => "invokespecial",
            InvokeKind::Virtual => "invokevirtual",
            InvokeKind::Interface => "invokeinterface",
        };
        let (named, member) = (self.named, self.method.member);
        code.invoke(mnemonic, method_tag(named), named.name, member.name, member.descriptor);
    }
}

fn is_private(method: MethodRef) -> bool {
    method.flags().is_private()
}

fn method_tag(holder: ClassRef) -> u8 {
    if holder.is_interface() { tag::INTERFACE_METHOD } else { tag::METHOD }
}

impl<'a> Lambda<'a> {
    fn resolve(site: &'a Site, [erased, handle, dynamic]: [u16; 3]) -> JResult<Option<Lambda<'a>>> {
        let types = [erased, dynamic].map(|index| site.constant(index));
        let [Constant::MethodType(erased), Constant::MethodType(dynamic)] = types else { return Ok(None) };
        let erased = Signature::resolve(site.thread, site.caller, erased)?;
        let Some(implementation) = Implementation::resolve(site, handle)? else { return Ok(None) };
        let dynamic = Signature::resolve(site.thread, site.caller, dynamic)?;
        Ok(Some(Lambda { site, erased, dynamic, implementation }))
    }

    /// The linkage invariants of `LambdaMetafactory`.
    fn is_valid(&self) -> JResult<bool> {
        let Lambda { site, erased, dynamic, implementation } = self;
        let captured = &site.signature.parameters;
        let Some((bound, passed)) = implementation.parameters.split_at_checked(captured.len()) else {
            return Ok(false);
        };
        let has_receiver = matches!(implementation.kind, InvokeKind::Virtual | InvokeKind::Interface);
        let first_given = captured.iter().chain(&dynamic.parameters).next();
        let mut holds = site.signature.result.is_interface()
            && site.signature.result.file().is_some_and(|file| file.permitted_subclasses().is_none())
            && !site.name.starts_with(b"<")
            && site.name != "writeReplace"
            && site.name != super::TARGET
            && captured.iter().map(|class| class.basic_type.slots()).sum::<usize>() <= MAX_CAPTURED_SLOTS
            && erased.parameters.iter().map(|class| class.basic_type.slots()).sum::<usize>() <= MAX_CAPTURED_SLOTS
            && [&erased.parameters, &dynamic.parameters].iter().all(|given| given.len() == passed.len())
            && (!has_receiver || first_given.is_some_and(|receiver| is_within(receiver, implementation.named)))
            && zip(captured, bound).skip(has_receiver.into()).all(|(given, wanted)| given == wanted)
            && zip(&dynamic.parameters, &erased.parameters).all(|(special, general)| is_within(special, general))
            && is_within(dynamic.result, erased.result)
            && is_adaptable(site.thread, implementation.result, dynamic.result, true)?;
        for (given, wanted) in zip(&dynamic.parameters, passed) {
            holds &= is_adaptable(site.thread, given, wanted, false)?;
        }
        Ok(holds)
    }

    /// The name and type of the field for each captured value.
    fn fields(&self) -> impl Iterator<Item = (String, ClassRef)> {
        zip(1.., &self.site.signature.parameters).map(|(number, &class)| (format!("arg${number}"), class))
    }

    /// The fields, the constructor, and what the site calls.
    fn write_construction(&self, class: &mut ClassWriter) {
        let (name, factory) = (class.name.clone(), self.site.signature.descriptor);
        let types = self.fields().flat_map(|(_, captured)| captured.descriptor());
        let constructor: Vec<u8> = [b'('].into_iter().chain(types).chain(*b")V").collect();
        for (field, captured) in self.fields() {
            class.field(AccessFlags::PRIVATE | AccessFlags::FINAL, (*field).into(), Utf8(&captured.descriptor()));
        }
        class.method(AccessFlags::PRIVATE, "<init>".into(), Utf8(&constructor), |code| {
            code.op("aload_0").call("invokespecial", "java/lang/Object", "<init>", "()V");
            self.fields().fold(1, |slot, (field, captured)| {
                code.op("aload_0").load(captured.basic_type, slot);
                code.field("putfield", Utf8(&name), (*field).into(), Utf8(&captured.descriptor()));
                slot + captured.basic_type.slots()
            });
            code.op("return");
        });
        if self.site.signature.parameters.is_empty() {
            // The one instance is the site's appendix.
            return class.target("(Ljava/lang/Object;)Ljava/lang/Object;".into(), |code| {
                code.op("aload_0").op("areturn");
            });
        }
        class.target(factory, |code| {
            code.typed("new", Utf8(&name)).op("dup").load_parameters(factory, 0);
            code.invoke("invokespecial", tag::METHOD, Utf8(&name), "<init>".into(), Utf8(&constructor)).op("areturn");
        });
    }

    fn write_forwarder(&self, class: &mut ClassWriter) {
        let (Lambda { site, erased, dynamic, implementation }, name) = (self, class.name.clone());
        class.method(AccessFlags::PUBLIC, site.name, erased.descriptor, |code| {
            if implementation.method.is_constructor() {
                code.typed("new", implementation.named.name).op("dup");
            }
            self.fields().for_each(|field| load_captured(code, &name, field));
            let passed = &implementation.parameters[site.signature.parameters.len()..];
            zip(&erased.parameters, zip(&dynamic.parameters, passed)).fold(1, |slot, (general, (special, wanted))| {
                code.load(general.basic_type, slot).convert(general, special).convert(special, wanted);
                slot + general.basic_type.slots()
            });
            implementation.write_call(code);
            code.convert(implementation.result, erased.result).return_value(erased.result.basic_type);
        });
    }

    fn write_replacement(&self, class: &mut ClassWriter) {
        const FORM: &str = "java/lang/invoke/SerializedLambda";
        const CONSTRUCTOR: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I\
            Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V";
        let (Lambda { site, erased, dynamic, implementation }, name) = (self, class.name.clone());
        let (flags, object) = (AccessFlags::PRIVATE | AccessFlags::FINAL, vm().known().object);
        class.method(flags, "writeReplace".into(), "()Ljava/lang/Object;".into(), |code| {
            code.typed("new", FORM.into()).op("dup").typed("ldc_w", site.caller.name);
            code.string(site.signature.result.name).string(site.name).string(erased.descriptor);
            code.int(INVOKE_STATIC.into()).string(implementation.named.name).string(implementation.method.name());
            code.string(implementation.method.member.descriptor).string(dynamic.descriptor);
            code.int(site.signature.parameters.len() as i16).typed("anewarray", object.name);
            for (index, (field, captured)) in zip(0.., self.fields()) {
                load_captured(code.op("dup").int(index), &name, (field, captured));
                code.convert(captured, object).op("aastore");
            }
            code.call("invokespecial", FORM, "<init>", CONSTRUCTOR).return_value(BasicType::Reference);
        });
    }
}

fn load_captured(code: &mut CodeWriter, class: &[u8], (field, captured): (String, ClassRef)) {
    code.op("aload_0").field("getfield", Utf8(class), (*field).into(), Utf8(&captured.descriptor()));
}
