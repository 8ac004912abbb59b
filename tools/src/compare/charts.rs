//! The report's charts, as SVG. They hold no text of the user's.

use super::ModeResult;
use crate::profile::recording::{Activity, Recording, SpanKind};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::collections::BTreeSet;
use std::error::Error;

const WIDTH: u32 = 900;
const LABEL_WIDTH: u32 = 170;
const AXIS_HEIGHT: u32 = 50;
const ROW_HEIGHT: u32 = 34;
const FONT: (&str, u32) = ("sans-serif", 16);
const INK: RGBColor = RGBColor(0x22, 0x28, 0x30);
const GRID: RGBColor = RGBColor(0xe3, 0xe6, 0xea);

/// The rows that the shares of CPU time take, above the lanes.
const SHARE_ROWS: f64 = 3.0;

const LANES: [(SpanKind, &str, RGBColor); 5] = [
    (SpanKind::TemplateCompilation, "template compiles", color(Activity::Template)),
    (SpanKind::OptimizingCompilation, "optimising compiles", color(Activity::Optimized)),
    (SpanKind::Deoptimization, "deoptimisations", color(Activity::Interpreted)),
    (SpanKind::YoungCollection, "young collections", color(Activity::Collector)),
    (SpanKind::FullCollection, "full collections", color(Activity::Collector)),
];

type Drawn = Result<(), Box<dyn Error>>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
pub const fn color(activity: Activity) -> RGBColor {
    match activity {
        Activity::Interpreted => RGBColor(0xd5, 0x5e, 0x00),
        Activity::Template => RGBColor(0x56, 0xb4, 0xe9),
        Activity::Optimized => RGBColor(0x00, 0x9e, 0x73),
        Activity::Native => RGBColor(0xe6, 0x9f, 0x00),
        Activity::Collector => RGBColor(0xcc, 0x79, 0xa7),
        Activity::Compiler => RGBColor(0x00, 0x72, 0xb2),
        Activity::Vm => RGBColor(0xb0, 0xb4, 0xba),
    }
}

/// Rows that run downwards from 0, over an axis of milliseconds, with each label beside the given height.
fn rows_over_time(
    rows: f64,
    end_ms: f64,
    axis: &str,
    labels: &[(f64, &str)],
    draw: impl FnOnce(&mut Chart) -> Drawn,
) -> String {
    let mut svg = String::new();
    let paint = |area: DrawingArea<SVGBackend, Shift>| -> Drawn {
        area.fill(&WHITE)?;
        let mut builder = ChartBuilder::on(&area);
        builder.margin_left(LABEL_WIDTH).margin_right(24).x_label_area_size(AXIS_HEIGHT);
        let mut chart = builder.build_cartesian_2d(0.0..end_ms.max(1.0), rows..0.0)?;
        let text = FONT.into_font().color(&INK);
        (chart.configure_mesh().disable_y_mesh().max_light_lines(0).bold_line_style(GRID))
            .label_style(text.clone())
            .x_label_formatter(&|&time| (time as f32).to_string())
            .x_desc(axis)
            .draw()?;
        for &(height, label) in labels {
            let (x, y) = chart.backend_coord(&(0.0, height));
            area.draw_text(label, &text.pos(Pos::new(HPos::Right, VPos::Center)), (x - 10, y))?;
        }
        draw(&mut chart)?;
        Ok(area.present()?)
    };
    let size = (WIDTH, rows as u32 * ROW_HEIGHT + AXIS_HEIGHT);
    paint(SVGBackend::with_string(&mut svg, size).into_drawing_area()).expect("drawing into a string cannot fail");
    svg
}

/// A bar for each mode's median, with a dot for each run.
pub fn modes(results: &[ModeResult]) -> String {
    let slowest = results.iter().filter_map(|result| Some(result.summary?.max_ms)).fold(0.0, f64::max);
    let labels: Vec<_> =
        results.iter().zip(0..).map(|(result, row)| (f64::from(row) + 0.5, result.mode.name)).collect();
    rows_over_time(results.len() as f64, slowest * 1.25, "wall-clock time (ms); shorter is faster", &labels, |chart| {
        let text = FONT.into_font().color(&INK).pos(Pos::new(HPos::Left, VPos::Center));
        for (result, &(middle, _)) in results.iter().zip(&labels) {
            let (end, caption) = match result.summary {
                Some(summary) => {
                    let corners = [(0.0, middle - 0.32), (summary.median_ms, middle + 0.32)];
                    let fill = color(if result.mode == super::HOTSPOT { Activity::Vm } else { Activity::Template });
                    chart.draw_series([Rectangle::new(corners, fill.filled())])?;
                    chart.draw_series(
                        result.runs.iter().map(|run| Circle::new((run.wall_ms, middle), 3, INK.mix(0.6).filled())),
                    )?;
                    (summary.max_ms, format!("{:.0} ms, {:.2}x", summary.median_ms, summary.speed_up))
                }
                None => (0.0, "failed".into()),
            };
            chart.draw_series([EmptyElement::at((end, middle)) + Text::new(caption, (10, 0), text.clone())])?;
        }
        Ok(())
    })
}

/// Where the CPU time went as the run went on, above a lane for each kind of event that it had.
pub fn timeline(recording: &Recording) -> String {
    let end = recording.totals.run_ms.max(1.0);
    let lanes: Vec<_> =
        LANES.iter().filter(|(kind, ..)| recording.timeline.iter().any(|span| span.kind == *kind)).collect();
    let lane_labels = lanes.iter().zip(0..).map(|((_, label, _), row)| (SHARE_ROWS + f64::from(row) + 0.5, *label));
    let labels: Vec<_> = lane_labels.chain([(SHARE_ROWS / 2.0, "share of CPU time")]).collect();
    rows_over_time(SHARE_ROWS + lanes.len() as f64, end, "time since the start (ms)", &labels, |chart| {
        let slices = recording.profile.as_ref().map_or(&[][..], |profile| &profile.slices);
        for (index, slice) in slices.iter().enumerate() {
            let [left, right] = [index, index + 1].map(|edge| end * edge as f64 / slices.len() as f64);
            let (mut bottom, samples) = (SHARE_ROWS, slice.values().sum::<u64>() as f64);
            for (&activity, &part) in slice {
                let top = bottom - SHARE_ROWS * part as f64 / samples;
                chart.draw_series([Rectangle::new([(left, top), (right, bottom)], color(activity).filled())])?;
                bottom = top;
            }
        }
        // Thousands of events can fall on one pixel, and none may be thinner than one.
        let pixel = end / f64::from(chart.plotting_area().dim_in_pixel().0);
        for (&&(kind, _, fill), &(middle, _)) in lanes.iter().zip(&labels) {
            let spans = recording.timeline.iter().filter(|span| span.kind == kind);
            let marks: BTreeSet<_> =
                spans.map(|span| ((span.start_ms / pixel) as u32, (span.duration_ms / pixel) as u32 + 1)).collect();
            chart.draw_series(marks.into_iter().map(|(start, length)| {
                let [left, right] = [start, start + length].map(|edge| (f64::from(edge) + 0.5) * pixel);
                Rectangle::new([(left, middle - 0.3), (right, middle + 0.3)], fill.filled())
            }))?;
        }
        Ok(())
    })
}
