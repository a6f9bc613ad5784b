//! Self-contained web pages: reports on matches, leagues, reviews and tuning.
//!
//! Sentences and tables are written here. Charts and games go in as JSON, for `web/src/report`
//! to draw with the browser board's own board and graph.

mod files;
mod replay;
mod reports;

use std::fmt::Write;

use serde::Serialize;

pub(crate) use self::files::WebFiles;
use self::replay::Replays;
pub(crate) use self::reports::{of_diagnosis, of_league, of_match, of_pool, of_review, of_tuning};
use super::table::TextTable;

const STYLES: [&str; 3] = ["style/base.css", "style/board.css", "style/report.css"];

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A line, as `web/src/view/graph.js` draws it.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Chart {
    title: String,
    unit: &'static str,
    points: Vec<[f64; 2]>,
    /// For each x, the low and the high end of an interval.
    band: Vec<[f64; 3]>,
    /// Heights that are marked, each with its name.
    levels: Vec<(f64, &'static str)>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReportData {
    charts: Vec<Chart>,
    replays: Option<Replays>,
}

/// The types of what a report's script is given.
#[cfg(test)]
pub(crate) fn declarations(config: &ts_rs::Config) -> [String; 5] {
    use ts_rs::TS;
    [ReportData::decl, Chart::decl, Replays::decl, replay::Replay::decl, replay::Fault::decl]
        .map(|decl| decl(config))
}

/// A page that is being written. Whatever it is given is text, and never markup.
struct Page {
    title: String,
    body: String,
    data: ReportData,
}

impl Page {
    fn new(title: String, summary: &str) -> Self {
        let body =
            format!("<header><h1>{}</h1><p>{}</p></header><main>", escape(&title), escape(summary));
        Self { title, body, data: ReportData::default() }
    }

    fn section(&mut self, class: &str, heading: &str, markup: &str) {
        let heading = escape(heading);
        let _ = writeln!(
            self.body,
            r#"<section class="card {class}"><h2>{heading}</h2>{markup}</section>"#
        );
    }

    fn figures(&mut self, heading: &str, figures: &[(&str, String)]) {
        let items = figures
            .iter()
            .map(|(name, value)| format!("<dt>{name}</dt><dd>{}</dd>", escape(value)));
        self.section("", heading, &format!("<dl>{}</dl>", items.collect::<String>()));
    }

    fn sentences(&mut self, heading: &str, sentences: &[String]) {
        let items: String =
            sentences.iter().map(|text| format!("<li>{}</li>", escape(text))).collect();
        if !items.is_empty() {
            self.section("", heading, &format!("<ul>{items}</ul>"));
        }
    }

    fn table(&mut self, heading: &str, table: &TextTable) {
        let head: String =
            table.head.iter().map(|name| format!("<th>{}</th>", escape(name))).collect();
        // A narrow screen has no row of headings, and shows each beside its figure.
        let cell = |(name, text): (&String, &String)| {
            format!(r#"<td data-name="{}">{}</td>"#, escape(name), escape(text))
        };
        let row = |cells: &Vec<String>| {
            format!("<tr>{}</tr>", table.head.iter().zip(cells).map(cell).collect::<String>())
        };
        let rows: String = table.rows.iter().map(row).collect();
        let markup = format!(
            r#"<div class="scroll" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"#
        );
        self.section(if table.head.len() > 7 { "wide" } else { "" }, heading, &markup);
    }

    fn chart(&mut self, chart: Chart) {
        if chart.points.len() > 1 {
            self.section("", &chart.title, r#"<div class="chart"></div>"#);
            self.data.charts.push(chart);
        }
    }

    fn replays(&mut self, heading: &str, replays: Replays) {
        if !replays.is_empty() {
            self.section("wide", heading, r#"<div id="replays"></div>"#);
            self.data.replays = Some(replays);
        }
    }

    fn finish(self) -> String {
        format!(
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
<title>{title}: Ninefold</title>
<style>{style}</style></head>
<body class="report">{body}</main>
<script type="application/json" id="data">{data}</script>
<script type="importmap">{modules}</script>
<script type="module">import "report/main.js";</script></body></html>
"#,
            title = escape(&self.title),
            style = STYLES.map(files::text).concat(),
            body = self.body,
            data = crate::json::line(&self.data).replace('<', r"\u003c"),
            modules = files::import_map(&["report", "view"]),
        )
    }
}
