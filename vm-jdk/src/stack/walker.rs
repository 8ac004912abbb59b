//! `StackWalker`. A walk copies the stack when it begins, and hands the frames to the JDK in batches.
//!
//! JDK 17 and 21 count batches in frames and keep each frame's method in a `MemberName`. Later JDKs count in elements
//! of the buffer and use a `ResolvedMethodName`.

use super::elements::fill_element;
use crate::bind::Unused;
use crate::invoke::{describe_method, method_flags, target_of};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;
use vm_classfile::Bci;
use vm_core::ExceptionKind::{InternalError, UnsupportedOperationException};
use vm_core::class::MethodHints;
use vm_core::thread::Frame;
use vm_core::{ClassRef, Handle, JResult, Method, MethodRef, Thread, Value, vm};

natives! {
    "java/lang/StackStreamFactory" {
        "checkStackWalkModes" => || true,
    }
    "java/lang/StackStreamFactory$AbstractStackWalker" {
        "callStackWalk" "(JIII[Ljava/lang/Object;)Ljava/lang/Object;" => walk,
        "callStackWalk" => |thread: &Thread, walker, mode, skipped, _: Unused, _: Unused, size, start, buffer| {
            walk(thread, walker, mode, skipped, size, start, buffer)
        },
        "fetchStackFrames" "(JJII[Ljava/lang/Object;)I" => |thread: &Thread, _: Unused, mode, anchor, size, start, buffer| {
            fetch(thread, mode, anchor, size, start, buffer).map(|filled| filled.end)
        },
        "fetchStackFrames" => |thread: &Thread, _: Unused, mode, anchor, _: Unused, size, start, buffer| {
            fetch(thread, mode, anchor, size, start, buffer).map(|filled| filled.len() as i32)
        },
    }
    "java/lang/StackFrameInfo" {
        "expandStackFrameInfo" => expand,
    }
    "java/lang/StackTraceElement" {
        "initStackTraceElement" => element_for_frame,
    }
}

bypassed_exports! {
    JVM_CallStackWalk JVM_MoreStackWalk JVM_SetStackWalkContinuation JVM_ExpandStackFrameInfo JVM_InitStackTraceElement
}

const FINDS_CALLER_CLASS: i32 = 0x4;
const SHOWS_HIDDEN_FRAMES: i32 = 0x20;

thread_local! {
    /// The frames left in each walk that the thread is in. An anchor is an index here, plus one.
    static WALKS: RefCell<Vec<VecDeque<Frame>>> = const { RefCell::new(Vec::new()) };
}

fn is_modern() -> bool {
    vm().host.jdk_version() > 21
}

fn walk(
    thread: &Thread,
    walker: Handle,
    mode: i32,
    skipped: i32,
    size: i32,
    start: i32,
    buffer: Handle,
) -> JResult<Value> {
    let base = class!(thread, "java/lang/StackStreamFactory$AbstractStackWalker")?;
    let entry = class!(thread, "java/lang/StackWalker")?;
    let is_own = |class: ClassRef| class == entry || class == base || class.superclass == Some(base);
    let shows_hidden = mode & (SHOWS_HIDDEN_FRAMES | FINDS_CALLER_CLASS) == SHOWS_HIDDEN_FRAMES;
    let frames = (thread.frames(usize::MAX).into_iter())
        .skip_while(|frame| is_own(frame.method.class()))
        .skip(skipped as usize)
        .filter(|frame| shows_hidden || !frame.method.hints().contains(MethodHints::HIDDEN));
    let anchor = WALKS.with_borrow_mut(|walks| {
        walks.push(frames.collect());
        walks.len() as i64
    });
    let result = fetch(thread, mode, anchor, size, start, buffer).and_then(|filled| {
        let count = if is_modern() { filled.len() as i32 } else { size };
        let arguments = [anchor.into(), skipped.into(), count.into(), start.into(), filled.end.into()];
        thread.call_virtual(walker, "doStackWalk", "(JIIII)Ljava/lang/Object;", &arguments)
    });
    WALKS.with_borrow_mut(Vec::pop);
    result
}

