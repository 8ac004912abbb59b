//! Finds the code of native methods: built in, registered, or exported by a library under a mangled name.

use super::native_call::through_c;
use super::{OK, c_slice, status};
use crate::os::Library;
use crate::{bind, config};
use std::ffi::{CStr, CString, c_char};
use std::fmt::Write;
use std::sync::OnceLock;
use vm_classfile::{MethodDescriptor, Utf8};
use vm_core::ExceptionKind::{NoSuchMethodError, UnsatisfiedLinkError};
use vm_core::class::NativeFn;
use vm_core::{ClassRef, JResult, MethodRef, Thread};

/// The boot loader's natives are needed before Java code can load a library.
static LIBJAVA: OnceLock<Library> = OnceLock::new();

/// The packages whose natives HotSpot supplies for features that this VM lacks.
const UNSUPPORTED: [(&str, &str); 5] = [
    ("jdk/jfr/", "Flight Recorder"),
    ("jdk/internal/foreign/", "the foreign linker"),
    ("jdk/internal/invoke/", "the foreign linker"),
    ("jdk/vm/ci/", "JVMCI"),
    ("sun/instrument/", "agents"),
];

pub fn load_libjava() -> Result<(), String> {
    Library::of_jdk("java").map(|library| _ = LIBJAVA.set(library))
}

pub fn is_loaded() -> bool {
    LIBJAVA.get().is_some()
}

pub fn find_native(thread: &Thread, method: MethodRef) -> JResult<NativeFn> {
    if let Some(code) = bind::built_in(method) {
        return Ok(Box::new(code));
    }
    let names = symbol_names(method.class().name, method.name(), method.member.descriptor);
    let libjava = LIBJAVA.get().filter(|_| method.class().loader.is_boot());
    if let Some(function) = names.iter().find_map(|name| libjava?.symbol(&CString::new(name.as_str()).ok()?)) {
        return Ok(through_c(function));
    }
    for name in &names {
        match ask_loader(thread, method, name)? {
            0 => {}
            function => return Ok(through_c(function)),
        }
    }
    let lacking = UNSUPPORTED.iter().find(|(package, _)| method.class().name.starts_with(package.as_bytes()));
    let reason = lacking.map(|(_, feature)| format!(": Merapi does not support {feature}")).unwrap_or_default();
    Err(thread.throw(UnsatisfiedLinkError, format!("'{}'{reason}", method.signature_text())))
}

/// Looks in the libraries that the method's class loader has loaded.
fn ask_loader(thread: &Thread, method: MethodRef, symbol: &str) -> JResult<usize> {
    let find =
        |descriptor, arguments: &[_]| thread.call_static("java/lang/ClassLoader", "findNative", descriptor, arguments);
    let (loader, symbol) = (method.class().loader.object().into(), thread.new_string(symbol)?.into());
    let address = match config().jdk.version {
        ..25 => find("(Ljava/lang/ClassLoader;Ljava/lang/String;)J", &[loader, symbol]),
        _ => find(
            "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
            &[loader, method.class().mirror().into(), symbol, thread.new_string_utf8(method.name())?.into()],
        ),
    };
    Ok(address?.long() as usize)
}

/// The short name, and the long one that tells overloads apart.
fn symbol_names(class: Utf8, name: Utf8, descriptor: Utf8) -> [String; 2] {
    let short = format!("Java_{}_{}", mangle(class), mangle(name));
    let long = format!("{short}__{}", String::from_iter(MethodDescriptor(descriptor).parameters().map(mangle)));
    [short, long]
}

fn mangle(name: Utf8) -> String {
    let mut mangled = String::new();
    for unit in name.code_units() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() => mangled.push(byte.into()),
            Ok(b'/') => mangled.push('_'),
            Ok(b'_') => mangled.push_str("_1"),
            Ok(b';') => mangled.push_str("_2"),
            Ok(b'[') => mangled.push_str("_3"),
            _ => _ = write!(mangled, "_0{unit:04x}"),
        }
    }
    mangled
}

/// `JNINativeMethod`
#[repr(C)]
pub struct Registration {
    name: *const c_char,
    descriptor: *const c_char,
    function: usize,
}

pub fn register(thread: &Thread, class: ClassRef, registrations: *mut Registration, count: i32) -> i32 {
    // SAFETY: C code passes that many registrations.
    let registrations = unsafe { c_slice(registrations, count.max(0) as usize) };
    status(registrations.iter().try_for_each(|&Registration { name, descriptor, function }| {
        // SAFETY: a registration holds two C strings.
        let [name, descriptor] = [name, descriptor].map(|text| Utf8(unsafe { CStr::from_ptr(text) }.to_bytes()));
        let complaint = match class.ancestry().find_map(|class| class.declared_method(name, descriptor)) {
            None => "name or signature does not match",
            Some(method) if !method.flags().is_native() => "is not declared as native",
            Some(method) => {
                if bind::built_in(method).is_none() {
                    method.bind_native((function != 0).then(|| through_c(function)));
                }
                return Ok(());
            }
        };
        Err(thread.throw(NoSuchMethodError, format!("Method '{}' {complaint}", class.signature_text(name, descriptor))))
    }))
}

pub fn unregister(class: ClassRef) -> i32 {
    class.methods.iter().filter(|method| method.flags().is_native()).for_each(|method| method.bind_native(None));
    OK
}

#[cfg(test)]
mod tests {
    use super::symbol_names;

    #[test]
    fn mangles_as_the_specification_says() {
        let names = symbol_names("p/Café$In".into(), "do_it".into(), "(I[Ljava/lang/String;)V".into());
        let short = "Java_p_Caf_000e9_00024In_do_1it";
        assert_eq!(names, [short.to_owned(), format!("{short}__I_3Ljava_lang_String_2")]);
    }
}
