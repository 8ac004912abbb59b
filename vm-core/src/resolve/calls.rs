//! Resolves the five invoke instructions to a method and a way to dispatch.

use super::access::access_denied;
use super::pool::Key;
use super::{
    check_member_access, find_interface_method, find_method, is_signature_polymorphic, linker_method, peek_class,
};
use crate::ExceptionKind::*;
use crate::engines::LinkedInvoker;
use crate::heap::Root;
use crate::{ClassRef, JResult, JavaError, MethodRef, RawRef, Thread, vm};
use vm_classfile::{AccessFlags, Bci, Constant, Instruction, InvokeKind, Utf8};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Dispatch {
    /// Initialise the method's class, then call the method.
    Static,
    /// Check the receiver for null, then call the method.
    Direct,
    /// Call the entry of the receiver's vtable.
    Virtual(u32),
    /// Call what [`crate::Class::select`] finds.
    Interface,
}

#[derive(Clone, Copy)]
pub struct CallTarget {
    pub method: MethodRef,
    pub dispatch: Dispatch,
    /// An interface that the receiver must implement, where the dispatch does not see to that.
    pub required_interface: Option<ClassRef>,
    /// The call is an `invokespecial`, for which a receiver of another type is an access error.
    is_special: bool,
    /// An object to pass after the arguments.
    pub appendix: Option<Root>,
}

impl CallTarget {
    pub fn new(method: MethodRef, dispatch: Dispatch) -> CallTarget {
        CallTarget { method, dispatch, required_interface: None, is_special: false, appendix: None }
    }

    /// The method to run for a non-null `receiver`.
    pub fn select(&self, receiver: RawRef) -> Result<MethodRef, JavaError> {
        self.select_for(receiver.class())
    }

    pub fn select_for(&self, class: ClassRef) -> Result<MethodRef, JavaError> {
        match self.required_interface {
            Some(interface) if self.is_special && !class.is_subtype_of(interface) => {
                let text =
                    format!("Receiver class {class} must be the current class or a subtype of interface {interface}");
                return Err(IllegalAccessError.with(text));
            }
            Some(interface) => class.check_implements(interface)?,
            None => {}
        }
        match self.dispatch {
            Dispatch::Static | Dispatch::Direct => Ok(self.method),
            Dispatch::Virtual(_) | Dispatch::Interface => class.select(self.method),
        }
    }
}

/// Links a call of a method of `named` for code in `caller`, or for trusted code if that is `None`.
/// A signature-polymorphic method comes back as declared.
pub fn link_call(
    caller: Option<ClassRef>,
    kind: InvokeKind,
    named: ClassRef,
    name: Utf8,
    descriptor: Utf8,
) -> Result<CallTarget, JavaError> {
    let text = || named.signature_text(name, descriptor);
    if matches!(kind, InvokeKind::Virtual | InvokeKind::Interface) {
        check_holder_kind(named, kind == InvokeKind::Interface)?;
    }
    let method = find_any(named, name, descriptor).filter(|found| !found.is_constructor() || found.class() == named);
    let method = method.ok_or_else(|| NoSuchMethodError.with(format!("'{}'", text())))?;
    caller.map_or(Ok(()), |caller| check_caller(caller, named, method))?;
    if method.is_static() != (kind == InvokeKind::Static) {
        let expected = match kind {
            InvokeKind::Static => "Expected static",
            InvokeKind::Virtual => "Expecting non-static",
            InvokeKind::Special | InvokeKind::Interface => "Expected instance not static",
        };
        return Err(IncompatibleClassChangeError.with(format!("{expected} method '{}'", text())));
    }
    let mut target = match (kind, method.vtable_index()) {
        (InvokeKind::Static, _) => CallTarget::new(method, Dispatch::Static),
        (InvokeKind::Special, _) => CallTarget::new(select_special(caller, named, method)?, Dispatch::Direct),
        _ if method.is_statically_bound() => CallTarget::new(method, Dispatch::Direct),
        (_, Some(index)) => CallTarget::new(method, Dispatch::Virtual(index as u32)),
        (_, None) => CallTarget::new(method, Dispatch::Interface),
    };
    target.is_special = kind == InvokeKind::Special;
    // The verifier takes any object for an interface, so these are checked when they run.
    target.required_interface = match kind {
        InvokeKind::Interface if target.dispatch != Dispatch::Interface || method.class() != named => Some(named),
        InvokeKind::Special if !method.is_constructor() => caller.filter(|caller| caller.is_interface()),
        _ => None,
    };
    Ok(target)
}

fn find_any(named: ClassRef, name: Utf8, descriptor: Utf8) -> Option<MethodRef> {
    if named.is_interface() {
        find_interface_method(named, name, descriptor)
    } else {
        find_method(named, name, descriptor)
    }
}

fn check_holder_kind(named: ClassRef, expects_interface: bool) -> Result<(), JavaError> {
    match (named.is_interface(), expects_interface) {
        (true, false) => {
            Err(IncompatibleClassChangeError.with(format!("Found interface {named}, but class was expected")))
        }
        (false, true) => {
            Err(IncompatibleClassChangeError.with(format!("Found class {named}, but interface was expected")))
        }
        _ => Ok(()),
    }
}