/// Puts the next frames of a walk in `buffer`, and says where.
fn fetch(thread: &Thread, mode: i32, anchor: i64, size: i32, start: i32, buffer: Handle) -> JResult<Range<i32>> {
    let limit = if is_modern() { size } else { start + size }.min(buffer.length() as i32);
    let batch: Option<Vec<Frame>> = WALKS.with_borrow_mut(|walks| {
        let frames = walks.get_mut(usize::try_from(anchor - 1).ok()?)?;
        Some(frames.drain(..frames.len().min((start..limit).len())).collect())
    });
    let batch = batch.ok_or_else(|| thread.throw(InternalError, "doStackWalk: corrupted buffers"))?;
    let is_sensitive = |frame: &&Frame| frame.method.hints().contains(MethodHints::CALLER_SENSITIVE);
    if let Some(frame) = batch.first().filter(is_sensitive).filter(|_| mode & FINDS_CALLER_CLASS != 0) {
        let method = frame.method.signature_text();
        let text = format!("StackWalker::getCallerClass called from @CallerSensitive '{method}' method");
        return Err(thread.throw(UnsupportedOperationException, text));
    }
    for (index, &frame) in (start as usize..).zip(&batch) {
        thread.scope(|| match buffer.element::<Option<Handle>>(index) {
            Some(info) if info.class() != vm().known().class => describe_frame(thread, info, frame),
            _ => {
                buffer.set_element(index, Some(frame.method.class().mirror()));
                Ok(())
            }
        })?;
    }
    Ok(start..start + batch.len() as i32)
}

fn frame_info_class(thread: &Thread) -> JResult<ClassRef> {
    class!(thread, "java/lang/StackFrameInfo")
}

fn describe_frame(thread: &Thread, info: Handle, Frame { method, bci, .. }: Frame) -> JResult<()> {
    let has_method = info.is_instance_of(frame_info_class(thread)?);
    if has_method {
        info.set(field!(thread, "java/lang/StackFrameInfo", "bci")?, bci.0);
    }
    if !is_modern() {
        let member = info.get_object(field!(thread, "java/lang/StackFrameInfo", "memberName")?);
        member.into_iter().for_each(|member| describe_method(member, method));
        return Ok(());
    }
    let described = match has_method {
        true => instance!(thread, "java/lang/invoke/ResolvedMethodName", {
            "vmholder" => method.class(),
            "vmTarget" => method.address(),
        }),
        false => method.class().mirror(),
    };
    let flags = field!(thread, "java/lang/ClassFrameInfo", "flags")?;
    info.set(flags, info.get::<i32>(flags) | method_flags(method));
    info.set_object(field!(thread, "java/lang/ClassFrameInfo", "classOrMemberName")?, described);
    Ok(())
}

fn method_of_frame(thread: &Thread, info: Handle) -> JResult<MethodRef> {
    let method = if is_modern() {
        let target = field!(thread, "java/lang/invoke/ResolvedMethodName", "vmTarget")?;
        let resolved = info.get_object(field!(thread, "java/lang/ClassFrameInfo", "classOrMemberName")?);
        // SAFETY: `describe_frame` stored the address, beside the class that keeps the method alive.
        resolved.map(|resolved| unsafe { Method::from_address(resolved.get::<u64>(target) as usize) })
    } else {
        info.get_object(field!(thread, "java/lang/StackFrameInfo", "memberName")?).and_then(target_of)
    };
    method.ok_or_else(|| thread.throw(InternalError, "the frame has no method"))
}

fn expand(thread: &Thread, info: Handle) -> JResult<()> {
    let (method, class) = (method_of_frame(thread, info)?, frame_info_class(thread)?);
    fill!(thread, info: class, { "name" => thread.intern_utf8(method.name()) });
    if info.get_object(field_of!(class, "type")).is_none() {
        fill!(thread, info: class, { "type" => method.member.descriptor });
    }
    Ok(())
}

fn element_for_frame(thread: &Thread, element: Handle, info: Handle) -> JResult<()> {
    let bci = Bci(info.get(field!(thread, "java/lang/StackFrameInfo", "bci")?));
    fill_element(thread, element, method_of_frame(thread, info)?, bci)
}
