//! Methods, and the state that they gain when they first run.

use super::{Class, ClassRef, Selector};
use crate::intrinsics::Intrinsic;
use crate::profile::Profile;
use crate::thread::Arguments;
use crate::{JResult, Name, Thread, Value, vm};
use parking_lot::Mutex;
use std::any::Any;
use std::fmt;
use std::hash::BuildHasher;
use std::mem::offset_of;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use vm_classfile::{AccessFlags, BasicType, Code, Kind, Member, MethodDescriptor, Utf8, java_type_name};

pub type MethodRef = &'static Method;

/// The code of a native method.
pub type NativeFn = Box<dyn Fn(&Thread, Arguments) -> JResult<Value> + Send + Sync>;

/// A place for one crate's own data about a class, method or loader, dropped when that is unloaded.
#[derive(Default)]
pub struct Extension(OnceLock<Box<dyn Any + Send + Sync>>);

impl Extension {
    #[inline]
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get()?.downcast_ref()
    }

    /// `make` must not reach a safepoint.
    #[inline]
    pub fn get_or_init<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| Box::new(make())).downcast_ref().expect("an extension has one type")
    }
}

bitflags::bitflags! {
    /// The JDK's internal annotations on a method.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct MethodHints: u16 {
        const CALLER_SENSITIVE = 1;
        /// Left out of stack traces, as all methods of hidden classes are.
        const HIDDEN = 2;
        const FORCE_INLINE = 4;
        const DONT_INLINE = 8;
        const COMPILED_LAMBDA_FORM = 16;
        const CHANGES_CURRENT_THREAD = 32;
        const SCOPED = 64;
        /// Never compiled or inlined, because the VM reads its arguments off the stack.
        const STAYS_INTERPRETED = 128;
        /// A critical section that a stack overflow would leave half done.
        const RESERVED_STACK = 256;
    }
}

const HINT_ANNOTATIONS: &[(&str, MethodHints)] = &[
    ("Ljdk/internal/reflect/CallerSensitive;", MethodHints::CALLER_SENSITIVE),
    ("Ljdk/internal/vm/annotation/Hidden;", MethodHints::HIDDEN),
    ("Ljdk/internal/vm/annotation/ForceInline;", MethodHints::FORCE_INLINE),
    ("Ljdk/internal/vm/annotation/DontInline;", MethodHints::DONT_INLINE),
    ("Ljava/lang/invoke/LambdaForm$Compiled;", MethodHints::COMPILED_LAMBDA_FORM),
    ("Ljdk/internal/vm/annotation/ChangesCurrentThread;", MethodHints::CHANGES_CURRENT_THREAD),
    ("Ljdk/internal/vm/annotation/ReservedStackAccess;", MethodHints::RESERVED_STACK),
    ("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;", MethodHints::SCOPED),
];

#[repr(C)]
pub struct Method {
    /// What compiled code calls: compiled code, or the way into the interpreter.
    entry: AtomicUsize,
    /// How interpreted code calls the method: the address of its translation, [`Method::CALL_COMPILED`], or 0 if
    /// [`Thread::begin_call`] must decide.
    pub shortcut: AtomicUsize,
    pub(super) class_address: u32,
    pub(super) vtable_index: u32,
    pub selector: Selector,
    pub(super) signature_hash: u32,
    argument_slots: u16,
    /// Whether some argument takes two slots.
    pub has_wide_argument: bool,
    pub result_type: BasicType,
    pub intrinsic: Option<Intrinsic>,
    pub(super) overridden: AtomicBool,
    pub member: &'static Member<'static>,
    body: OnceLock<Box<Body>>,
}

/// What only methods that run, or are about to, need.
struct Body {
    code: Option<Code<'static>>,
    argument_kinds: Box<[Kind]>,
    hints: MethodHints,
    profile: Profile,
    native: AtomicPtr<NativeFn>,
    /// Every binding that the method has had, since another thread may still run an earlier one.
    #[expect(clippy::vec_box, reason = "`native` points into the boxes")]
    natives: Mutex<Vec<Box<NativeFn>>>,
    interpreter_data: Extension,
    compiler_data: Extension,
}

