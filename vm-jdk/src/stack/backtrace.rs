//! The frames that a throwable remembers.
//!
//! A backtrace is one `int[]`: a flag, then a method's address and a bytecode index for each frame. If some of those
//! methods could be unloaded, it is an `Object[]` of that array and their classes.

use super::elements::{fill_element, new_elements};
use crate::bind::Unused;
use crate::reflect::{elements, object_array};
use smallvec::SmallVec;
use std::ops::ControlFlow;
use vm_classfile::{BasicType, Bci, null_pointer_message};
use vm_core::class::MethodHints;
use vm_core::thread::Frame;
use vm_core::{ClassRef, Handle, JResult, Method, MethodRef, Thread, vm};

natives! {
    "java/lang/Throwable" {
        "fillInStackTrace" => |thread: &Thread, throwable, _: Unused| {
            fill_stack_trace(thread, throwable).map(|()| throwable)
        },
    }
    "java/lang/StackTraceElement" {
        "initStackTraceElements" => fill_elements,
    }
    "java/lang/NullPointerException" {
        "getExtendedNPEMessage" => explain_null_pointer,
    }
}

bypassed_exports! { JVM_FillInStackTrace JVM_InitStackTraceElementArray JVM_GetExtendedNPEMessage }

/// The most frames that a stack trace has.
pub const MAX_DEPTH: usize = 1024;

/// The flag of a backtrace whose innermost frame was left out.
const THROWN_IN_HIDDEN_FRAME: u32 = 1;

/// Frames being recorded. They outlast a safepoint only as a backtrace.
pub struct Recording {
    words: SmallVec<[u32; 128]>,
    unloadable: SmallVec<[ClassRef; 4]>,
    last_permanent: ClassRef,
}

impl Recording {
    /// The visible frames of `target` from the first that is not `is_skipped`. For another thread, the world must be
    /// stopped.
    pub fn of(target: &Thread, limit: usize, mut is_skipped: impl FnMut(MethodRef) -> bool) -> Recording {
        let mut recording = Recording {
            words: SmallVec::from_slice(&[0]),
            unloadable: SmallVec::new(),
            last_permanent: vm().known().object,
        };
        let mut is_skipping = true;
        target.walk_frames(|frame| {
            if recording.depth() == limit {
                return ControlFlow::Break(());
            }
            is_skipping = is_skipping && is_skipped(frame.method);
            if !is_skipping {
                recording.push(frame);
            }
            ControlFlow::Continue(())
        });
        recording
    }

    fn push(&mut self, frame: Frame) {
        if frame.method.hints().contains(MethodHints::HIDDEN) && !vm().options.show_hidden_frames {
            if self.depth() == 0 {
                self.words[0] = THROWN_IN_HIDDEN_FRAME;
            }
            return;
        }
        self.words.push(frame.method.address() as u32);
        self.words.push(frame.bci.0);
        let class = frame.method.class();
        // A hidden class can be unloaded before its loader.
        if class.is_hidden {
            return self.unloadable.push(class);
        }
        let loader = class.loader;
        if loader.is_boot() || loader == self.last_permanent.loader {
            return;
        }
        if self.unloadable.iter().any(|kept| kept.loader == loader) {
            return;
        }
        if loader.is_application() || loader.is_platform() {
            self.last_permanent = class;
        } else {
            self.unloadable.push(class);
        }
    }

    pub fn depth(&self) -> usize {
        self.words.len() / 2
    }

    /// Keeps the frames' classes alive for the rest of the handle scope of `thread`.
    pub fn kept_by(self, thread: &Thread) -> Recording {
        self.unloadable.iter().for_each(|class| _ = thread.handle(class.mirror().raw()));
        self
    }

    pub fn frames(&self) -> impl ExactSizeIterator<Item = (MethodRef, Bci)> {
        decode(&self.words)
    }

    /// A `StackTraceElement[]`.
    pub fn to_elements(&self, thread: &Thread) -> JResult<Handle> {
        new_elements(thread, self.frames())
    }

    fn to_backtrace(&self, thread: &Thread) -> JResult<Handle> {
        let words = thread.new_primitive_array(BasicType::Int, &self.words)?;
        if self.unloadable.is_empty() {
            return Ok(words);
        }
        let mirrors = self.unloadable.iter().map(|class| Some(class.mirror()));
        object_array(thread, &std::iter::once(Some(words)).chain(mirrors).collect::<Vec<_>>())
    }
}

fn decode(words: &[u32]) -> impl ExactSizeIterator<Item = (MethodRef, Bci)> {
    // SAFETY: `push` wrote these addresses, and the words come with whatever keeps their classes alive.
    words[1..].as_chunks().0.iter().map(|&[method, bci]| (unsafe { Method::from_address(method as usize) }, Bci(bci)))
}

pub fn fill_stack_trace(thread: &Thread, throwable: Handle) -> JResult<()> {
    let class = throwable.class();
    let mut making = ["fillInStackTrace", "<init>"].as_slice();
    let recording = Recording::of(thread, MAX_DEPTH, |method| {
        making = &making[making.iter().position(|&name| method.name() == name).unwrap_or(making.len())..];
        !making.is_empty() && class.is_subtype_of(method.class())
    });
    fill!(thread, throwable: vm().known().throwable, {
        "backtrace" => recording.to_backtrace(thread),
        "depth" => recording.depth() as i32,
    });
    Ok(())
}

/// The words of a backtrace, or of the one in a throwable. The current handle scope keeps their classes alive.
fn words_of(holder: Handle) -> Option<Vec<u32>> {
    match holder.class() {
        class if class.is_reference_array() => words_of(holder.element::<Option<Handle>>(0)?),
        class if class.is_array() => Some(holder.to_vec()),
        _ => words_of(holder.get_object(vm().known().throwable_backtrace)?),
    }
}

fn fill_elements(thread: &Thread, array: Handle, holder: Handle) -> JResult<()> {
    let Some(words) = words_of(holder) else { return Ok(()) };
    let mut pairs = elements(array).flatten().zip(decode(&words));
    pairs.try_for_each(|(element, (method, bci))| thread.scope(|| fill_element(thread, element, method, bci)))
}

fn explain_null_pointer(exception: Handle) -> Option<String> {
    let words = words_of(exception).filter(|words| words[0] != THROWN_IN_HIDDEN_FRAME)?;
    let (method, bci) = decode(&words).next()?;
    null_pointer_message(method.class().file()?, method.member, method.code()?, bci)
}
