//! A recording as sentences and tables.

use super::recording::{Profile, Recording, SamplesByActivity, Totals};
use crate::table::Align::{Left, Right};
use crate::table::Table;
use std::cmp::Reverse;

const METHOD_ROWS: usize = 15;
const DEOPTIMIZATION_ROWS: usize = 15;

/// With fewer samples, a share can be off by ten points.
const ENOUGH_SAMPLES: u64 = 100;

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// `optimised 90%, interpreted 10%`
fn shares(samples: &SamplesByActivity) -> String {
    let (whole, mut parts) = (samples.values().sum(), Vec::from_iter(samples));
    parts.sort_by_key(|&(_, samples)| Reverse(samples));
    let parts = parts.into_iter().map(|(activity, &part)| (activity.label(), percent(part, whole)));
    parts
        .filter(|&(_, share)| share >= 0.5)
        .map(|(label, share)| format!("{label} {share:.0}%"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn summary(recording: &Recording) -> Vec<String> {
    let Totals { run_ms, compilations, compile_ms, collections, collect_ms, deoptimizations } = recording.totals;
    let deoptimizations = deoptimizations.unwrap_or_default();
    let mut lines = Vec::new();
    if let Some(Profile { samples, cpu_ms, activities, .. }) = &recording.profile {
        let caveat = if *samples < ENOUGH_SAMPLES { " That is too few to trust small shares." } else { "" };
        lines.push(format!("{samples} samples of {cpu_ms:.0} ms CPU time, in a run of {run_ms:.0} ms.{caveat}"));
        lines.push(format!("CPU time: {}.", shares(activities)));
    }
    lines.push(format!(
        "Compilations: {compilations} in {compile_ms:.0} ms. Collections: {collections} in {collect_ms:.0} ms. Deoptimisations: {deoptimizations}."
    ));
    lines
}

/// The tables that have any rows, each with its title.
pub fn tables(recording: &Recording) -> Vec<(String, Table)> {
    let sites = recording.deoptimizations.len();
    let omitted = if sites > DEOPTIMIZATION_ROWS {
        format!(", at the first {DEOPTIMIZATION_ROWS} of {sites} places")
    } else {
        String::new()
    };
    let methods = recording.profile.as_ref().map(|profile| ("Hottest methods".into(), hottest_methods(profile)));
    let all = methods.into_iter().chain([(format!("Deoptimisations{omitted}"), deoptimizations(recording))]);
    all.filter(|(_, table)| !table.rows.is_empty()).collect()
}

/// A single sample tells nothing.
fn hottest_methods(profile: &Profile) -> Table {
    let methods = profile.methods.iter().filter(|method| method.own_samples() > 1).take(METHOD_ROWS);
    let share = |samples| format!("{:.1}%", percent(samples, profile.samples));
    let rows = methods.map(|method| {
        let line = method.hottest_line.clone().unwrap_or_default();
        vec![share(method.own_samples()), share(method.total), method.name.clone(), line, shares(&method.own)]
    });
    let columns =
        vec![("Self", Right), ("Total", Right), ("Method", Left), ("Hottest line", Left), ("Self time by tier", Left)];
    Table { columns, rows: rows.collect() }
}

fn deoptimizations(recording: &Recording) -> Table {
    let rows = recording.deoptimizations.iter().take(DEOPTIMIZATION_ROWS).map(|site| {
        let inlined_in = if site.compiled == site.method { String::new() } else { site.compiled.clone() };
        vec![site.count.to_string(), site.reason.clone(), site.method.clone(), site.source.clone(), inlined_in]
    });
    let columns = vec![("Count", Right), ("Reason", Left), ("Method", Left), ("Line", Left), ("Inlined in", Left)];
    Table { columns, rows: rows.collect() }
}

pub fn text(recording: &Recording) -> String {
    let tables = tables(recording).into_iter().map(|(title, table)| format!("\n{title}\n\n{}", table.text()));
    format!("\n{}\n{}", summary(recording).join("\n"), tables.collect::<String>())
}
