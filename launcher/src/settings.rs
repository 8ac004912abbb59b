//! What the options add up to.

use crate::Stream;
use crate::toolbox::Toolbox;
use std::path::PathBuf;
use vm_core::Options;
use vm_core::memory::HEAP_LIMIT;
use vm_jdk::{Config, FlagValue};

const MIN_HEAP: usize = 2 << 20;
const DEFAULT_HEAP_PERCENTAGE: f64 = 25.0;

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Action {
    Help(Stream),
    Version(Stream),
    PrintHome,
    ListModules,
    DescribeModule(String),
    /// The JDK does the work while it boots.
    ValidateModules,
    /// `--inspect` with no program.
    Inspect,
    Class(String),
    Jar(String),
    Module(String),
    Source(String),
    Tool(String),
}

impl Action {
    /// Whether the remaining arguments are the program's.
    pub fn is_program(&self) -> bool {
        matches!(self, Action::Class(_) | Action::Jar(_) | Action::Module(_) | Action::Source(_) | Action::Tool(_))
    }
}

#[derive(Default)]
pub(crate) struct Settings {
    pub options: Options,
    pub config: Config,
    pub toolbox: Toolbox,
    pub action: Option<Action>,
    pub java_home: Option<PathBuf>,
    pub max_heap: Option<usize>,
    pub max_memory: Option<usize>,
    pub heap_percentage: Option<f64>,
    /// The first argument that is no option names a jar.
    pub expects_jar: bool,
    pub expects_source: bool,
    pub show_version: Option<Stream>,
    pub show_settings: Option<String>,
    /// `-Xshare:off`
    pub avoids_snapshot: bool,
    pub dry_run: bool,
    pub print_flags: bool,
    pub ignore_unrecognized: bool,
    pub disable_arg_files: bool,
    pub quiet_compile_commands: bool,
}

impl Settings {
    pub fn set_property(&mut self, key: &str, value: &str) {
        self.config.properties.push((key.into(), value.into()));
    }

    pub fn property(&self, key: &str) -> Option<&str> {
        self.config.properties.iter().rfind(|(other, _)| other == key).map(|(_, value)| value.as_str())
    }

    /// Adds to a list that the JDK reads as `prefix.0`, `prefix.1` and so on.
    pub fn add_numbered_property(&mut self, prefix: &str, value: &str) {
        let is_listed = |key: &str| key.rsplit_once('.').is_some_and(|(start, _)| start == prefix);
        let index = self.config.properties.iter().filter(|(key, _)| is_listed(key)).count();
        self.set_property(&format!("{prefix}.{index}"), value);
    }

    /// Works out what depends on several options or on the machine.
    pub fn complete(&mut self) -> Result<(), String> {
        let initial = self.options.initial_heap;
        let share = || {
            let memory = self.max_memory.unwrap_or_else(vm_jdk::os::memory_limit) as f64;
            let share = memory * self.heap_percentage.unwrap_or(DEFAULT_HEAP_PERCENTAGE) / 100.0;
            (share as usize).clamp(MIN_HEAP, HEAP_LIMIT).next_multiple_of(MIN_HEAP).max(initial)
        };
        self.options.max_heap = match self.max_heap.unwrap_or_else(share) {
            ..MIN_HEAP => return Err("the maximum heap size is too small; give at least -Xmx2m".into()),
            size if size > HEAP_LIMIT => return Err("the heap cannot be larger than 32g".into()),
            size if size < initial => return Err("the initial heap size (-Xms) exceeds the maximum (-Xmx)".into()),
            size => size,
        };
        Ok(())
    }

    /// The text of `-XX:+PrintFlagsFinal`, in HotSpot's columns.
    pub fn final_flags(&self) -> String {
        let line = |(name, value)| {
            let (kind, value) = match value {
                FlagValue::Switch(is_on) => ("bool", is_on.to_string()),
                FlagValue::Number(number) => ("intx", number.to_string()),
            };
            format!("{kind:>9} {name:<40} = {value:<40} {{product}}\n")
        };
        format!("[Global flags]\n{}", self.config.flag_values(&self.options).map(line).concat())
    }
}