pub(super) const NO_VTABLE_INDEX: u32 = u32::MAX;

impl Method {
    pub const CALL_COMPILED: usize = 1;
    pub const ENTRY_OFFSET: usize = offset_of!(Method, entry);

    pub(crate) fn new(class_address: usize, member: &'static Member<'static>, intrinsic: Option<Intrinsic>) -> Method {
        let descriptor = MethodDescriptor(member.descriptor);
        let (count, slots) = descriptor
            .parameter_types()
            .fold((0, 0), |(count, slots), parameter| (count + 1, slots + parameter.slots()));
        Method {
            has_wide_argument: slots > count,
            entry: AtomicUsize::new(vm().interpreter_entry),
            shortcut: AtomicUsize::new(0),
            class_address: class_address as u32,
            vtable_index: NO_VTABLE_INDEX,
            selector: Selector::default(),
            signature_hash: rustc_hash::FxBuildHasher.hash_one((member.name, member.descriptor)) as u32,
            argument_slots: (slots + usize::from(!member.flags.is_static())) as u16,
            result_type: descriptor.result_type(),
            intrinsic,
            overridden: AtomicBool::new(false),
            member,
            body: OnceLock::new(),
        }
    }

    /// # Safety
    /// `address` is that of a method whose class is not unloaded.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> MethodRef {
        // SAFETY: the caller vouches for it.
        unsafe { &*(address as *const Method) }
    }

    /// The method's address, which fits in 31 bits.
    #[inline(always)]
    pub fn address(&self) -> usize {
        self as *const Method as usize
    }

    #[inline(always)]
    pub fn class(&self) -> ClassRef {
        // SAFETY: the class owns this method.
        unsafe { Class::from_address(self.class_address as usize) }
    }

    #[inline]
    pub fn name(&self) -> Name {
        self.member.name
    }

    #[inline]
    pub fn descriptor(&self) -> MethodDescriptor<'static> {
        MethodDescriptor(self.member.descriptor)
    }

    #[inline]
    pub fn flags(&self) -> AccessFlags {
        self.member.flags
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.flags().is_static()
    }

    pub fn is_constructor(&self) -> bool {
        self.name() == "<init>"
    }

    /// Whether the receiver's class has no say in what a call of this method runs.
    pub fn is_statically_bound(&self) -> bool {
        self.flags().intersects(AccessFlags::STATIC | AccessFlags::PRIVATE | AccessFlags::FINAL)
            || self.class().flags.is_final()
            || self.is_constructor()
    }

    #[inline]
    pub fn has_signature(&self, name: Utf8, descriptor: Utf8) -> bool {
        self.member.name == name && self.member.descriptor == descriptor
    }

    /// The method's place in vtables; interface, static and private methods have none.
    #[inline]
    pub fn vtable_index(&self) -> Option<usize> {
        (self.vtable_index != NO_VTABLE_INDEX).then_some(self.vtable_index as usize)
    }

    /// Slots that the arguments take, receiver included.
    #[inline(always)]
    pub fn argument_slots(&self) -> usize {
        self.argument_slots.into()
    }

    #[inline]
    fn body(&self) -> &Body {
        self.body.get_or_init(|| {
            let class = self.class();
            let code = self.member.code(class.pool());
            self.new_body(code)
        })
    }

    fn new_body(&self, code: Option<Code<'static>>) -> Box<Body> {
        let class = self.class();
        let receiver = (!self.is_static()).then_some(Kind::Reference);
        let parameters = self.descriptor().parameter_types().filter_map(BasicType::kind);
        let mut hints = if class.is_hidden { MethodHints::HIDDEN } else { MethodHints::empty() };
        if class.is_privileged() {
            for annotation in self.member.attributes.annotation_types(class.pool()) {
                hints.extend(HINT_ANNOTATIONS.iter().filter(|(name, _)| annotation == *name).map(|&(_, hint)| hint));
            }
        }
        if self.name() == "executePrivileged" && class.name == "java/security/AccessController" {
            hints = (hints - MethodHints::FORCE_INLINE) | MethodHints::DONT_INLINE | MethodHints::STAYS_INTERPRETED;
        }
        Box::new(Body {
            code,
            argument_kinds: receiver.into_iter().chain(parameters).collect(),
            hints,
            profile: Profile::new(code),
            native: AtomicPtr::default(),
            natives: Mutex::default(),
            interpreter_data: Extension::default(),
            compiler_data: Extension::default(),
        })
    }

    /// Makes the method run `code` in place of what its class file has.
    pub(super) fn replace_code(&self, code: Code<'static>) {
        self.body.get_or_init(|| self.new_body(Some(code)));
    }

    /// The bytecode, free of `jsr` and `ret`; `None` for abstract and native methods.
    #[inline]
    pub fn code(&self) -> Option<&Code<'static>> {
        self.body().code.as_ref()
    }

    /// The kinds of the arguments, receiver included.
    #[inline]
    pub fn argument_kinds(&self) -> &[Kind] {
        &self.body().argument_kinds
    }

    #[inline]
    pub fn hints(&self) -> MethodHints {
        self.body().hints
    }

    #[inline]
    pub fn profile(&self) -> &Profile {
        &self.body().profile
    }

    pub fn existing_profile(&self) -> Option<&Profile> {
        self.body.get().map(|body| &body.profile)
    }

    #[inline]
    pub fn interpreter_data(&self) -> &Extension {
        &self.body().interpreter_data
    }

    #[inline]
    pub fn compiler_data(&self) -> &Extension {
        &self.body().compiler_data
    }

    #[inline]
    pub fn entry(&self) -> usize {
        self.entry.load(Acquire)
    }

    #[inline]
    pub fn has_compiled_code(&self) -> bool {
        self.entry() != vm().interpreter_entry
    }

    /// Sends all later calls to `entry`.
    pub fn set_entry(&self, entry: usize) {
        self.entry.store(entry, Release);
        self.shortcut.store(if self.has_compiled_code() { Method::CALL_COMPILED } else { 0 }, Relaxed);
    }

    #[inline]
    pub(crate) fn native(&self) -> Option<&NativeFn> {
        // SAFETY: the pointer is null or into `natives`, which keeps its boxes as long as the method lives.
        unsafe { self.body().native.load(Acquire).as_ref() }
    }

    /// Binds a native method to `code`, or with `None` makes its next call look for code again.
    pub fn bind_native(&self, code: Option<NativeFn>) {
        let body = self.body();
        let mut code = code.map(Box::new);
        body.native.store(code.as_deref_mut().map_or(std::ptr::null_mut(), std::ptr::from_mut), Release);
        body.natives.lock().extend(code);
    }

    /// The form of error messages: `int java.lang.String.indexOf(int, int)`.
    pub fn signature_text(&self) -> String {
        signature_text(self.class(), self.name(), self.descriptor())
    }
}

impl Class {
    /// The form in which error messages name a method of this class.
    pub fn signature_text(&'static self, name: Utf8, descriptor: Utf8) -> String {
        signature_text(self, name, MethodDescriptor(descriptor))
    }
}

fn signature_text(class: ClassRef, name: Utf8, descriptor: MethodDescriptor) -> String {
    let parameters: Vec<String> = descriptor.parameters().map(java_type_name).collect();
    format!("{} {class}.{name}({})", java_type_name(descriptor.result()), parameters.join(", "))
}

/// Shows `Class::method`.
impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}::{}", self.class(), self.name())
    }
}
