//! Calls from C into Java: four kinds of dispatch, three ways to pass arguments, two result registers.

use crate::arch::VaList;
use crate::bind::{Parameter, call_from_c};
use smallvec::SmallVec;
use vm_classfile::BasicType;
use vm_core::{ClassRef, Handle, JResult, MethodRef, Thread, Value};

/// Where the arguments of a call are.
pub trait Source: Sized {
    /// # Safety
    /// `word` is what C code passed for this kind of source.
    unsafe fn open(word: u64) -> Self;

    /// The next argument, as its own C type would be passed.
    ///
    /// # Safety
    /// There is one, of this type.
    unsafe fn take(&mut self, basic_type: BasicType) -> u64;
}

/// An array of `jvalue`.
struct Values(*const u64);

impl Source for Values {
    unsafe fn open(word: u64) -> Values {
        Values(word as *const u64)
    }

    unsafe fn take(&mut self, _: BasicType) -> u64 {
        let next = self.0.wrapping_add(1);
        // SAFETY: the caller vouches for the element.
        unsafe { std::mem::replace(&mut self.0, next).read() }
    }
}

impl Source for VaList {
    unsafe fn open(word: u64) -> VaList {
        // SAFETY: the caller vouches for the list.
        unsafe { *(word as *const VaList) }
    }

    unsafe fn take(&mut self, basic_type: BasicType) -> u64 {
        // SAFETY: the caller vouches for the argument.
        let bits = unsafe { self.next(matches!(basic_type, BasicType::Float | BasicType::Double)) };
        if basic_type == BasicType::Float { (f64::from_bits(bits) as f32).to_bits().into() } else { bits }
    }
}

/// A C value of a Java type, whose unused high bits may hold anything.
///
/// # Safety
/// For a reference, `word` is a `jobject`.
#[inline]
pub(super) unsafe fn value_of(thread: &Thread, basic_type: BasicType, word: u64) -> Value {
    match basic_type {
        BasicType::Void => Value::Void,
        BasicType::Boolean => (word as u8 != 0).into(),
        BasicType::Byte => (word as i8).into(),
        BasicType::Char => (word as u16).into(),
        BasicType::Short => (word as i16).into(),
        BasicType::Int => (word as i32).into(),
        BasicType::Long => (word as i64).into(),
        BasicType::Float => f32::from_bits(word as u32).into(),
        BasicType::Double => f64::from_bits(word).into(),
        // SAFETY: the caller vouches for the word.
        BasicType::Reference => Value::Object(unsafe { Option::from_word(thread, word) }.unwrap_or(None)),
    }
}

fn call<S: Source>(thread: &Thread, method: MethodRef, receiver: Option<Handle>, source: u64) -> JResult<Value> {
    let mut arguments: SmallVec<[Value; 8]> = receiver.map(Value::from).into_iter().collect();
    // SAFETY: C code passes the arguments that the method's descriptor lists.
    unsafe {
        let mut source = S::open(source);
        arguments.extend(method.descriptor().parameter_types().map(|next| value_of(thread, next, source.take(next))));
    }
    thread.call(method, &arguments)
}

pub trait Dispatch {
    /// The plain, `V` and `A` functions, for integer results and for floating ones.
    fn forms() -> [[usize; 3]; 2];

    /// Makes the call from the C arguments after the `JNIEnv`.
    fn run<S: Source>(words: &[u64]) -> u64;
}

extern "C" fn integer_form<D: Dispatch, S: Source>(_env: usize, a: u64, b: u64, c: u64, d: u64) -> u64 {
    D::run::<S>(&[a, b, c, d])
}

/// A `jfloat` is returned in the low half of the register that holds a `jdouble`.
extern "C" fn floating_form<D: Dispatch, S: Source>(_env: usize, a: u64, b: u64, c: u64, d: u64) -> f64 {
    f64::from_bits(D::run::<S>(&[a, b, c, d]))
}

macro_rules! dispatches {
    ($($name:ident, $fixed:tt => $native:ident;)*) => {$(
        pub struct $name;

        impl Dispatch for $name {
            fn forms() -> [[usize; 3]; 2] {
                variadic!(integer, $fixed, integer_form::<$name, VaList>);
                variadic!(floating, $fixed, floating_form::<$name, VaList>);
                [
                    [integer as *const (), integer_form::<$name, VaList> as _, integer_form::<$name, Values> as _],
                    [floating as *const (), floating_form::<$name, VaList> as _, floating_form::<$name, Values> as _],
                ]
                .map(|forms| forms.map(|form| form as usize))
            }

            fn run<S: Source>(words: &[u64]) -> u64 {
                call_from_c($native::<S>, words)
            }
        }
    )*};
}

dispatches! {
    Virtual, 3 => call_virtual;
    Nonvirtual, 4 => call_nonvirtual;
    Static, 3 => call_static;
    Construct, 3 => construct;
}

fn call_virtual<S: Source>(thread: &Thread, receiver: Handle, method: MethodRef, source: u64) -> JResult<Value> {
    let selected = if method.is_statically_bound() { method } else { thread.check(receiver.class().select(method))? };
    call::<S>(thread, selected, Some(receiver), source)
}

fn call_nonvirtual<S: Source>(
    thread: &Thread,
    receiver: Handle,
    _: u64,
    method: MethodRef,
    source: u64,
) -> JResult<Value> {
    call::<S>(thread, method, Some(receiver), source)
}

fn call_static<S: Source>(thread: &Thread, _: u64, method: MethodRef, source: u64) -> JResult<Value> {
    call::<S>(thread, method, None, source)
}

fn construct<S: Source>(thread: &Thread, class: ClassRef, constructor: MethodRef, source: u64) -> JResult<Handle> {
    let object = crate::unsafe_access::allocate_instance(thread, class)?;
    call::<S>(thread, constructor, Some(object), source).map(|_| object)
}
