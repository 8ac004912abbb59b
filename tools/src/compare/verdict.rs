//! What the runs add up to: the table, and the notes on what not to trust in it.

use super::statistics::{FEWEST_RUNS, differ, median};
use super::{ModeResult, Run};
use crate::table::Align::{Left, Right};
use crate::table::Table;
use serde::Serialize;

/// Medians, but for the extremes.
#[derive(Clone, Copy, Serialize)]
pub struct Summary {
    pub median_ms: f64,
    pub min_ms: f64,
    pub max_ms: f64,
    /// Over the first mode that did not fail.
    pub speed_up: f64,
    peak_memory_mib: f64,
    compile_ms: Option<f64>,
    collect_ms: Option<f64>,
}

fn times(result: &ModeResult) -> Vec<f64> {
    result.runs.iter().map(|run| run.wall_ms).collect()
}

fn succeeded(results: &[ModeResult]) -> Vec<&ModeResult> {
    results.iter().filter(|result| result.failure.is_none()).collect()
}

pub fn summarize(results: &mut [ModeResult]) {
    let baseline = succeeded(results).first().and_then(|first| median(times(first)));
    for result in results.iter_mut().filter(|result| result.failure.is_none()) {
        result.summary = baseline.and_then(|baseline| summary(result, baseline));
    }
}

fn summary(result: &ModeResult, baseline_ms: f64) -> Option<Summary> {
    let median_of = |figure: fn(&Run) -> Option<f64>| median(result.runs.iter().filter_map(figure));
    let median_ms = median(times(result))?;
    Some(Summary {
        median_ms,
        min_ms: times(result).into_iter().reduce(f64::min)?,
        max_ms: times(result).into_iter().reduce(f64::max)?,
        speed_up: baseline_ms / median_ms,
        peak_memory_mib: median_of(|run| Some(run.peak_memory_mib))?,
        compile_ms: median_of(|run| Some(run.totals?.compile_ms)),
        collect_ms: median_of(|run| Some(run.totals?.collect_ms)),
    })
}

pub fn table(results: &[ModeResult]) -> Table {
    let milliseconds = |time: Option<f64>| time.map_or("-".into(), |time| format!("{time:.0} ms"));
    let row = |result: &ModeResult| match result.summary {
        Some(summary) => vec![
            result.mode.name.into(),
            milliseconds(Some(summary.median_ms)),
            format!("{:.0} - {:.0} ms", summary.min_ms, summary.max_ms),
            format!("{:.2}x", summary.speed_up),
            format!("{:.0} MiB", summary.peak_memory_mib),
            milliseconds(summary.compile_ms),
            milliseconds(summary.collect_ms),
        ],
        None => [result.mode.name, "failed", "-", "-", "-", "-", "-"].map(String::from).into(),
    };
    let figures =
        ["Median", "Range", "Speed-up", "Peak memory", "Compiling", "Collecting"].map(|heading| (heading, Right));
    Table { columns: [("Mode", Left)].into_iter().chain(figures).collect(), rows: results.iter().map(row).collect() }
}

fn is_repeatable(result: &ModeResult) -> bool {
    result.runs.iter().all(|run| run.output == result.runs[0].output)
}

/// The modes, grouped by their output; `None` if that varies within any one mode.
fn output_groups<'a>(results: &[&'a ModeResult]) -> Option<Vec<Vec<&'a str>>> {
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for result in results {
        let output = &result.runs.first().filter(|_| is_repeatable(result))?.output;
        match groups.iter_mut().find(|(known, _)| known == output) {
            Some((_, names)) => names.push(result.mode.name),
            None => groups.push((output, vec![result.mode.name])),
        }
    }
    Some(groups.into_iter().map(|(_, names)| names).collect())
}

pub fn is_sound(results: &[ModeResult]) -> bool {
    let ran = succeeded(results);
    ran.len() == results.len() && output_groups(&ran).is_none_or(|groups| groups.len() == 1)
}

pub fn notes(results: &[ModeResult]) -> Vec<String> {
    let failures =
        results.iter().filter_map(|result| Some(format!("{} failed: {}", result.mode.name, result.failure.as_ref()?)));
    let (mut notes, ran) = (Vec::from_iter(failures), succeeded(results));
    if ran.len() < 2 {
        return notes;
    }
    notes.push(match output_groups(&ran) {
        None => "The output changes from run to run, so it was not compared between modes.".into(),
        Some(groups) if groups.len() == 1 => "Every run gave the same output.".into(),
        Some(groups) => format!(
            "The outputs differ: {}.",
            Vec::from_iter(groups.iter().map(|names| names.join(", "))).join(" against ")
        ),
    });
    if ran[0].runs.len() < FEWEST_RUNS {
        notes.push(format!("It takes {FEWEST_RUNS} runs to tell a difference from noise."));
        return notes;
    }
    for (index, first) in ran.iter().enumerate() {
        for second in ran[index + 1..].iter().filter(|second| !differ(&times(first), &times(second))) {
            notes.push(format!(
                "The difference between {} and {} is within the noise.",
                first.mode.name, second.mode.name
            ));
        }
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::MODES;

    fn result(mode: usize, times: [f64; 4], outputs: [&str; 4]) -> ModeResult {
        let run = |(wall_ms, output): (f64, &str)| Run {
            wall_ms,
            peak_memory_mib: 20.0,
            output: output.into(),
            totals: None,
        };
        let runs = times.into_iter().zip(outputs).map(run).collect();
        ModeResult { mode: MODES[mode].1, failure: None, summary: None, runs, profiled_run: None }
    }

    #[test]
    fn only_overlapping_times_are_called_noise() {
        let mut results = [
            result(0, [100.0, 101.0, 99.0, 100.0], ["a"; 4]),
            result(1, [20.0, 24.0, 26.0, 30.0], ["a"; 4]),
            result(2, [21.0, 22.0, 25.0, 27.0], ["a"; 4]),
        ];
        summarize(&mut results);
        assert_eq!(table(&results).rows[1][..4], ["template", "25 ms", "20 - 30 ms", "4.00x"]);
        assert_eq!(notes(&results)[1..], ["The difference between template and default is within the noise."]);
        assert!(is_sound(&results));
    }

    #[test]
    fn a_failed_mode_is_no_baseline() {
        let failed = ModeResult { failure: Some("why".into()), ..result(0, [1.0; 4], ["a"; 4]) };
        let mut results = [failed, result(1, [8.0; 4], ["a"; 4])];
        summarize(&mut results);
        assert_eq!([&table(&results).rows[0][1], &table(&results).rows[1][3]], ["failed", "1.00x"]);
        assert_eq!(notes(&results), ["int failed: why"]);
        assert!(!is_sound(&results));
    }

    #[test]
    fn outputs_differ_only_if_each_mode_repeats_its_own() {
        let with = |outputs| [result(0, [1.0; 4], ["a"; 4]), result(2, [2.0; 4], outputs)];
        assert_eq!(notes(&with(["b"; 4]))[0], "The outputs differ: int against default.");
        assert!(!is_sound(&with(["b"; 4])));
        assert!(notes(&with(["a", "b", "c", "d"]))[0].contains("changes from run to run"));
        assert!(is_sound(&with(["a", "b", "c", "d"])));
    }
}
