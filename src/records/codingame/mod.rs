//! Games from CodinGame, which keeps only what each bot printed on its turn.

pub(super) mod console;
#[cfg(feature = "page")]
pub(super) mod replay;

use super::{Reason, Record};
use crate::{
    game::{Game, Outcome, Position, Rules, Square},
    notation::{ParseError, Problem, excerpt, from_row_col, printable},
};

/// The first league plays on one small board. No game on nine has this many moves in one at first.
const CLASSIC_MOVES: usize = 4;

/// The row, the column and the message in a bot's output.
fn fields(output: &str) -> Option<(u8, u8, &str)> {
    let line = output.trim().lines().next()?;
    let (row, rest) = line.split_once(char::is_whitespace)?;
    let rest = rest.trim();
    let (col, message) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((row.parse().ok()?, col.parse().ok()?, message.trim()))
}

fn play(game: &mut Game, output: &str) -> Result<Option<String>, Problem> {
    let not_a_move = || Problem::NotRowCol(excerpt(output.trim()));
    let (row, col, message) = fields(output).ok_or_else(not_a_move)?;
    let square: Square = from_row_col(row, col, game.start().rules()).ok_or_else(not_a_move)?;
    game.play(square)?;
    Ok((!message.is_empty()).then(|| printable(message)))
}

/// The game in which the bots printed `outputs`, in turn. A last one that is no legal move lost it.
fn record(outputs: &[&str], rules: Option<Rules>) -> Result<Record, ParseError> {
    let is_small = |output: &&str| fields(output).is_some_and(|(row, col, _)| row.max(col) < 3);
    let is_classic = outputs.get(..CLASSIC_MOVES).is_some_and(|first| first.iter().all(is_small));
    let usual_rules = if is_classic { Rules::Classic } else { Rules::Codingame };
    let mut game = Game::new(Position::new(rules.unwrap_or(usual_rules)));
    let mut messages = Vec::new();
    let mut detail = None;
    for (output, number) in outputs.iter().zip(1..) {
        match play(&mut game, output) {
            Ok(message) => messages.push(message),
            Err(why) if number == outputs.len() && number > 1 && !game.position().is_over() => {
                detail = Some(why.to_string());
            }
            Err(why) => return Err(ParseError::from(why).after(&game)),
        }
    }
    if messages.iter().all(Option::is_none) {
        messages.clear();
    }
    let mut record = Record { messages, opening_plies: Some(0), detail, ..game.into() };
    record.other_tags.insert("Site".into(), "CodinGame".into());
    if record.detail.is_some() {
        forfeit(&mut record, Reason::Illegal);
    }
    Ok(record)
}

/// Makes the player to move the loser, unless the game has ended already.
fn forfeit(record: &mut Record, reason: Reason) {
    if record.result.is_none() {
        record.result = Some(Outcome::Win(!record.game().position().side_to_move()));
        record.reason = reason;
    }
}

/// Whether the referee's `words` say that a bot was too slow.
fn tells_of_timeout(words: &str) -> bool {
    let words = words.to_ascii_lowercase();
    ["timeout!", "timeout:", " timed out"].iter().any(|sign| words.contains(sign))
}
