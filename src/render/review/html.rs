//! The review as one self-contained page. All of it is drawn here; the script only steps through.

use std::fmt::Write;

use super::ReviewView;
use crate::{
    game::Mark,
    notation::diagram,
    render::{svg, text},
    review::{Judgement, ReviewedMove},
};

/// The graph's own units.
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 150.0;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

impl ReviewView<'_> {
    pub(crate) fn page(&self) -> String {
        let [x, o] = Mark::BOTH.map(|mark| escape(&self.name(mark)));
        let cards = Mark::BOTH.map(|mark| self.card(mark)).concat();
        let ending = self
            .review
            .game()
            .position()
            .outcome()
            .map_or("the game is not over".into(), |outcome| outcome.to_string());
        let rules = self.review.game().start().rules();
        let first = self.review.deciding_move().map_or(0, |index| index + 1);
        format!(
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{x} against {o}: Ninefold review</title>
<style>{style}</style></head>
<body data-first="{first}">
<header><h1>{x} <span>against</span> {o}</h1><p>Under {rules} rules, {ending}. {decision}</p></header>
<main><section>{frames}
<nav><button data-step="-99" aria-label="First move">&#171;</button><button data-step="-1" aria-label="Back">&#8249;</button><button data-step="1" aria-label="Forward">&#8250;</button><button data-step="99" aria-label="Last move">&#187;</button></nav>
<p class="key"><i class="played"></i> played <i class="better"></i> best move &#183; the arrow keys step through</p></section>
<section>{graph}<div class="cards">{cards}</div><ol id="moves">{list}</ol></section></main>
<script>{script}</script></body></html>
"#,
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            decision = self.decision(),
            frames = self.frames(),
            graph = self.graph(),
            list = self.move_list(),
        )
    }

    fn card(&self, mark: Mark) -> String {
        let counts =
            [Judgement::Inaccuracy, Judgement::Mistake, Judgement::Blunder].map(|judgement| {
                let count = self
                    .review
                    .moves()
                    .iter()
                    .filter(|m| m.mover() == mark && m.judgement() == judgement)
                    .count();
                format!(r#"<span class="{0}">{0} <b>{count}</b></span>"#, judgement.name())
            });
        let letter = mark.letter();
        let name = escape(&self.name(mark));
        let accuracy = self.accuracy(mark);
        format!(
            r#"<div class="card {letter}"><h2>{name}</h2><p><strong>{accuracy}</strong> accuracy</p>{}</div>"#,
            counts.concat()
        )
    }

    /// A board and a caption for the start, and for each move.
    fn frames(&self) -> String {
        let start = self.review.game().start();
        let mut html = format!(
            "<figure>{}<figcaption><b>Start</b> {}</figcaption></figure>",
            svg::board(start, self.notation, &[]),
            diagram::status(start, self.notation)
        );
        for reviewed in self.review.moves() {
            let board = svg::board(
                &reviewed.position().after(reviewed.played().first_move()),
                self.notation,
                &[(reviewed.best().first_move(), svg::Note::Best)],
            );
            let _ = write!(
                html,
                "<figure hidden>{board}<figcaption>{}</figcaption></figure>",
                self.caption(reviewed)
            );
        }
        html
    }

    fn caption(&self, reviewed: &ReviewedMove) -> String {
        let judgement = reviewed.judgement().name();
        let mover = reviewed.mover();
        let [before, after] = [reviewed.best(), reviewed.played()].map(|line| line.wdl().percent());
        let score = text::score(reviewed.played().score());
        let line = self.printer().variation(reviewed.best());
        let change = if reviewed.judgement() == Judgement::Best {
            format!("has {after:.0}%")
        } else {
            format!("goes from {before:.0}% to {after:.0}%")
        };
        format!(
            r#"<b class="{judgement}">{} {judgement}</b> {mover} {change} ({score}).<br>Best line: {line}"#,
            self.title(reviewed)
        )
    }

    /// X's winning chance after each move, with the errors as dots.
    fn graph(&self) -> String {
        let point = |ply: usize, chance: f64| {
            (
                WIDTH * ply as f64 / self.review.moves().len() as f64,
                HEIGHT * (0.95 - 0.9 * chance / 100.0),
            )
        };
        let start = self
            .review
            .moves()
            .first()
            .map_or(50.0, |first| first.chance_of(Mark::X, first.best()));
        let mut line = format!("M0 {:.1}", point(0, start).1);
        let mut dots = String::new();
        for (reviewed, ply) in self.review.moves().iter().zip(1..) {
            let (x, y) = point(ply, reviewed.chance_of(Mark::X, reviewed.played()));
            let _ = write!(line, "L{x:.1} {y:.1}");
            if reviewed.judgement() > Judgement::Good {
                let _ = write!(
                    dots,
                    r#"<circle class="{}" cx="{x:.1}" cy="{y:.1}" r="5"/>"#,
                    reviewed.judgement().name()
                );
            }
        }
        format!(
            r#"<svg id="graph" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="X's winning chance after each move"><path class="o" d="{line}V0H0Z"/><path class="x" d="{line}V{HEIGHT}H0Z"/><path class="level" d="M0 {half}H{WIDTH}"/><path class="curve" d="{line}"/><path id="cursor" d="M0 0V{HEIGHT}"/>{dots}<text x="8" y="20">O's chance</text><text x="8" y="{low}">X's chance</text></svg>"#,
            half = HEIGHT / 2.0,
            low = HEIGHT - 9.0,
        )
    }

    fn move_list(&self) -> String {
        let item = |reviewed: &ReviewedMove| {
            let judgement = reviewed.judgement();
            let aside = match judgement {
                Judgement::Best | Judgement::Good => judgement.name().into(),
                _ => format!(
                    "&#8722;{:.0}%, best {}",
                    reviewed.loss(),
                    self.first_move(reviewed.best())
                ),
            };
            format!(
                r#"<li class="{}"><button><b class="{}">{}</b><small>{aside}</small></button></li>"#,
                reviewed.mover().letter(),
                judgement.name(),
                self.title(reviewed)
            )
        };
        self.review.moves().iter().map(item).collect()
    }
}
