//! The HTML report: one file, with no script and nothing to fetch.

use super::{Comparison, charts, verdict};
use crate::profile::recording::Recording;
use crate::profile::report;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::style::RGBColor;

pub fn render(comparison: &Comparison) -> String {
    let Comparison { arguments, jdk, results, notes } = comparison;
    let (command, rounds) = (arguments.join(" "), results.iter().map(|result| result.runs.len()).max().unwrap_or(0));
    let profiled: Vec<_> =
        results.iter().filter_map(|result| Some((result.mode, result.profiled_run.as_ref()?))).collect();
    let shown = profiled.iter().position(|(mode, _)| mode.flag.is_none()).unwrap_or(0);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Merapi: " (command) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "Execution modes compared" }
                p { code { (command) } }
                p.aside { "Runs of each mode: " (rounds) ", by turns and in fresh processes. JDK: " (jdk) }
                figure { (PreEscaped(charts::modes(results))) figcaption { "A bar is the median, and a dot is one run." } }
                (verdict::table(results).html())
                ul { @for note in notes { li { (note) } } }
                @if !profiled.is_empty() {
                    h2 { "Where the time went" }
                    p.aside { "From one more run of each mode, under the profiler." }
                }
                @for (index, (mode, recording)) in profiled.iter().enumerate() {
                    details open[index == shown] {
                        summary { (mode.name) @if let Some(flag) = mode.flag { " " code { (flag) } } }
                        (profile(recording))
                    }
                }
            }
        }
    };
    page.into_string()
}

fn profile(recording: &Recording) -> Markup {
    let activities = recording.profile.iter().flat_map(|profile| profile.activities.keys());
    html! {
        ul { @for line in report::summary(recording) { li { (line) } } }
        figure {
            (PreEscaped(charts::timeline(recording)))
            figcaption {
                @for &activity in activities {
                    @let RGBColor(red, green, blue) = charts::color(activity);
                    span.key style=(format!("border-color: rgb({red} {green} {blue})")) { (activity.label()) } " "
                }
            }
        }
        @for (title, table) in report::tables(recording) { h3 { (title) } (table.html()) }
    }
}
