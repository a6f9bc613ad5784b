//! Rows of text under a heading, for a terminal or a page.

use crate::notation::printable;

/// The first column names the row, and the others hold figures.
pub(crate) struct TextTable {
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl TextTable {
    pub fn new(head: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { head: head.into_iter().map(|cell| cell.to_string()).collect(), rows: Vec::new() }
    }

    pub fn add(&mut self, name: impl ToString, figures: impl IntoIterator<Item = String>) {
        self.rows.push([printable(&name.to_string())].into_iter().chain(figures).collect());
    }

    pub fn text(&self) -> String {
        let all = || [&self.head].into_iter().chain(&self.rows);
        let width = |column: usize| all().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..self.head.len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().enumerate().map(|(column, cell)| match column {
                0 => format!("{cell:0$}", widths[0]),
                _ => format!("{cell:>0$}", widths[column] + 2),
            });
            cells.collect::<String>().trim_end().to_owned()
        };
        all().map(line).collect::<Vec<_>>().join("\n")
    }
}
