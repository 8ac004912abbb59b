//! Shared libraries.

use crate::bind::CText;
use crate::config;
use std::ffi::{CStr, CString, c_char, c_void};
use std::os::unix::ffi::OsStringExt;
use vm_core::ExceptionKind::UnsatisfiedLinkError;
use vm_core::{JResult, Thread};

/// A handle of `dlopen`.
#[derive(Clone, Copy)]
pub struct Library(usize);

impl Library {
    fn open(path: &[u8]) -> Result<Library, String> {
        let path = CString::new(path).map_err(|error| error.to_string())?;
        // SAFETY: the path is a C string, and so is the error, which belongs to this thread.
        unsafe {
            match libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) as usize {
                0 => Err(CStr::from_ptr(libc::dlerror()).to_string_lossy().into_owned()),
                handle => Ok(Library(handle)),
            }
        }
    }

    /// One of the JDK's libraries, such as `zip`.
    pub fn of_jdk(name: &str) -> Result<Library, String> {
        Library::open(&config().jdk.library(name).into_os_string().into_vec())
    }

    pub fn symbol(self, name: &CStr) -> Option<usize> {
        // SAFETY: the handle came from `dlopen`.
        Some(unsafe { libc::dlsym(self.0 as *mut c_void, name.as_ptr()) } as usize).filter(|&address| address != 0)
    }

    /// # Safety
    /// `F` is the type of a pointer to that function.
    pub unsafe fn function<F>(self, name: &CStr) -> Option<F> {
        // SAFETY: the caller vouches for the type.
        self.symbol(name).map(|address| unsafe { std::mem::transmute_copy(&address) })
    }
}

exports! {
    JVM_LoadLibrary() => load_library,
}

fn load_library(thread: &Thread, path: CText, should_throw: bool) -> JResult<usize> {
    match thread.blocking(|| Library::open(&path)) {
        Ok(library) => Ok(library.0),
        Err(reason) if should_throw => Err(thread.throw(UnsatisfiedLinkError, format!("{path}: {reason}"))),
        Err(_) => Ok(0),
    }
}

#[unsafe(no_mangle)]
extern "C" fn JVM_LoadZipLibrary() -> usize {
    Library::of_jdk("zip").map_or(0, |library| library.0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_UnloadLibrary(handle: *mut c_void) {
    // SAFETY: the JDK passes a handle that `JVM_LoadLibrary` gave it.
    unsafe { libc::dlclose(handle) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_FindLibraryEntry(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: the JDK passes a library's handle and a C string.
    unsafe { libc::dlsym(handle, name) }
}
