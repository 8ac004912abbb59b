//! Rows of text, for a terminal or a page.

use comfy_table::{CellAlignment, presets};
use maud::{Markup, html};

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    pub columns: Vec<(&'static str, Align)>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// In Markdown's form, so it can be pasted into a report.
    pub fn text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::ASCII_MARKDOWN).set_header(self.columns.iter().map(|(heading, _)| heading));
        table.add_rows(self.rows.iter().map(|row| row.iter().map(|cell| as_one_cell(cell))));
        for (column, _) in table.column_iter_mut().zip(&self.columns).filter(|(_, (_, align))| *align == Align::Right) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        format!("{table}\n")
    }

    pub fn html(&self) -> Markup {
        html! {
            div.scroll { table {
                tr { @for (heading, align) in &self.columns { th.number[*align == Align::Right] { (heading) } } }
                @for row in &self.rows {
                    tr { @for (cell, (_, align)) in row.iter().zip(&self.columns) { td.number[*align == Align::Right] { (cell) } } }
                }
            } }
        }
    }
}

/// A class or method may have any name, even one that would end its cell or steer the terminal.
fn as_one_cell(text: &str) -> String {
    text.replace(char::is_control, "?").replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let table = Table { columns: vec![("Method", Align::Left)], rows: vec![vec!["<b>é|\n\x1b[2J".into()]] };
        assert_eq!(table.text().lines().skip(2).collect::<Vec<_>>(), [r"| <b>é\|??[2J |"]);
        assert!(table.html().into_string().contains("&lt;b&gt;é|"));
    }
}
