//! Puzzles in about fifty bytes each, for the program and the page. `docs/puzzles.md` has the layout.

use super::{Puzzle, Theme};
use crate::{
    eval::{
        FormatError,
        envelope::{Body, Envelope},
    },
    game::{Game, Position, Rules, Square},
    search::Value,
};

const ENVELOPE: Envelope = Envelope { kind: "puzzle pack", magic: b"NINEFOLDPUZZ", version: 1 };

pub(crate) fn unpack(bytes: &[u8]) -> Result<Vec<Puzzle>, FormatError> {
    let mut body = ENVELOPE.open(bytes)?;
    let count = body.take(u32::from_le_bytes)?;
    let puzzles: Vec<_> = (0..count).map(|_| read(&mut body)).collect::<Result<_, _>>()?;
    body.close_file()?;
    puzzles.into_iter().collect::<Option<_>>().ok_or(FormatError::OutOfRange)
}

/// `None` if the numbers are no puzzle, which is left for the checksum to explain.
fn read(body: &mut Body) -> Result<Option<Puzzle>, FormatError> {
    let [rules, answer, plies] = body.take(|bytes| bytes)?;
    let rating = body.take(u16::from_le_bytes)?;
    let themes = body.take(u16::from_le_bytes)?;
    let moves = body.take_many(plies.into(), u8::from_le_bytes)?;

    let has = |theme: &Theme| themes >> *theme as u16 & 1 != 0;
    let value = if has(&Theme::Win) { Value::Win } else { Value::Draw };
    let themes = Theme::ALL.into_iter().filter(has).collect();
    let puzzle = || {
        let mut game = Game::new(Position::new(*Rules::ALL.get(usize::from(rules))?));
        moves.iter().try_for_each(|&index| game.play(Square::new(index)?).ok())?;
        let answer = Square::new(answer).filter(|&square| game.position().is_legal(square))?;
        Some(Puzzle { game, answer, value, rating, themes })
    };
    Ok(puzzle())
}

/// Those of `puzzles` whose games begin on the empty board.
#[cfg(feature = "cli")]
pub(crate) fn pack(puzzles: &[Puzzle]) -> Vec<u8> {
    let whole: Vec<_> = puzzles.iter().filter(|puzzle| puzzle.game.is_from_start()).collect();
    let mut body = (whole.len() as u32).to_le_bytes().to_vec();
    for Puzzle { game, answer, rating, themes, .. } in whole {
        body.extend([game.start().rules() as u8, answer.index() as u8, game.moves().len() as u8]);
        body.extend(rating.to_le_bytes());
        body.extend(
            themes.iter().fold(0_u16, |bits, &theme| bits | 1 << theme as u16).to_le_bytes(),
        );
        body.extend(game.moves().iter().map(|square| square.index() as u8));
    }
    ENVELOPE.wrap(&body)
}
