//! The launcher's settings that concern the class library rather than the VM's core.

use crate::{AssertionSwitch, Jdk};
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub jdk: Jdk,
    /// The value of `java.home`.
    pub java_home: PathBuf,
    /// System properties; a later one overrides an earlier one.
    pub properties: Vec<(String, String)>,
    /// `RuntimeMXBean.getInputArguments`
    pub vm_arguments: Vec<String>,
    /// In command-line order.
    pub assertions: Vec<AssertionSwitch>,
    /// `-Xbootclasspath/a`
    pub boot_append: Vec<PathBuf>,
    /// `--patch-module`
    pub patches: Vec<(String, Vec<PathBuf>)>,
    pub processors: Option<usize>,
    /// `-Xrs`
    pub reduce_signals: bool,
    pub disable_explicit_gc: bool,
    pub plain_null_pointer_messages: bool,
}

static CONFIG: OnceLock<Config> = OnceLock::new();

pub fn config() -> &'static Config {
    CONFIG.get().expect("the VM is configured before it starts")
}

impl Config {
    pub(crate) fn install(self) -> Result<(), String> {
        CONFIG.set(self).map_err(|_| "this process already has a VM".into())
    }
}