fn check_caller(caller: ClassRef, named: ClassRef, method: MethodRef) -> Result<(), JavaError> {
    let holder = method.class();
    let flags = if named.is_array() && method.name() == "clone" { AccessFlags::PUBLIC } else { method.flags() };
    if !check_member_access(caller, named, holder, flags) {
        return Err(access_denied(caller, holder, flags, format_args!("method '{}'", method.signature_text())));
    }
    vm().classes.constraints.require(method.member.descriptor, caller.loader, holder.loader).map_err(|class_name| {
        LinkageError.with(format!(
            "loader constraint violation: when resolving method '{}' the class loader {} of the current class, {}, \
             and the class loader {} for the method's defining class, {}, have different Class objects for the type \
             {class_name} used in the signature ({}; {})",
            method.signature_text(),
            caller.loader,
            caller.name,
            holder.loader,
            holder.name,
            caller.origin_with_parent(),
            holder.origin_with_parent()
        ))
    })
}

/// What `invokespecial` runs: a call through `super` starts looking at the caller's direct superclass.
fn select_special(caller: Option<ClassRef>, named: ClassRef, resolved: MethodRef) -> Result<MethodRef, JavaError> {
    let (name, descriptor) = (resolved.name(), resolved.member.descriptor);
    let mut start = named;
    if let Some(caller) =
        caller.filter(|&caller| caller != named && !resolved.is_constructor() && !caller.is_magic_accessor())
    {
        if named.is_interface() && !caller.interfaces.contains(&named) {
            let text = named.signature_text(name, descriptor);
            return Err(IncompatibleClassChangeError
                .with(format!("Interface method reference: '{text}', is in an indirect superinterface of {caller}")));
        }
        start = caller.superclass.filter(|_| !named.is_interface() && caller.is_subtype_of(named)).unwrap_or(named);
    }
    let declared = |class: ClassRef| class.declared_method(name, descriptor).filter(|found| !found.is_static());
    let selected = start.ancestry().find_map(declared).map_or_else(|| start.select_default(resolved), Ok)?;
    if selected.flags().is_abstract() {
        return Err(AbstractMethodError.with(format!("'{}'", named.signature_text(name, descriptor))));
    }
    Ok(selected)
}

/// Links the constant at `index`, short of any call to the JDK.
fn link_constant(class: ClassRef, kind: InvokeKind, index: u16, named: ClassRef) -> Result<CallTarget, JavaError> {
    let member = class.pool().member(index);
    let is_interface_constant = matches!(class.pool().get(index), Constant::InterfaceMethod(_));
    if matches!(kind, InvokeKind::Static | InvokeKind::Special) && named.is_interface() != is_interface_constant {
        let expected = if named.is_interface() { "InterfaceMethodref" } else { "Methodref" };
        let text = named.signature_text(member.name, member.descriptor);
        return Err(IncompatibleClassChangeError.with(format!("Method '{text}' must be {expected} constant")));
    }
    let mut target = link_call(Some(class), kind, named, member.name, member.descriptor)?;
    if target.method.intrinsic.is_some_and(|intrinsic| intrinsic.is_linker()) {
        target.method = linker_method(target.method, member.descriptor)?;
    }
    Ok(target)
}

/// The target of the invoke instruction at `bci` of `method`.
pub fn peek_call(method: MethodRef, bci: Bci, instruction: Instruction) -> Option<CallTarget> {
    let class = method.class();
    let Instruction::Invoke(kind, index) = instruction else { return class.peek(Key::call_site(method, bci), || None) };
    class.peek(Key::Call(kind, index), || {
        let named = peek_class(class, class.pool().member(index).class)?;
        link_constant(class, kind, index, named).ok().filter(|target| !needs_invoker(target.method))
    })
}

fn needs_invoker(method: MethodRef) -> bool {
    is_signature_polymorphic(method) && method.intrinsic.is_none()
}

impl Thread {
    /// Resolves the invoke instruction at `bci` of `method`. It initialises no class of the user's.
    pub fn resolve_call(&self, method: MethodRef, bci: Bci, instruction: Instruction) -> JResult<CallTarget> {
        let class = method.class();
        match instruction {
            Instruction::Invoke(kind, index) => {
                self.resolve_once(class, Key::Call(kind, index), || self.link_invoke(class, kind, index))
            }
            Instruction::InvokeDynamic(index) => self.resolve_once(class, Key::call_site(method, bci), || {
                self.adopt_invoker(class, vm().host.link_call_site(self, class, index)?)
            }),
            _ => unreachable!("only invoke instructions have call targets"),
        }
    }

    fn link_invoke(&self, class: ClassRef, kind: InvokeKind, index: u16) -> JResult<CallTarget> {
        let member = class.pool().member(index);
        let named = self.resolve_class(class, member.class)?;
        let target = link_constant(class, kind, index, named).or_else(|_| {
            self.prepare_call_check(class, named, member.name, member.descriptor)?;
            self.check(link_constant(class, kind, index, named))
        })?;
        if !needs_invoker(target.method) {
            return Ok(target);
        }
        let invoker = vm().host.link_polymorphic(self, class, target.method, member.descriptor)?;
        Ok(CallTarget { dispatch: Dispatch::Direct, ..self.adopt_invoker(class, invoker)? })
    }

    /// Loads what [`link_call`] needs for its access check.
    pub fn prepare_call_check(&self, caller: ClassRef, named: ClassRef, name: Utf8, descriptor: Utf8) -> JResult<()> {
        find_any(named, name, descriptor)
            .map_or(Ok(()), |found| self.prepare_access_check(caller, found.class(), found.flags()))
    }

    fn adopt_invoker(&self, class: ClassRef, invoker: LinkedInvoker) -> JResult<CallTarget> {
        class.group.keep(invoker.method.class().mirror().raw());
        invoker.method.class().initialize(self)?;
        let appendix = invoker.appendix.map(|appendix| class.group.keep(appendix.raw()));
        Ok(CallTarget { appendix, ..CallTarget::new(invoker.method, Dispatch::Static) })
    }
}
