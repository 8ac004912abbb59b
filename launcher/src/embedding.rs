//! The invocation API, through which a C program or the JDK's `java` command creates the VM.

use crate::command_line::Parser;
use crate::settings::Settings;
use crate::{create_vm, home, report};
use std::ffi::{CStr, OsStr, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use vm_core::Thread;
use vm_jdk::boot::BootError;
use vm_jdk::jni::{self, JavaVm};

/// Its arguments have another layout.
const JNI_1_1: i32 = 0x1_0001;

/// `JavaVMOption`
#[repr(C)]
struct VmOption {
    text: *const c_char,
    hook: Option<extern "C" fn(i32)>,
}

/// `JavaVMInitArgs`
#[repr(C)]
struct InitArguments {
    version: i32,
    option_count: i32,
    options: *const VmOption,
    ignore_unrecognized: u8,
}

#[unsafe(no_mangle)]
extern "C" fn JNI_GetDefaultJavaVMInitArgs(version: &i32) -> i32 {
    if *version != JNI_1_1 && jni::is_supported_version(*version) { jni::OK } else { jni::BAD_VERSION }
}

#[unsafe(no_mangle)]
extern "C" fn JNI_GetCreatedJavaVMs(first: Option<&mut *const JavaVm>, capacity: i32, count: Option<&mut i32>) -> i32 {
    let created = jni::java_vm();
    first.zip(created).filter(|_| capacity > 0).into_iter().for_each(|(first, created)| *first = created);
    count.into_iter().for_each(|count| *count = created.is_some().into());
    jni::OK
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JNI_CreateJavaVM(
    java_vm: &mut *const JavaVm,
    env: &mut *const Thread,
    given: &InitArguments,
) -> i32 {
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    if JNI_GetDefaultJavaVMInitArgs(&given.version) != jni::OK {
        return jni::BAD_VERSION;
    }
    if jni::java_vm().is_some() {
        return jni::ALREADY_EXISTS;
    }
    // SAFETY: C code passes valid arguments.
    let Ok(settings) = unsafe { read_settings(given) }.map_err(|message| report(message.into())) else {
        return jni::BAD_ARGUMENTS;
    };
    let once = if HAS_BEGUN.swap(true, SeqCst) { Err(BootError::Reported) } else { create_vm(settings, None) };
    let Ok(thread) = once.map_err(report) else { return jni::ERROR };
    thread.leave_vm();
    *env = thread;
    JNI_GetCreatedJavaVMs(Some(java_vm), 1, None)
}

/// # Safety
/// `given` points to its number of options, each with a C string.
unsafe fn read_settings(given: &InitArguments) -> Result<Settings, String> {
    let mut parser = Parser::default();
    parser.settings.ignore_unrecognized = given.ignore_unrecognized != 0;
    parser.read_variable("JAVA_TOOL_OPTIONS", "Picked up")?;
    let mut options = Vec::new();
    for index in 0..given.option_count.max(0) as usize {
        // SAFETY: the caller vouches for both.
        let (option, text) = unsafe { (&*given.options.add(index), CStr::from_ptr((*given.options.add(index)).text)) };
        match text.to_bytes() {
            b"exit" => option.hook.into_iter().for_each(jni::set_exit_hook),
            b"abort" | b"vfprintf" => {}
            [b'_', ..] if given.ignore_unrecognized != 0 => {}
            text => options.push(OsStr::from_bytes(text).into()),
        }
    }
    parser.read_options("JavaVMInitArgs", options)?;
    let mut settings = parser.finish()?;
    let named = settings.java_home.clone().or_else(|| settings.property("java.home").map(PathBuf::from));
    let jdk = home::find_jdk(named.or_else(jdk_of_java_command).as_deref())?;
    settings.config.java_home = match executable_beside_library() {
        Some(executable) => home::private_home(&executable, &jdk)?,
        None => jdk.home.clone(),
    };
    settings.config.jdk = jdk;
    Ok(settings)
}

/// The JDK of this process's executable, if that is one of its commands.
fn jdk_of_java_command() -> Option<PathBuf> {
    std::env::current_exe()
        .ok()?
        .ancestors()
        .nth(2)
        .filter(|home| home.join("lib/modules").exists())
        .map(Path::to_owned)
}

fn executable_beside_library() -> Option<PathBuf> {
    // SAFETY: `dladdr` fills the structure, and on success its file name is a C string.
    let library = unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(JNI_CreateJavaVM as *const c_void, &mut found) != 0).then(|| CStr::from_ptr(found.dli_fname))?
    };
    Path::new(OsStr::from_bytes(library.to_bytes())).with_file_name("merapi").canonicalize().ok()
}
