//! The options of `--compare`, `--profile`, `--inspect` and `--trace`, and how those tools join a launch.

use crate::settings::{Action, Settings};
use merapi_tools::Watch;
use merapi_tools::compare::{Plan, Subject};
use merapi_tools::inspect::{Inspection, Listing};
use std::ffi::OsString;
use std::path::Path;

#[derive(Default)]
pub(crate) struct Toolbox {
    pub compares: bool,
    pub plan: Plan,
    pub watch: Watch,
    pub inspected: Option<String>,
    pub listings: Vec<Listing>,
}

impl Toolbox {
    /// Refuses options that would have no effect.
    pub fn check(&self) -> Result<(), String> {
        let Watch { profile, flame_graph, record, trace } = &self.watch;
        let has_other =
            *profile || flame_graph.is_some() || record.is_some() || trace.is_some() || self.inspected.is_some();
        if self.compares && has_other {
            Err("--compare cannot be combined with another tool; its --html report has profiles".into())
        } else if !self.compares && self.plan != Plan::default() {
            Err("--runs, --modes, --hotspot, --time-limit, --json and --html need --compare".into())
        } else if self.inspected.is_none() && !self.listings.is_empty() {
            Err("--show needs --inspect".into())
        } else {
            Ok(())
        }
    }

    pub fn inspection(&self) -> Result<Option<Inspection>, String> {
        self.inspected.as_ref().map(|target| Inspection::new(target, &self.listings)).transpose()
    }
}

/// Runs `arguments` in each mode, and gives the exit code.
pub(crate) fn compare(settings: &Settings, merapi: &Path, arguments: &[OsString]) -> Result<i32, String> {
    let usual = vm_core::Options::default();
    if !settings.action.as_ref().is_some_and(Action::is_program) {
        return Err("--compare needs a program to run".into());
    }
    if (settings.options.mode, settings.options.top_level) != (usual.mode, usual.top_level) {
        return Err("--compare sets the execution mode itself; choose with --modes".into());
    }
    let is_sound = settings.toolbox.plan.carry_out(&Subject { merapi, jdk: &settings.config.jdk.home, arguments })?;
    Ok(if is_sound { libc::EXIT_SUCCESS } else { libc::EXIT_FAILURE })
}

/// Sets the VM up for the tools that run inside it.
pub(crate) fn attach(settings: &mut Settings, inspection: Option<&Inspection>) -> Result<(), String> {
    if let Some(root) = inspection.map(|inspection| inspection.configure(&mut settings.options)).transpose()?.flatten()
    {
        let rest = settings.property("java.class.path").unwrap_or(".");
        settings.set_property("java.class.path", &format!("{root}:{rest}"));
    }
    settings.toolbox.watch.start(&mut settings.options)
}
