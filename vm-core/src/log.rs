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

pub struct Log {
    tags: &'static str,
    /// Whether it goes to stdout. The management beans switch this while the program runs.
    is_verbose: AtomicBool,
    elsewhere: Option<LogOutput>,
}

impl Log {
    /// With no `output` it starts switched off.
    pub(crate) fn new(tags: &'static str, mut output: Option<LogOutput>) -> Log {
        let is_verbose = output.take_if(|output| matches!(output, LogOutput::Stdout)).is_some();
        Log { tags, is_verbose: is_verbose.into(), elsewhere: output }
    }

    pub fn is_on(&self) -> bool {
        self.is_verbose() || self.elsewhere.is_some()
    }

    pub fn is_verbose(&self) -> bool {
        self.is_verbose.load(Relaxed)
    }

    pub fn set_verbose(&self, is_verbose: bool) {
        self.is_verbose.store(is_verbose, Relaxed);
    }

    /// A closed pipe or a full disk is no error.
    pub fn write(&self, message: fmt::Arguments) {
        for output in self.elsewhere.iter().chain(self.is_verbose().then_some(&LogOutput::Stdout)) {
            let line = format!("[{:.3}s][info][{}] {message}\n", vm().started.elapsed().as_secs_f64(), self.tags);
            let _ = match output {
                LogOutput::Stdout => io::stdout().write_all(line.as_bytes()),
                LogOutput::Stderr => io::stderr().write_all(line.as_bytes()),
                LogOutput::File(file) => (&**file).write_all(line.as_bytes()),
            };
        }
    }
}
