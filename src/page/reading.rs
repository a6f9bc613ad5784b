//! The games in text that was pasted into the page, or in a file that it opened.

use serde::Deserialize;

use super::BoardError;
use crate::{
    game::{ByMark, Game, Outcome, Position, Rules},
    json,
    notation::{
        Contents, Dialect, Item, NamedGame, Notation, ParseError, Splitter, pgn, printable,
    },
};

const MAX_GAMES: usize = 100_000;

/// A game that was found, and how it ended.
pub(super) struct Found {
    pub named: NamedGame,
    result: Option<Outcome>,
}

impl Found {
    fn new(named: NamedGame) -> Self {
        Self { result: named.game.position().outcome(), named }
    }

    pub fn title(&self, number: usize) -> String {
        let [x, o] =
            self.named.players.0.each_ref().map(|name| printable(name.as_deref().unwrap_or("?")));
        let moves = self.named.game.moves().len().div_ceil(2);
        format!("{number}. {x} – {o}, {} in {moves} moves", pgn::result(self.result))
    }
}

/// Reads `text` under the rules that it names, or else under `rules`.
pub(super) fn games(
    text: &str,
    rules: Rules,
    notation: Notation,
) -> Result<Vec<Found>, BoardError> {
    if text.contains('\0') && !text.starts_with('{') {
        return Err(BoardError::Binary);
    }
    if let Some(rules) = rules_of_recorded_games(text) {
        return recorded_games(text, rules);
    }
    let dialect = Dialect { rules: None, usual_rules: rules, notation, keeps_variations: true };
    let found = games_in_dialect(text, dialect);
    // What is no classic game may be an Ultimate one.
    found.or_else(|error| match rules {
        Rules::Classic => {
            games_in_dialect(text, Dialect { usual_rules: Rules::Standard, ..dialect })
                .or(Err(error))
        }
        _ => Err(error),
    })
}

/// The text as one game if it can be that, and else as a file of games.
fn games_in_dialect(text: &str, dialect: Dialect) -> Result<Vec<Found>, BoardError> {
    match (dialect.read(text), listed_games(text, dialect)) {
        (Ok(named), Ok(games)) if games.len() < 2 || !text.contains('[') => {
            Ok(vec![Found::new(named)])
        }
        (_, Ok(games)) if !games.is_empty() => Ok(games),
        (Ok(named), _) => Ok(vec![Found::new(named)]),
        (Err(_), Err(error)) if text.trim().contains(['\r', '\n']) => Err(error),
        (Err(error), _) => Err(error.into()),
    }
}

fn listed_games(text: &str, dialect: Dialect) -> Result<Vec<Found>, BoardError> {
    let mut splitter = Splitter::new(dialect, Contents::Games);
    let mut games = Vec::new();
    let text = text.replace("\r\n", "\n");
    for (line, number) in text.split(['\r', '\n']).map(Some).chain([None]).zip(1..) {
        match line {
            Some(line) => splitter.add_line(number, line.trim()),
            None => splitter.end_game(),
        }
        while let Some((line, item)) = splitter.take() {
            if let Item::Game(named) = item {
                games.push(Found::new(
                    named.map_err(|error| BoardError::Line(line, error.to_string()))?,
                ));
            }
        }
        if games.len() > MAX_GAMES {
            return Err(BoardError::TooManyGames(MAX_GAMES));
        }
    }
    Ok(games)
}

/// The rules, if `text` is the file of a match, a league or a tuning run.
fn rules_of_recorded_games(text: &str) -> Option<Rules> {
    let first = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'))?;
    let header: serde_json::Value = serde_json::from_str(first).ok()?;
    header["format"].as_str()?.strip_prefix("ninefold-")?;
    header["rules"].as_str()?.parse().ok()
}

/// As much of a line of such a file as the page shows.
#[derive(Deserialize)]
struct Recorded {
    x: String,
    o: String,
    fen: Option<String>,
    moves: Vec<String>,
    #[serde(with = "crate::json::as_outcome")]
    result: Outcome,
}

impl Recorded {
    fn replay(self, rules: Rules) -> Result<Found, ParseError> {
        let start =
            self.fen.map_or(Ok(Position::new(rules)), |fen| Position::from_fen(&fen, rules))?;
        let game = Game::from_moves(start, &self.moves)?;
        let result = game.position().outcome().or(Some(self.result));
        let players = ByMark([Some(self.x), Some(self.o)]);
        Ok(Found { named: NamedGame { game, players, variations: Vec::new() }, result })
    }
}

fn recorded_games(text: &str, rules: Rules) -> Result<Vec<Found>, BoardError> {
    let text = text.trim_end_matches(['\0', '\r', '\n']);
    let mut lines: Vec<(&str, usize)> = text.lines().zip(1..).collect();
    lines.pop_if(|(line, _)| json::is_torn(line));
    lines.retain(|(line, _)| !line.trim().is_empty() && !line.starts_with('#'));

    let mut games = Vec::new();
    for (line, number) in lines {
        let fault = |cause: String| BoardError::Line(number, cause);
        let value: serde_json::Value = serde_json::from_str(line)
            .map_err(|error| fault(format!("this is not a game: {error}")))?;
        if value["format"].is_null() {
            let recorded = Recorded::deserialize(&value)
                .map_err(|error| fault(format!("this is not a game: {error}")))?;
            games.push(recorded.replay(rules).map_err(|error| fault(error.to_string()))?);
        } else if value["version"] != 1 {
            return Err(fault(format!(
                "it has version {}, which this board does not know",
                value["version"]
            )));
        }
    }
    if games.is_empty() { Err(BoardError::NoGame) } else { Ok(games) }
}
