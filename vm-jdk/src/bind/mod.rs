//! Turns plain Rust functions into the JDK's natives.
//!
//! A native takes `&Thread` (or leaves it out), then [`Parameter`]s, and returns an [`Outcome`]. It runs inside the VM,
//! in a handle scope of its own. Two tables put it to use:
//!
//! ```text
//! exports! {
//!     JVM_IsInterface(env) => is_interface,       // the named C parameters come first and are skipped
//!     JVM_ArrayCopy(env, class) => array_copy,
//!     JVM_GC() => Thread::collect_garbage,
//! }
//! natives! {
//!     "java/lang/Object" {
//!         "hashCode" => hash_code,                // an instance method gets its receiver; a static one, no class
//!         "wait" "(J)V" => wait,
//!     }
//! }
//! ```
//!
//! A method in a `natives!` table is called directly, whatever the JDK's libraries export or register for it.

#[macro_use]
mod names;
#[macro_use]
mod fill;
mod convert;

pub use convert::{CText, Outcome, Parameter, Unused, required, word_of};
pub use names::cached;

use vm_core::thread::Arguments;
use vm_core::{JResult, MethodRef, Thread, Value};

/// A function that can be a native. `Signature` only keeps the implementations apart.
pub trait Native<Signature> {
    fn invoke(self, thread: &Thread, next_word: impl FnMut() -> u64) -> JResult<Value>;
}

macro_rules! arities {
    () => { arities!(@one); };
    ($first:ident $($rest:ident)*) => { arities!(@one $first $($rest)*); arities!($($rest)*); };
    (@one $($parameter:ident)*) => {
        impl<Code, R: Outcome, $($parameter: Parameter),*> Native<(Thread, fn($($parameter),*))> for Code
        where
            Code: FnOnce(&Thread, $($parameter),*) -> R,
        {
            #[inline(always)]
            #[allow(unused, reason = "some natives have no parameters")]
            fn invoke(self, thread: &Thread, mut next_word: impl FnMut() -> u64) -> JResult<Value> {
                // SAFETY: the caller passes what the native's contract says.
                self(thread, $(unsafe { $parameter::from_word(thread, next_word()) }?),*).into_value(thread)
            }
        }

        impl<Code, R: Outcome, $($parameter: Parameter),*> Native<fn($($parameter),*)> for Code
        where
            Code: FnOnce($($parameter),*) -> R,
        {
            #[inline(always)]
            #[allow(unused, reason = "some natives have no parameters")]
            fn invoke(self, thread: &Thread, mut next_word: impl FnMut() -> u64) -> JResult<Value> {
                // SAFETY: as above.
                self($(unsafe { $parameter::from_word(thread, next_word()) }?),*).into_value(thread)
            }
        }
    };
}
arities!(A B C D E F G H I);

#[inline(always)]
pub fn call_from_java<S>(native: impl Native<S>, thread: &Thread, mut arguments: Arguments) -> JResult<Value> {
    native.invoke(thread, || arguments.next().map_or(0, word_of))
}

/// Runs a native for C code, which gets 0 if it throws.
#[inline(always)]
pub fn call_from_c<S>(native: impl Native<S>, words: &[u64]) -> u64 {
    let thread = Thread::current();
    in_vm(thread, || {
        let mut words = words.iter().copied();
        let mark = thread.handle_mark();
        let result = native.invoke(thread, || words.next().unwrap_or(0)).unwrap_or(Value::Void);
        let object = result.object().map(|object| object.raw());
        thread.release_handles(mark);
        word_of(object.map_or(result, |object| thread.handle(object).into()))
    })
}

/// Runs `work` with access to the heap. C code is outside the VM, except in one of JNI's critical sections.
#[inline(always)]
pub fn in_vm<R>(thread: &Thread, work: impl FnOnce() -> R) -> R {
    if thread.is_in_vm() {
        return work();
    }
    thread.enter_vm();
    let result = work();
    thread.leave_vm();
    result
}

pub type NativeCode = fn(&Thread, Arguments) -> JResult<Value>;

/// The bound methods of one class, as (name, descriptor, code). An empty descriptor matches any.
pub struct ClassNatives {
    pub class: &'static str,
    pub methods: &'static [(&'static str, &'static str, NativeCode)],
}

#[linkme::distributed_slice]
pub static NATIVES: [ClassNatives];

/// The code that a `natives!` table gives for a method of the boot loader.
pub fn built_in(method: MethodRef) -> Option<NativeCode> {
    let class = method.class();
    let tables = NATIVES.iter().filter(|table| class.loader.is_boot() && class.name == table.class);
    tables.flat_map(|table| table.methods).find_map(|&(name, descriptor, code)| {
        (method.name() == name && (descriptor.is_empty() || method.member.descriptor == descriptor)).then_some(code)
    })
}

/// Exports natives as C functions. All of `jvm.h` passes integers and pointers, so one C signature of ten words serves:
/// on the supported CPUs the words that a caller did not pass are merely never used.
#[macro_export]
macro_rules! exports {
    ($($symbol:ident($($skipped:ident),*) => $native:expr),* $(,)?) => {$(
        #[unsafe(no_mangle)]
        pub(crate) unsafe extern "C" fn $symbol(
            a: u64, b: u64, c: u64, d: u64, e: u64, f: u64, g: u64, h: u64, i: u64, j: u64,
        ) -> u64 {
            const SKIPPED: usize = <[&str]>::len(&[$(stringify!($skipped)),*]);
            $crate::bind::call_from_c($native, &[a, b, c, d, e, f, g, h, i, j][SKIPPED..])
        }
    )*};
}

/// Binds natives directly to the methods of boot classes.
#[macro_export]
macro_rules! natives {
    ($($class:literal { $($name:literal $($descriptor:literal)? => $native:expr),* $(,)? })*) => {$(
        const _: () = {
            #[linkme::distributed_slice($crate::bind::NATIVES)]
            static TABLE: $crate::bind::ClassNatives = $crate::bind::ClassNatives {
                class: $class,
                methods: &[$(($name, concat!($($descriptor)?), |thread, arguments| {
                    $crate::bind::call_from_java($native, thread, arguments)
                })),*],
            };
        };
    )*};
}
