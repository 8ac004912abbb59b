//! The types that natives take and return. Every argument arrives as a word, as C passes it: an object is a `jobject`.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;
use vm_classfile::Utf8;
use vm_core::ExceptionKind::NullPointerException;
use vm_core::{ClassRef, Handle, JResult, Loader, LoaderRef, Thread, Value};

pub trait Parameter: Sized {
    /// # Safety
    /// `word` holds a value of the matching C type, which outlives the call.
    unsafe fn from_word(thread: &Thread, word: u64) -> JResult<Self>;
}

pub trait Outcome {
    fn into_value(self, thread: &Thread) -> JResult<Value>;
}

/// A parameter that the native has no use for.
pub struct Unused;

/// A C string in modified UTF-8, which is valid during the call.
pub type CText = Utf8<'static>;

#[inline(always)]
pub fn word_of(value: Value) -> u64 {
    match value {
        Value::Object(handle) => handle.map_or(0, |handle| handle.cell().as_ptr() as u64),
        Value::Int(value) => i64::from(value) as u64,
        primitive => primitive.to_bits(),
    }
}

macro_rules! parameters {
    ($($(<$generic:ident>)? [$type:ty] = |$thread:pat_param, $word:pat_param| $convert:expr;)*) => {$(
        impl $(<$generic>)? Parameter for $type {
            #[inline(always)]
            unsafe fn from_word($thread: &Thread, $word: u64) -> JResult<Self> {
                Ok($convert)
            }
        }
    )*};
}

parameters! {
    [Unused] = |_, _| Unused;
    [bool] = |_, word| word as u8 != 0;
    [u8] = |_, word| word as u8;
    [i8] = |_, word| word as i8;
    [u16] = |_, word| word as u16;
    [i16] = |_, word| word as i16;
    [i32] = |_, word| word as i32;
    [u32] = |_, word| word as u32;
    [i64] = |_, word| word as i64;
    [u64] = |_, word| word;
    [usize] = |_, word| word as usize;
    [f32] = |_, word| f32::from_bits(word as u32);
    [f64] = |_, word| f64::from_bits(word);
    <T> [*const T] = |_, word| word as *const T;
    <T> [*mut T] = |_, word| word as *mut T;
    [Option<Handle>] = |thread, word| object(thread, word);
    [Handle] = |thread, word| required(thread, object(thread, word))?;
    [Option<ClassRef>] = |thread, word| object(thread, word).map(Handle::mirrored_class);
    [ClassRef] = |thread, word| required(thread, object(thread, word))?.mirrored_class();
    [LoaderRef] = |thread, word| Loader::of(object(thread, word));
    [Option<CText>] = |_, word| text(word);
    [CText] = |thread, word| required(thread, text(word))?;
}

/// A weak global reference may be cleared at any safepoint, so the native gets a strong handle.
#[inline(always)]
fn object(thread: &Thread, word: u64) -> Option<Handle> {
    // SAFETY: the callers of `from_word` vouch that this is a `jobject`.
    thread.handle(unsafe { Handle::from_cell(NonNull::new(word as *mut _)?) }.raw())
}

fn text(word: u64) -> Option<CText> {
    // SAFETY: the callers of `from_word` vouch that this is a C string.
    (word != 0).then(|| Utf8(unsafe { CStr::from_ptr(word as *const c_char) }.to_bytes()))
}

#[inline(always)]
pub fn required<T>(thread: &Thread, value: Option<T>) -> JResult<T> {
    value.ok_or_else(|| thread.raise(NullPointerException.bare()))
}

macro_rules! outcomes {
    ($($(<$generic:ident>)? [$($type:ty),*] = $convert:tt;)*) => {
        $(outcomes!(@each [$($generic)?] [$($type),*] $convert);)*
    };
    (@each $generics:tt [$($type:ty),*] $convert:tt) => { $(outcomes!(@one $generics $type, $convert);)* };
    (@one [$($generic:ident)?] $type:ty, (|$thread:pat_param, $result:ident| $convert:expr)) => {
        impl $(<$generic>)? Outcome for $type {
            #[inline(always)]
            fn into_value(self, $thread: &Thread) -> JResult<Value> {
                let $result = self;
                Ok($convert)
            }
        }
    };
}

outcomes! {
    [Value] = (|_, value| value);
    [(), bool, i8, u16, i16, i32, i64, f32, f64, Handle, Option<Handle>] = (|_, value| value.into());
    [u64, usize] = (|_, word| Value::Long(word as i64));
    <T> [*const T, *mut T] = (|_, pointer| Value::Long(pointer as i64));
    [ClassRef] = (|_, class| class.mirror().into());
    [Option<ClassRef>] = (|_, class| class.map(|class| class.mirror()).into());
    [String, &str] = (|thread, text| thread.new_string(text.as_ref())?.into());
    [Option<String>] = (|thread, text| text.map(|text| thread.new_string(&text)).transpose()?.into());
}

impl<T: Outcome> Outcome for JResult<T> {
    #[inline(always)]
    fn into_value(self, thread: &Thread) -> JResult<Value> {
        self?.into_value(thread)
    }
}
