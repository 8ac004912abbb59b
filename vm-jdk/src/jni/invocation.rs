//! The `JavaVM` interface: attaching threads, and destroying the VM.

use super::{BAD_VERSION, DETACHED, ERROR, OK};
use crate::{boot, config, threads};
use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{OnceLock, mpsc};
use vm_classfile::Utf8;
use vm_core::{Handle, Thread, vm};

/// Each version of JNI, with the first JDK that has it.
const VERSIONS: [(i32, u32); 11] = [
    (0x1_0001, 1),
    (0x1_0002, 2),
    (0x1_0004, 4),
    (0x1_0006, 6),
    (0x1_0008, 8),
    (0x9_0000, 9),
    (0xa_0000, 10),
    (0x13_0000, 19),
    (0x14_0000, 20),
    (0x15_0000, 21),
    (0x18_0000, 24),
];

/// `JavaVMAttachArgs`
#[repr(C)]
struct AttachArguments {
    version: i32,
    name: *const c_char,
    group: Option<Handle>,
}

type Attach = unsafe extern "C" fn(usize, &mut *const Thread, Option<&AttachArguments>) -> i32;

#[repr(C)]
struct Functions {
    reserved: [usize; 3],
    destroy: extern "C" fn(usize) -> i32,
    attach: Attach,
    detach: extern "C" fn(usize) -> i32,
    get_env: extern "C" fn(usize, &mut *const Thread, i32) -> i32,
    attach_as_daemon: Attach,
}

#[repr(C)]
pub struct JavaVm(&'static Functions);

static JAVA_VM: JavaVm = JavaVm(&Functions {
    reserved: [0; 3],
    destroy,
    attach: attach::<false>,
    detach,
    get_env,
    attach_as_daemon: attach::<true>,
});

static IS_DESTROYED: AtomicBool = AtomicBool::new(false);
static EXIT_HOOK: OnceLock<extern "C" fn(i32)> = OnceLock::new();

exports! {
    JVM_IsSupportedJNIVersion() => |wanted| versions(config().jdk.version).any(|version| version == wanted),
}

/// The VM of this process, if it has one.
pub fn java_vm() -> Option<&'static JavaVm> {
    (super::linking::is_loaded() && !IS_DESTROYED.load(SeqCst)).then_some(&JAVA_VM)
}

pub fn set_exit_hook(hook: extern "C" fn(i32)) {
    EXIT_HOOK.get_or_init(|| hook);
}

pub fn run_exit_hook(status: i32) {
    EXIT_HOOK.get().inspect(|hook| hook(status));
}

fn versions(jdk: u32) -> impl Iterator<Item = i32> {
    VERSIONS.into_iter().filter(move |&(_, since)| since <= jdk).map(|(version, _)| version)
}

/// Whether any supported JDK has this version of JNI.
pub fn is_supported_version(wanted: i32) -> bool {
    versions(u32::MAX).any(|version| version == wanted)
}

pub(super) fn version() -> i32 {
    versions(config().jdk.version).max().unwrap_or_default()
}

pub(super) fn get_java_vm(result: *mut *const JavaVm) -> i32 {
    // SAFETY: C code passes a place for the result.
    unsafe { result.write(&JAVA_VM) };
    OK
}

extern "C" fn get_env(_: usize, env: &mut *const Thread, wanted: i32) -> i32 {
    let (thread, status) = match Thread::try_current() {
        None => (std::ptr::null(), DETACHED),
        Some(_) if !versions(config().jdk.version).any(|version| version == wanted) => (std::ptr::null(), BAD_VERSION),
        Some(thread) => (std::ptr::from_ref(thread), OK),
    };
    *env = thread;
    status
}

unsafe extern "C" fn attach<const DAEMON: bool>(
    _: usize,
    env: &mut *const Thread,
    given: Option<&AttachArguments>,
) -> i32 {
    if IS_DESTROYED.load(SeqCst) {
        return ERROR;
    }
    let given = given.filter(|given| is_supported_version(given.version));
    // SAFETY: C code passes null or a C string.
    let name = given.and_then(|given| unsafe { given.name.as_ref().map(|name| CStr::from_ptr(name)) });
    let name = name.map(|name| Utf8(name.to_bytes()).to_string());
    let attach = || threads::attach(name.as_deref(), given.and_then(|given| given.group), DAEMON);
    let thread = Thread::try_current().or_else(|| attach().inspect(|thread| thread.leave_vm()));
    thread.map(|thread| *env = thread).map_or(ERROR, |()| OK)
}

extern "C" fn detach(_: usize) -> i32 {
    let Some(thread) = Thread::try_current() else { return OK };
    thread.enter_vm();
    if !thread.frames(1).is_empty() {
        thread.leave_vm();
        return ERROR;
    }
    threads::detach(thread);
    OK
}

extern "C" fn destroy(_: usize) -> i32 {
    if IS_DESTROYED.load(SeqCst) {
        return ERROR;
    }
    let current = Thread::try_current().inspect(|thread| thread.enter_vm());
    let Some(thread) = current.or_else(|| threads::attach(Some("DestroyJavaVM"), None, false)) else { return ERROR };
    boot::shut_down(thread);
    IS_DESTROYED.store(true, SeqCst);
    threads::detach(thread);
    stop_daemons()
}

/// Stops the world for good, since the process goes on.
fn stop_daemons() -> i32 {
    let (stopped, has_stopped) = mpsc::channel();
    let _ = threads::os_thread(0).spawn(move || {
        let Ok(thread) = threads::attach_bare(vm().options.stack_size) else { return };
        thread.stop_world(|_| {
            let _ = stopped.send(());
            loop {
                std::thread::park();
            }
        })
    });
    has_stopped.recv().map_or(ERROR, |()| OK)
}
