//! Deoptimisation: hands a compiled frame to the interpreter.
//!
//! 1. The values of the site's state are read from the frame, references into handles.
//! 2. The frame is dropped from stack walks. It stays on the native stack, under the Rust code that now runs.
//! 3. The objects that escape analysis removed are made, and locked again.
//! 4. The interpreter runs one frame for each inlined method, and the result is returned from the compiled frame.
//!
//! Code entered by on-stack replacement returns at once instead, and the interpreter that entered it takes the frames.
//! Otherwise a loop that keeps leaving and entering compiled code would pile up native frames.

use super::frames::{self, CompiledFrame};
use super::{Return, return_from};
use crate::code::{Location, REGISTRY, Registry};
use crate::ir::{self, FrameState, Reason, VirtualObject};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::fence;
use vm_core::engines::{LoopExit, ResumedFrame, Resumption};
use vm_core::profile::Surprises;
use vm_core::{JResult, Thread, Value, log_line, vm};

thread_local! {
    static HANDED_BACK: Cell<Option<LoopExit>> = const { Cell::new(None) };
}

pub fn take_handed_back_frames() -> Option<LoopExit> {
    HANDED_BACK.take()
}

pub fn deoptimize_at_guard(thread: &Thread, exit: usize) -> Return {
    let frame = frames::caller_of(thread, exit).expect("only compiled code has guards");
    let reason = frame.site.reason;
    if let Some(Reason { method, bci, surprise }) = reason.filter(|reason| !reason.surprise.is_empty()) {
        let is_first_failure = REGISTRY.lock().make_not_entrant(frame.code, "uncommon trap");

        let has_had_chance = is_first_failure && method.profile().surprises_at(bci).contains(Surprises::FORGIVEN);
        let noted =
            if Surprises::FORGIVABLE.contains(surprise) && !has_had_chance { Surprises::FORGIVEN } else { surprise };
        method.profile().record_surprise(bci, noted);
    }
    log(frame, || {
        reason
            .map_or("stress".into(), |reason| format!("{:?} at {} @ {}", reason.surprise, reason.method, reason.bci.0))
    });
    crate::log::failed_guard(thread, frame, reason);
    deoptimize(thread, frame, Resumption::Execute)
}

pub fn deoptimize_after_call(thread: &Thread, exit: usize, result: u64) -> Return {
    let frame = frames::caller_of(thread, exit).expect("the frame was patched");
    log(frame, || if thread.check_pending().is_err() { "exception" } else { "retired code" }.into());
    crate::log::lost_frame(thread, frame);
    let how = match thread.check_pending() {
        Err(_) => Resumption::Throw,
        Ok(()) if frame.state().is_in_progress => Resumption::Return(result),
        Ok(()) => Resumption::Execute,
    };
    deoptimize(thread, frame, how)
}

fn log(frame: CompiledFrame, reason: impl FnOnce() -> String) {
    if vm().options.print_deoptimization {
        log_line(format_args!(
            "deoptimizing {} (compilation {}): {}",
            frame.code.identity.method,
            frame.code.identity.id,
            reason()
        ));
    }
}

fn deoptimize(thread: &Thread, frame: CompiledFrame, how: Resumption) -> Return {
    let (frame_pointer, is_osr) = (frame.frame_pointer, frame.code.identity.osr_bci.is_some());
    let worn_out = (!frame.code.is_entrant.load(Relaxed)).then(|| frame.code.count_stale_run()).flatten();
    let rebuilt = thread.scope(|| {
        let snapshot = Snapshot::of(thread, frame, how);
        frame.end(thread);
        frames::set_exit(thread, frame_pointer);
        // Code that calls itself would otherwise keep making frames that lose the same bet.
        worn_out.inspect(|&id| Registry::retire_one(thread, id, "uncommon trap"));
        snapshot.rebuild(thread)
    });
    let outcome = rebuilt.and_then(|(frames, how)| match is_osr {
        true => {
            HANDED_BACK.set(Some(LoopExit::Deoptimized(frames, how)));
            Ok(0)
        }
        false => vm().interpreter.resume(thread, &frames, how),
    });
    return_from(thread, frame_pointer, outcome)
}

