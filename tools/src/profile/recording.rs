//! What a run leaves behind. These types are also the JSON of `--record`.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use vm_core::thread::Tier;

#[derive(Default, Serialize, Deserialize)]
pub struct Recording {
    pub totals: Totals,
    pub timeline: Vec<Span>,
    /// The most frequent first.
    pub deoptimizations: Vec<Deoptimization>,
    pub profile: Option<Profile>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Totals {
    pub run_ms: f64,
    pub compilations: u64,
    pub compile_ms: f64,
    pub collections: u64,
    pub collect_ms: f64,
    /// HotSpot does not count them.
    pub deoptimizations: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpanKind {
    TemplateCompilation,
    OptimizingCompilation,
    Deoptimization,
    YoungCollection,
    FullCollection,
}

#[derive(Serialize, Deserialize)]
pub struct Span {
    pub kind: SpanKind,
    pub start_ms: f64,
    pub duration_ms: f64,
    pub method: Option<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Deoptimization {
    pub method: String,
    pub source: String,
    pub reason: String,
    /// The method whose code was left: `method`, or one that inlined it.
    pub compiled: String,
    pub count: u64,
}

/// What a thread was doing at a tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Interpreted,
    Template,
    Optimized,
    Native,
    Collector,
    Compiler,
    Vm,
}

pub type SamplesByActivity = BTreeMap<Activity, u64>;

#[derive(Serialize, Deserialize)]
pub struct Profile {
    pub samples: u64,
    pub cpu_ms: f64,
    pub activities: SamplesByActivity,
    /// The run in equal slices of time.
    pub slices: Vec<SamplesByActivity>,
    /// The most samples of their own first.
    pub methods: Vec<HotMethod>,
}

#[derive(Serialize, Deserialize)]
pub struct HotMethod {
    pub name: String,
    /// Samples in the method itself, or in collections that it set off.
    pub own: SamplesByActivity,
    /// Samples with the method anywhere on the stack.
    pub total: u64,
    /// The line with the most samples of its own.
    pub hottest_line: Option<String>,
}

impl Totals {
    pub fn add(&mut self, span: &Span) {
        match span.kind {
            SpanKind::TemplateCompilation | SpanKind::OptimizingCompilation => {
                self.compilations += 1;
                self.compile_ms += span.duration_ms;
            }
            SpanKind::YoungCollection | SpanKind::FullCollection => {
                self.collections += 1;
                self.collect_ms += span.duration_ms;
            }
            SpanKind::Deoptimization => {}
        }
    }
}

impl Activity {
    pub fn label(self) -> &'static str {
        match self {
            Activity::Interpreted => "interpreted",
            Activity::Template => "template",
            Activity::Optimized => "optimised",
            Activity::Native => "native",
            Activity::Collector => "collector",
            Activity::Compiler => "compiler",
            Activity::Vm => "other VM work",
        }
    }
}

impl From<Tier> for Activity {
    fn from(tier: Tier) -> Activity {
        match tier {
            Tier::Interpreter => Activity::Interpreted,
            Tier::Template => Activity::Template,
            Tier::Optimizing => Activity::Optimized,
            Tier::Native => Activity::Native,
        }
    }
}

impl HotMethod {
    pub fn own_samples(&self) -> u64 {
        self.own.values().sum()
    }
}
