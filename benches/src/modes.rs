//! What is timed: the programs and flags of each table.

use clap::ValueEnum;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Mode {
    /// Short programs, against HotSpot with and without its class archive
    Startup,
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
    pub merapi_flag: Option<&'static str>,
    pub hotspot_flag: Option<&'static str>,
    /// Whether the program takes an iteration count and prints the time of each.
    pub iterates: bool,
}

impl Mode {
    fn flag(self) -> Option<&'static str> {
        match self {
            Mode::Startup | Mode::Default => None,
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
            let both = |class| [None, Some("-Xshare:off")].map(|hotspot_flag| startup_job(class, hotspot_flag));
            return ["Hello", "ShortScript"].into_iter().flat_map(both).collect();
        }
        let classes = programs.iter().filter_map(|path| path.file_stem()).map(|stem| stem.display().to_string());
        let flag = self.flag();
        classes
            .map(|class| Job { label: class.clone(), class, merapi_flag: flag, hotspot_flag: flag, iterates: true })
            .collect()
    }
}

fn startup_job(class: &str, hotspot_flag: Option<&'static str>) -> Job {
    let label = hotspot_flag.map_or(class.into(), |flag| format!("{class}, HotSpot `{flag}`"));
    Job { label, class: class.into(), merapi_flag: None, hotspot_flag, iterates: false }
}
