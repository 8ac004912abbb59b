//! `-XX:+PrintCompilation` in HotSpot's columns, the map that names compiled code for Linux `perf`, and the
//! deoptimisations that tools hear of.

use crate::code::NamedGuards;
use crate::compile::Identity;
use crate::ir::Reason;
use crate::runtime::frames::CompiledFrame;
use crate::statistics::{self, Section};
use parking_lot::Mutex;
use std::fs::File;
use std::io::Write;
use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;
use vm_classfile::Bci;
use vm_core::events::Event;
use vm_core::profile::Surprises;
use vm_core::thread::Tier;
use vm_core::{MethodRef, Thread, log_line, vm};

/// Prints a compilation's line, with `note` after it.
pub fn compilation(identity: &Identity, note: &str) {
    let options = &vm().options;
    if !options.print_compilation {
        return;
    }
    let Identity { id, method, osr_bci, tier } = *identity;
    let code = method.code().expect("a compiled method has code");
    let flag = |is_set: bool, letter: char| if is_set { letter } else { ' ' };
    let flags = [
        flag(osr_bci.is_some(), '%'),
        flag(method.flags().is_synchronized(), 's'),
        flag(code.handlers().next().is_some(), '!'),
        flag(crate::policy::waits_for_compiler(), 'b'),
        ' ',
    ];
    let level = if tier == Tier::Optimizing { 4 } else { options.top_level.min(3) };
    let entry = osr_bci.map_or_else(String::new, |bci| format!(" @ {}", bci.0));
    let (millis, flags, gap) =
        (vm().started.elapsed().as_millis(), String::from_iter(flags), if note.is_empty() { "" } else { "   " });
    log_line(format_args!(
        "{millis:7} {id:4} {flags} {level}       {method}{entry} ({} bytes){gap}{note}",
        code.bytes.len()
    ));
}

pub fn name_for_perf(identity: &Identity, addresses: Range<usize>) {
    static MAP: LazyLock<Option<Mutex<File>>> = LazyLock::new(|| {
        let path = format!("/tmp/perf-{}.map", std::process::id());
        // Anyone can put a link there, so never write through what exists.
        let _ = std::fs::remove_file(&path);
        File::create_new(path).ok().map(Mutex::new)
    });
    if vm().options.perf_map
        && let Some(map) = &*MAP
    {
        let name =
            format!("{}{} #{}", identity.method, if identity.osr_bci.is_some() { " (OSR)" } else { "" }, identity.id);
        let _ = map
            .lock()
            .write_all(format!("{:x} {:x} {}\n", addresses.start, addresses.len(), name.escape_debug()).as_bytes());
    }
}

/// A guard has no reason if `-XX:+DeoptimizeALot` made it fail.
pub fn failed_guard(thread: &Thread, frame: CompiledFrame, reason: Option<Reason>) {
    let Some(reason) = reason else { return deoptimized_at_site(thread, frame, "stress") };
    let NamedGuards { slot, reasons } = &frame.code.named_guards;
    let slot = slot.filter(|_| reason.surprise == Surprises::UNATTRIBUTED);
    let Reason { method, bci, surprise } = slot.map_or(reason, |slot| reasons[frame.read(slot) as usize]);
    let compiled = frame.code.identity.method;
    deoptimized(thread, compiled, (method, bci), surprise.explanation());
}

/// The frame deoptimises as its callee returns.
pub fn lost_frame(thread: &Thread, frame: CompiledFrame) {
    let has_thrown = thread.check_pending().is_err();
    deoptimized_at_site(thread, frame, if has_thrown { "first exception here" } else { "code was retired" });
}

fn deoptimized_at_site(thread: &Thread, frame: CompiledFrame, reason: &'static str) {
    let (compiled, place) = (frame.code.identity.method, &frame.code.frames[frame.state().frame]);
    deoptimized(thread, compiled, (place.method, place.bci), reason);
}

fn deoptimized(thread: &Thread, compiled: MethodRef, (method, bci): (MethodRef, Bci), reason: &'static str) {
    statistics::count(Section::Deoptimisations, reason, Duration::ZERO);
    thread.report(Event::Deoptimized { compiled, method, bci, reason });
}
