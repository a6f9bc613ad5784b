//! The JSON of a diagnosis.

use serde::Serialize;

use super::{CostlyPosition, Diagnosis, Finding};
use crate::json;

#[derive(Serialize)]
pub(crate) struct DiagnosisJson<'a> {
    player: &'a str,
    games: usize,
    distinct_games: usize,
    too_few_games: bool,
    findings: &'a [Finding],
    positions: Vec<PositionJson>,
}

#[derive(Serialize)]
struct PositionJson {
    game: usize,
    ply: usize,
    fen: String,
    r#move: String,
    best: String,
    loss: f64,
    refutation: Vec<String>,
    reasons: Vec<String>,
}

impl<'a> DiagnosisJson<'a> {
    pub fn new(diagnosis: &'a Diagnosis) -> Self {
        let Diagnosis { games, findings, positions, .. } = diagnosis;
        let position = |CostlyPosition { game, ply, reviewed, .. }: &CostlyPosition| PositionJson {
            game: games.games[*game].number,
            ply: *ply,
            fen: reviewed.position().to_string(),
            r#move: reviewed.played().first_move().to_string(),
            best: reviewed.best().first_move().to_string(),
            loss: reviewed.loss(),
            refutation: json::names(&reviewed.played().pv()[1..]),
            reasons: reviewed.reasons(),
        };
        let positions = positions.iter().map(position).collect();
        Self {
            player: &games.player,
            games: games.games.len(),
            distinct_games: diagnosis.distinct_games,
            too_few_games: diagnosis.has_too_few_games,
            findings,
            positions,
        }
    }
}
