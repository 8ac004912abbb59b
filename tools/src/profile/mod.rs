//! `--profile`, `--flame-graph` and `--record`: what the VM did during a run, and where the CPU time went.
//!
//! The [`clock`] ticks, [`stacks`] counts the stacks that it finds, and this module adds the VM's events. At exit they
//! become a [`Recording`], which [`report`] turns into tables.

mod clock;
pub mod recording;
pub mod report;
mod stacks;

use crate::{Output, line_at, source_file, tell};
use parking_lot::Mutex;
use recording::{Activity, Deoptimization, Recording, Span, SpanKind};
use rustc_hash::FxHashMap;
use stacks::Stacks;
use std::cmp::Reverse;
use std::time::{Duration, Instant};
use vm_classfile::Bci;
use vm_core::events::Event;
use vm_core::thread::{Frame, Tier};
use vm_core::{MethodRef, Thread};

/// A deeper stack loses its outermost frames.
const MAX_FRAMES: usize = 512;

/// Later events count in the totals, but are left off the timeline.
const MAX_SPANS: usize = 50_000;

pub struct Destinations {
    pub json: Option<Output>,
    pub flame_graph: Option<Output>,
}

struct Recorder {
    started: Instant,
    recording: Recording,
    deoptimizations: FxHashMap<Deoptimization, u64>,
    stacks: Option<Stacks>,
}

static RECORDER: Mutex<Option<Recorder>> = Mutex::new(None);

pub fn start(samples: bool) -> std::io::Result<()> {
    let (recording, deoptimizations, stacks) =
        (Recording::default(), FxHashMap::default(), samples.then(Stacks::default));
    *RECORDER.lock() = Some(Recorder { started: Instant::now(), recording, deoptimizations, stacks });
    if samples { clock::start() } else { Ok(()) }
}

pub fn note(thread: &Thread, event: Event) {
    let mut recorder = RECORDER.lock();
    let Some(recorder) = &mut *recorder else { return };
    match event {
        Event::Compiled { start, method, tier, is_osr, succeeded } => {
            let kind =
                if tier == Tier::Optimizing { SpanKind::OptimizingCompilation } else { SpanKind::TemplateCompilation };
            let marks = [if is_osr { " (OSR)" } else { "" }, if succeeded { "" } else { " (failed)" }];
            recorder.add_span(kind, start, Some(format!("{method}{}", marks.concat())));
            recorder.sample(&[], Some(Activity::Compiler), thread.take_ticks());
        }
        Event::Collected { start, is_full } => {
            recorder.add_span(if is_full { SpanKind::FullCollection } else { SpanKind::YoungCollection }, start, None);
            if let ticks @ 1.. = thread.take_ticks() + clock::take_collector_ticks() {
                recorder.sample(&thread.frames(MAX_FRAMES), Some(Activity::Collector), ticks);
            }
        }
        Event::Deoptimized { compiled, method, bci, reason } => {
            recorder.add_span(SpanKind::Deoptimization, Instant::now(), Some(compiled.to_string()));
            let (reason, source) = (reason.into(), source_place(method, bci));
            let site =
                Deoptimization { method: method.to_string(), source, reason, compiled: compiled.to_string(), count: 0 };
            *recorder.deoptimizations.entry(site).or_default() += 1;
        }
        Event::Ticked { ticks } => {
            let frames = thread.frames(MAX_FRAMES);
            let frames = &frames[usize::from(frames.first().is_some_and(has_just_begun))..];
            let outside_java = || if is_compiler_thread() { Activity::Compiler } else { Activity::Vm };
            recorder.sample(frames, frames.is_empty().then(outside_java), ticks);
        }
        Event::Entered { .. } | Event::Stepped { .. } => {}
    }
}

fn note_interruption(frames: &[Frame]) {
    if let Some(recorder) = &mut *RECORDER.lock() {
        recorder.sample(frames, None, 1);
    }
}

/// The ticks that a method finds on entry were spent in its caller.
fn has_just_begun(frame: &Frame) -> bool {
    let Some(code) = frame.method.code().filter(|_| frame.bci == Bci(0)) else { return false };
    let mut starts_with_loop = false;
    for (_, instruction) in code.instructions_in(Bci(0), code.end()) {
        instruction.for_each_target(|target| starts_with_loop |= target == Bci(0));
    }
    !starts_with_loop
}

fn is_compiler_thread() -> bool {
    std::thread::current().name() == Some("Compiler")
}

/// `File.java:12`, or as much as the class file tells.
fn source_place(method: MethodRef, bci: Bci) -> String {
    let file = source_file(method).zip(line_at(method, bci));
    file.map_or_else(|| format!("bytecode {bci}"), |(file, line)| format!("{file}:{line}"))
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}

impl Recorder {
    fn add_span(&mut self, kind: SpanKind, start: Instant, method: Option<String>) {
        let span = Span {
            kind,
            start_ms: milliseconds(start - self.started),
            duration_ms: milliseconds(start.elapsed()),
            method,
        };
        self.recording.totals.add(&span);
        if self.recording.timeline.len() < MAX_SPANS {
            self.recording.timeline.push(span);
        }
    }

    fn sample(&mut self, frames: &[Frame], activity: Option<Activity>, ticks: u32) {
        if let Some(stacks) = self.stacks.as_mut().filter(|_| ticks > 0) {
            stacks.add(self.started.elapsed(), frames, activity, ticks);
        }
    }
}

pub fn finish(destinations: &Destinations) -> Result<(), String> {
    let Some(mut recorder) = RECORDER.lock().take() else { return Ok(()) };
    let (unattached_ticks, cpu_time) = clock::stop();
    recorder.sample(&[], Some(Activity::Vm), unattached_ticks);
    let Recorder { started, mut recording, deoptimizations, stacks } = recorder;
    recording.totals.run_ms = milliseconds(started.elapsed());
    recording.totals.deoptimizations = Some(deoptimizations.values().sum());
    recording.deoptimizations =
        deoptimizations.into_iter().map(|(site, count)| Deoptimization { count, ..site }).collect();
    recording.deoptimizations.sort_by_cached_key(|site| (Reverse(site.count), site.clone()));
    recording.profile = stacks.as_ref().map(|stacks| stacks.summary(milliseconds(cpu_time), started.elapsed()));
    match &destinations.json {
        Some(output) => output.fill(|file| Ok(serde_json::to_writer(file, &recording)?))?,
        None => tell(&report::text(&recording)),
    }
    let wanted = destinations.flame_graph.as_ref().zip(stacks);
    wanted.map_or(Ok(()), |(output, stacks)| output.fill(|file| stacks.write_flame_graph(file)))
}
