//! Attaches the profiler and the tracer to this process's VM, and has them report when it exits.

use crate::profile::{self, Destinations};
use crate::{Output, tell, trace};
use std::path::PathBuf;
use std::sync::OnceLock;
use vm_core::events::{self, Event};
use vm_core::options::{CompileAction, CompileCommand, MethodName};
use vm_core::{Options, Thread};

/// What is to be watched.
#[derive(Default)]
pub struct Watch {
    pub profile: bool,
    pub flame_graph: Option<PathBuf>,
    /// Gets the recording as JSON, in place of the profile's tables.
    pub record: Option<PathBuf>,
    pub trace: Option<MethodName>,
}

static DESTINATIONS: OnceLock<Destinations> = OnceLock::new();

impl Watch {
    /// Comes before the VM is created from `options`.
    pub fn start(&self, options: &mut Options) -> Result<(), String> {
        options.is_sampled = self.profile || self.flame_graph.is_some();
        let records = options.is_sampled || self.record.is_some();
        if !records && self.trace.is_none() {
            return Ok(());
        }
        if let Some(MethodName { class, method }) = self.trace.clone() {
            let action = CompileAction::Exclude;
            options.compile_commands.push(CompileCommand { action, class_pattern: class, method_pattern: method });
            options.traced = self.trace.clone();
        }
        if records {
            let (json, flame_graph) =
                (Output::create(self.record.as_deref())?, Output::create(self.flame_graph.as_deref())?);
            DESTINATIONS.get_or_init(|| Destinations { json, flame_graph });
            profile::start(options.is_sampled).map_err(|error| format!("cannot start the profiler: {error}"))?;
        }
        events::observe(observe);
        // SAFETY: the function takes no arguments and lives as long as the process.
        unsafe { libc::atexit(finish) };
        Ok(())
    }
}

fn observe(thread: &Thread, event: Event) {
    match event {
        Event::Entered { method, frame } => trace::enter(method, frame),
        Event::Stepped { method, bci, frame } => trace::step(thread, method, bci, frame),
        _ => profile::note(thread, event),
    }
}

extern "C" fn finish() {
    trace::finish();
    if let Some(Err(error)) = DESTINATIONS.get().map(profile::finish) {
        tell(&format!("Error: {error}\n"));
    }
}
