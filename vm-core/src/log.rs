//! The logs that `-Xlog` selects, in HotSpot's default layout.

use crate::vm;
use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Debug)]
pub enum LogOutput {
    Stdout,
    Stderr,
    File(Arc<File>),
}

/// The management beans can switch a log while the program runs.
pub struct Log {
    tags: &'static str,
    is_on: AtomicBool,
    output: LogOutput,
}

impl Log {
    /// With no `output` it starts switched off.
    pub(crate) fn new(tags: &'static str, output: Option<LogOutput>) -> Log {
        Log { tags, is_on: output.is_some().into(), output: output.unwrap_or(LogOutput::Stdout) }
    }

    pub fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub fn switch(&self, is_on: bool) {
        self.is_on.store(is_on, Relaxed);
    }

    /// A closed pipe or a full disk is no error.
    pub fn write(&self, message: fmt::Arguments) {
        if self.is_on() {
            let line = format!("[{:.3}s][info][{}] {message}\n", vm().started.elapsed().as_secs_f64(), self.tags);
            let _ = match &self.output {
                LogOutput::Stdout => io::stdout().write_all(line.as_bytes()),
                LogOutput::Stderr => io::stderr().write_all(line.as_bytes()),
                LogOutput::File(file) => (&**file).write_all(line.as_bytes()),
            };
        }
    }
}
