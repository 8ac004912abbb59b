//! The ways in which Merapi runs each program.

use crate::selection::time_factor;
use anyhow::Result;
use merapi_driver::{Jdk, Merapi};
use std::process::Command;
use std::time::Duration;

/// A set of VM flags, with the time that a program may take under them.
#[derive(Debug)]
pub struct Mode {
    pub name: &'static str,
    pub flags: &'static str,
    pub limit_seconds: u64,
    /// Whether only generated programs run in this mode.
    pub generated_only: bool,
}

impl Mode {
    pub fn command(&self, merapi: &Merapi, jdk: &Jdk) -> Command {
        let mut command = merapi.on(jdk);
        command.args(self.flags.split_whitespace());
        command
    }

    pub fn time_limit(&self) -> Result<Duration> {
        Ok(Duration::from_secs(self.limit_seconds) * time_factor()?)
    }
}

pub const MODES: &[Mode] = &[
    Mode { name: "int", flags: "-Xint", limit_seconds: 60, generated_only: false },
    Mode { name: "default", flags: "", limit_seconds: 60, generated_only: false },
    Mode { name: "comp", flags: "-Xcomp", limit_seconds: 120, generated_only: false },
    Mode {
        name: "stress",
        flags: "-XX:GCEveryNthSafepoint=10007 -XX:+VerifyHeap -XX:+DeoptimizeALot -Xbatch -XX:CompileThreshold=100",
        limit_seconds: 120,
        generated_only: false,
    },
    // Waiting for the compiler makes sure that a tier's code is what meets the cold inputs.
    Mode { name: "template", flags: "-Xbatch -XX:TieredStopAtLevel=1", limit_seconds: 60, generated_only: true },
    Mode { name: "batch", flags: "-Xbatch -XX:+VerifyIR", limit_seconds: 60, generated_only: false },
];