/// A frame's state in a form that outlasts the frame, its code and safepoints.
struct Snapshot {
    /// Outermost first.
    frames: Vec<FrameState>,
    objects: Vec<VirtualObject>,
    values: FxHashMap<ir::Value, Value>,
    how: Resumption,
    /// The call's result, or the exception.
    outcome: Value,
}

impl Snapshot {
    fn of(thread: &Thread, frame: CompiledFrame, how: Resumption) -> Snapshot {
        let mut frames: Vec<FrameState> = frame.frame_states().cloned().collect();
        frames.reverse();
        let objects = frame.state().objects.clone();
        let mut values: FxHashMap<_, _> = objects.iter().map(|object| (object.identity, Value::NULL)).collect();
        let in_frames = frames.iter().flat_map(|frame| frame.slots.iter().flatten());
        for &value in in_frames.chain(objects.iter().flat_map(|object| &object.fields).map(|(_, value)| value)) {
            values.entry(value).or_insert_with(|| read(thread, frame, value));
        }
        let classes = frames.iter().map(|frame| frame.method.class()).chain(objects.iter().map(|object| object.class));
        classes.for_each(|class| _ = thread.handle(class.mirror().raw()));
        let outcome = match how {
            Resumption::Execute => Value::Void,
            Resumption::Throw => thread.take_exception().into(),
            Resumption::Return(bits) => {
                let FrameState { method, bci, .. } = frames[frames.len() - 1];
                let instruction = method.code().expect("a compiled method has code").decode(bci).0;
                // SAFETY: the call has returned what the instruction pushes.
                unsafe { Value::from_bits(thread, instruction.stack_effect(method.class().pool()).1, bits) }
            }
        };
        Snapshot { frames, objects, values, how, outcome }
    }

    fn rebuild(mut self, thread: &Thread) -> JResult<(Vec<ResumedFrame>, Resumption)> {
        for object in &self.objects {
            let made = match object.class.is_array() {
                _ if object.is_box => {
                    let ((_, stored), value) = object.fields[0];
                    let descriptor = format!("({})L{};", stored.letter() as char, object.class.name);
                    thread
                        .call(thread.method(object.class, "valueOf", &descriptor)?, &[self.values[&value]])
                        .map(|boxed| boxed.object().into())
                }
                true => thread.allocate_array(object.class, object.length as i32),
                false => thread.allocate(object.class),
            };
            self.values.insert(object.identity, thread.handle(made?).into());
        }
        for object in &self.objects {
            let made = self.values[&object.identity].object().expect("it was just made");
            object
                .fields
                .iter()
                .for_each(|&((offset, stored), value)| made.set_value(offset, stored, self.values[&value]));
            (0..object.locks).for_each(|_| _ = thread.try_monitor_enter(made.raw()));
        }
        // Their constructors' fences have passed.
        fence(Release);
        let bits = |slot: &Option<ir::Value>| slot.map_or(0, |value| self.values[&value].to_bits());
        let resumed = |frame: &FrameState| ResumedFrame {
            method: frame.method,
            bci: frame.bci,
            slots: frame.slots.iter().map(bits).collect(),
        };
        let how = match self.how {
            Resumption::Return(_) => Resumption::Return(self.outcome.to_bits()),
            Resumption::Throw => {
                thread.throw_raw(self.outcome.object().into());
                Resumption::Throw
            }
            Resumption::Execute => Resumption::Execute,
        };
        Ok((self.frames.iter().map(resumed).collect(), how))
    }
}

fn read(thread: &Thread, frame: CompiledFrame, value: ir::Value) -> Value {
    let (kind, location) = frame.code.values[&value];
    let stored = frame.site.stored.iter().find(|&&(stored, _)| stored == value).map(|&(_, slot)| Location::Slot(slot));
    let bits = match stored.or(location).expect("a state's value is somewhere") {
        Location::Constant(bits) => bits,
        Location::Root(root) => root.get().address() as u64,
        Location::Slot(slot) => frame.read(slot),
    };
    // SAFETY: the location holds a value of this kind, and the collector has kept it up to date.
    unsafe { Value::from_bits(thread, Some(kind), bits) }
}
