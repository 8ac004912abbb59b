//! Counts sampled stacks. A method is named when it is first seen, as its class may be gone by the end of the run.

use super::recording::{Activity, HotMethod, Profile, SamplesByActivity};
use super::source_place;
use inferno::flamegraph::{self, Palette, color::MultiPalette};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::io;
use std::time::Duration;
use vm_core::class::MethodHints;
use vm_core::thread::{Frame, Tier};
use vm_core::{MethodRef, vm};

const MAX_SLICES: usize = 40;
const SAMPLES_PER_SLICE: u64 = 4;

/// The run is kept in at most this many slices, which double in length as it goes on.
const FINE_SLICES: usize = 4096;

#[derive(Default)]
pub struct Stacks {
    methods: Vec<SeenMethod>,
    /// Indices into `methods`, by address. Unloading frees addresses for other methods.
    indices: FxHashMap<usize, usize>,
    unloaded_classes: u64,
    counts: FxHashMap<Stack, u64>,
    /// Each lasts 2 to the power of `slice_shift` milliseconds.
    slices: Vec<SamplesByActivity>,
    slice_shift: u32,
}

struct SeenMethod {
    name: String,
    lines: FxHashMap<String, u64>,
}

#[derive(PartialEq, Eq, Hash)]
struct Stack {
    /// Innermost first.
    frames: Box<[(u32, Tier)]>,
    activity: Activity,
}

fn merge(into: &mut SamplesByActivity, from: &SamplesByActivity) {
    from.iter().for_each(|(&activity, samples)| *into.entry(activity).or_default() += samples);
}

impl Stacks {
    /// Without an `activity`, the innermost frame was running.
    pub fn add(&mut self, time: Duration, frames: &[Frame], activity: Option<Activity>, ticks: u32) {
        let ticks = u64::from(ticks);
        let activity = activity.or(frames.first().map(|frame| frame.tier.into())).unwrap_or(Activity::Vm);
        // As in a stack trace, the glue of lambdas and method handles is part of its caller.
        let frames: Vec<_> =
            frames.iter().filter(|frame| !frame.method.hints().contains(MethodHints::HIDDEN)).collect();
        let stack = Stack {
            frames: frames.iter().map(|frame| (self.index_of(frame.method) as u32, frame.tier)).collect(),
            activity,
        };
        if let Some(frame) = frames.first().filter(|frame| frame.tier != Tier::Native) {
            *self.methods[stack.frames[0].0 as usize]
                .lines
                .entry(source_place(frame.method, frame.bci))
                .or_default() += ticks;
        }
        *self.counts.entry(stack).or_default() += ticks;
        *self.slice_at(time).entry(activity).or_default() += ticks;
    }

    fn index_of(&mut self, method: MethodRef) -> usize {
        let unloaded_classes = vm().classes.unloaded_count();
        if std::mem::replace(&mut self.unloaded_classes, unloaded_classes) != unloaded_classes {
            self.indices.clear();
        }
        *self.indices.entry(method.address()).or_insert_with(|| {
            self.methods.push(SeenMethod { name: method.to_string(), lines: FxHashMap::default() });
            self.methods.len() - 1
        })
    }

    fn slice_at(&mut self, time: Duration) -> &mut SamplesByActivity {
        while time.as_millis() as usize >> self.slice_shift >= FINE_SLICES {
            self.slices = self.regrouped(self.slices.len().div_ceil(2), |index| index / 2);
            self.slice_shift += 1;
        }
        let index = time.as_millis() as usize >> self.slice_shift;
        self.slices.resize_with(self.slices.len().max(index + 1), Default::default);
        &mut self.slices[index]
    }

    fn regrouped(&self, count: usize, place: impl Fn(usize) -> usize) -> Vec<SamplesByActivity> {
        let mut slices = vec![SamplesByActivity::new(); count];
        self.slices.iter().enumerate().for_each(|(index, slice)| merge(&mut slices[place(index)], slice));
        slices
    }

    pub fn summary(&self, cpu_ms: f64, run: Duration) -> Profile {
        // One name can stand for overloads, and for a method that was seen again after an unloading.
        let mut by_name: FxHashMap<&str, HotMethod> = FxHashMap::default();
        let mut lines: FxHashMap<&str, FxHashMap<&str, u64>> = FxHashMap::default();
        for SeenMethod { name, lines: own_lines } in &self.methods {
            own_lines
                .iter()
                .for_each(|(line, samples)| *lines.entry(name).or_default().entry(line).or_default() += samples);
        }
        let mut activities = SamplesByActivity::new();
        for (stack, &samples) in &self.counts {
            *activities.entry(stack.activity).or_default() += samples;
            let mut counted = FxHashSet::default();
            let names = stack.frames.iter().map(|&(index, _)| self.methods[index as usize].name.as_str());
            for (depth, name) in names.enumerate().filter(|&(_, name)| counted.insert(name)) {
                let method = by_name.entry(name).or_insert_with(|| {
                    let hottest =
                        lines.get(name).and_then(|lines| lines.iter().max_by_key(|&(line, samples)| (samples, line)));
                    let hottest_line = hottest.map(|(line, _)| line.to_string());
                    HotMethod { name: name.into(), own: SamplesByActivity::new(), total: 0, hottest_line }
                });
                method.total += samples;
                if depth == 0 {
                    *method.own.entry(stack.activity).or_default() += samples;
                }
            }
        }
        let mut methods: Vec<_> = by_name.into_values().collect();
        methods.sort_by_cached_key(|method| (Reverse((method.own_samples(), method.total)), method.name.clone()));
        let samples: u64 = activities.values().sum();
        let count = ((samples / SAMPLES_PER_SLICE) as usize).clamp(1, MAX_SLICES);
        let slices =
            self.regrouped(count, |index| (index << self.slice_shift) * count / (run.as_millis() as usize + 1));
        Profile { samples, cpu_ms, activities, slices, methods }
    }

    pub fn write_flame_graph(&self, file: impl io::Write) -> io::Result<()> {
        let lines: Vec<_> =
            self.counts.iter().map(|(stack, samples)| format!("{} {samples}", self.folded(stack))).collect();
        let mut options = flamegraph::Options::default();
        options.title = "CPU time".into();
        options.subtitle =
            Some("green: optimised, blue: template, orange: interpreted, yellow: native, red: the VM".into());
        options.colors = Palette::Multi(MultiPalette::Java);
        options.hash = true;
        // Deep stacks would push the roots off the first screen.
        options.direction = flamegraph::Direction::Inverted;
        flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), file)
    }

    /// The frames from the outermost. The Java palette colours each by its suffix, or else yellow if it has `::`.
    fn folded(&self, stack: &Stack) -> String {
        let frames = stack.frames.iter().rev().map(|&(index, tier)| {
            let suffix = match tier {
                Tier::Interpreter => "_[k]",
                Tier::Template => "_[i]",
                Tier::Optimizing => "_[j]",
                Tier::Native => "",
            };
            self.methods[index as usize].name.replace(char::is_control, "?") + suffix
        });
        let vm_work = (stack.activity >= Activity::Collector).then(|| format!("[{}]", stack.activity.label()));
        frames.chain(vm_work).collect::<Vec<_>>().join(";")
    }
}
