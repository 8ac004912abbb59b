//! What is timed: the programs and flags of each table.

use clap::ValueEnum;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Mode {
    /// Short programs: with no flags, with -Xshare:off on both, and with -Xcomp on both
    Startup,
    /// No flags, and one iteration: the whole run of a program that needs about 20 ms once warm
    Once,
    /// -Xint on both
    Int,
    /// -XX:TieredStopAtLevel=1 on both
    Template,
    /// No flags
    Default,
    /// -Xcomp on both
    Comp,
}

/// One row of a table.
pub struct Job {
    pub label: String,
    pub class: String,
    pub flag: Option<&'static str>,
    pub length: Length,
}

/// How long a program runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    /// It takes no arguments.
    Fixed,
    OneIteration,
    /// It iterates until the time budget is spent, and prints the time of each iteration.
    Budget,
}

impl Mode {
    fn flag(self) -> Option<&'static str> {
        match self {
            Mode::Startup | Mode::Once | Mode::Default => None,
            Mode::Int => Some("-Xint"),
            Mode::Template => Some("-XX:TieredStopAtLevel=1"),
            Mode::Comp => Some("-Xcomp"),
        }
    }

    pub fn title(self) -> String {
        self.flag().map_or(format!("{self:?}"), |flag| format!("{self:?} (`{flag}`)"))
    }

    pub fn jobs(self, programs: &[PathBuf]) -> Vec<Job> {
        if let Mode::Startup = self {
            let jobs = |flag| ["Hello", "ShortScript"].map(|class| startup_job(class, flag));
            return [None, Some("-Xshare:off"), Some("-Xcomp")].into_iter().flat_map(jobs).collect();
        }
        let classes = programs.iter().filter_map(|path| path.file_stem()).map(|stem| stem.display().to_string());
        let length = if let Mode::Once = self { Length::OneIteration } else { Length::Budget };
        classes.map(|class| Job { label: class.clone(), class, flag: self.flag(), length }).collect()
    }
}

fn startup_job(class: &str, flag: Option<&'static str>) -> Job {
    let label = flag.map_or(class.into(), |flag| format!("{class}, `{flag}`"));
    Job { label, class: class.into(), flag, length: Length::Fixed }
}
