//! The Markdown table of one mode.

use crate::measure::{Figures, Pair};
use anyhow::Result;

/// A column's heading and its figure.
type Column = (&'static str, fn(&Figures) -> Option<f64>);

const COLUMNS: [Column; 3] = [
    ("Whole run (ms)", |figures| Some(figures.whole_millis)),
    ("Steady iteration (ms)", |figures| figures.steady_millis),
    ("Peak memory (MiB)", |figures| Some(figures.peak_mib)),
];

pub struct Row {
    pub label: String,
    pub outcome: Result<Pair>,
}

impl Row {
    /// Merapi's and HotSpot's figure in a column.
    fn figures(&self, (_, figure): Column) -> Option<(f64, f64)> {
        let pair = self.outcome.as_ref().ok()?;
        figure(&pair.merapi).zip(figure(&pair.hotspot))
    }

    fn cell(&self, column: Column) -> String {
        match self.figures(column) {
            Some((merapi, hotspot)) => format!("{:.2} ({merapi:.1} / {hotspot:.1})", merapi / hotspot),
            None if self.outcome.is_err() => "failed".into(),
            None => "-".into(),
        }
    }

    pub fn progress(&self) -> String {
        match &self.outcome {
            Ok(_) => format!("whole run {}, steady {}", self.cell(COLUMNS[0]), self.cell(COLUMNS[1])),
            Err(error) => format!("FAILED on {error:#}"),
        }
    }
}

pub fn table(rows: &[Row]) -> String {
    let mean = |column| {
        let ratios = rows.iter().filter_map(|row| row.figures(column)).map(|(merapi, hotspot)| merapi / hotspot);
        geometric_mean(&ratios.collect::<Vec<_>>()).map_or("-".into(), |mean| format!("**{mean:.2}**"))
    };
    let mean_label = match rows.iter().filter(|row| row.outcome.is_err()).count() {
        0 => "**Geometric mean**".into(),
        failed => format!("**Geometric mean** ({failed} left out)"),
    };
    let mut lines =
        vec![line("Program", COLUMNS.map(|(heading, _)| heading.into())), line(":--", COLUMNS.map(|_| ":--".into()))];
    lines.extend(rows.iter().map(|row| line(&row.label, COLUMNS.map(|column| row.cell(column)))));
    lines.push(line(&mean_label, COLUMNS.map(mean)));
    lines.join("\n")
}

fn line(label: &str, [whole, steady, memory]: [String; 3]) -> String {
    format!("| {label:34} | {whole:24} | {steady:22} | {memory:20} |")
}

fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    (!ratios.is_empty()).then(|| (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_shown_and_left_out_of_the_mean() {
        let figures = |whole_millis| Figures { whole_millis, steady_millis: None, peak_mib: 10.0 };
        let row =
            |millis| Row { label: "Ran".into(), outcome: Ok(Pair { merapi: figures(millis), hotspot: figures(10.0) }) };
        let failed = Row { label: "Broke".into(), outcome: Err(anyhow::anyhow!("exit code 1")) };
        let table = table(&[row(20.0), row(80.0), failed]);
        let lines: Vec<_> = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        assert_eq!(lines[2], "| Ran | 2.00 (20.0 / 10.0) | - | 1.00 (10.0 / 10.0) |");
        assert_eq!(lines[4], "| Broke | failed | failed | failed |");
        assert_eq!(lines[5], "| **Geometric mean** (1 left out) | **4.00** | - | **1.00** |");
    }
}
