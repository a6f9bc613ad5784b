//! CodinGame's protocol. Each turn a bot is told the opponent's move and its own legal ones, all as
//! `row col`, and answers with one of them.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use crate::{
    book::Book,
    engine::{Engine, EngineError},
    game::{IllegalMove, Position, Rules, Square},
    lines::{Line, TooLong},
    notation::{Notation, excerpt, from_row_col},
    search::Limits,
};

/// What a bot is told before it moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    /// `None` if the bot starts.
    pub opponent: Option<Square>,
    /// Empty if the arena lists nothing.
    pub listed: Vec<Square>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum GameError {
    #[error("expected {0}, but read {1}")]
    Unexpected(&'static str, String),
    #[error("the opponent's move is illegal: {0}")]
    Illegal(#[from] IllegalMove),
    #[error("a move was asked for, but {0}")]
    NoMove(&'static str),
    #[error(transparent)]
    TooLong(#[from] TooLong),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error("{0}")]
    Io(#[from] io::Error),
}

/// The two integers that `line` begins with.
fn pair(line: &str) -> Option<(i32, i32)> {
    let mut words = line.split_whitespace();
    Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?))
}

/// Whether a first line shows that the other side speaks this protocol.
pub(crate) fn is_opening_line(line: &str) -> bool {
    pair(line).is_some() && line.split_whitespace().count() == 2
}

/// Whether `line` is meant as a move, on the board or not.
pub(crate) fn is_move(line: &str) -> bool {
    pair(line).is_some()
}

/// Whether a move is spaced as the site demands: `row col`, or `row col message`.
pub(crate) fn is_tidy_move(line: &str) -> bool {
    let mut parts = line.splitn(3, ' ');
    let is_number = |part: Option<&str>| part.is_some_and(|part| part.parse::<i32>().is_ok());
    is_number(parts.next())
        && is_number(parts.next())
        && parts.next().is_none_or(|message| !message.trim().is_empty())
}

/// Reads `row col`, and ignores any text after it.
pub(crate) fn read_move(line: &str, rules: Rules) -> Option<Square> {
    let (row, col) = pair(line)?;
    from_row_col(row.try_into().ok()?, col.try_into().ok()?, rules)
}

fn write_move(square: Square, rules: Rules) -> String {
    Notation::Codingame.write(square, rules)
}

impl Turn {
    /// The lines that a referee sends, without the last line end.
    pub fn write(&self, rules: Rules) -> String {
        let opponent = self.opponent.map_or("-1 -1".into(), |square| write_move(square, rules));
        let listed = self.listed.iter().map(|&square| write_move(square, rules));
        [opponent, self.listed.len().to_string()]
            .into_iter()
            .chain(listed)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Reads the turn that begins with the line `first`. `None` if the input ends within it.
    fn read(
        first: &str,
        lines: &mut impl Iterator<Item = Result<String, GameError>>,
        rules: Rules,
    ) -> Result<Option<Self>, GameError> {
        let square = |line: &str| {
            read_move(line, rules).ok_or_else(|| {
                GameError::Unexpected("a row and a column on the board", excerpt(line))
            })
        };
        let opponent = if pair(first) == Some((-1, -1)) { None } else { Some(square(first)?) };
        let Some(count) = lines.next().transpose()? else { return Ok(None) };
        let count: u8 = count
            .trim()
            .parse()
            .map_err(|_| GameError::Unexpected("a count of moves", excerpt(&count)))?;
        let listed: Vec<Square> =
            lines.take(count.into()).map(|line| square(&line?)).collect::<Result<_, _>>()?;
        Ok((listed.len() == usize::from(count)).then_some(Self { opponent, listed }))
    }
}

/// An engine that has been entered in one game of CodinGame's arena.
pub(crate) struct Entrant {
    pub engine: Engine,
    pub book: Option<Book>,
    pub rules: Rules,
    pub limits: Limits,
}

impl Entrant {
    /// The time for a move unless another is given, which leaves 10 of the site's 100 ms to spare.
    pub const TIME: Duration = Duration::from_millis(90);

    /// Plays until the input ends.
    pub fn play(
        mut self,
        lines: impl Iterator<Item = io::Result<Line>>,
        mut output: impl Write,
    ) -> Result<(), GameError> {
        let lines = lines.map(|line| Ok(line??));
        let mut lines = lines.filter(|line: &Result<String, _>| {
            !line.as_ref().is_ok_and(|line| line.trim().is_empty())
        });
        let mut position = Position::new(self.rules);
        self.engine.prepare()?;
        while let Some(first) = lines.next().transpose()? {
            let began = Instant::now();
            let Some(turn) = Turn::read(&first, &mut lines, self.rules)? else { break };
            position = match turn.opponent {
                Some(square) => position.play(square)?,
                None => Position::new(self.rules),
            };
            let square = self.choose(&position, turn.listed, began)?;
            position = position.play(square)?;
            writeln!(output, "{}", write_move(square, self.rules))?;
            output.flush()?;
        }
        Ok(())
    }

    fn choose(
        &mut self,
        position: &Position,
        listed: Vec<Square>,
        began: Instant,
    ) -> Result<Square, GameError> {
        if !listed.is_empty() && !listed.iter().any(|&square| position.is_legal(square)) {
            return Err(GameError::NoMove("none of the listed moves is legal"));
        }
        if let [only] = listed[..] {
            return Ok(only);
        }
        let time = self.limits.time.map(|time| time.saturating_sub(began.elapsed()));
        let limits = &Limits { time, moves: listed, ..self.limits.clone() };
        let known = self.book.as_ref().map(|book| self.engine.consult(book, position, limits));
        let report = match known.transpose()?.flatten() {
            Some(report) => report,
            None => self.engine.search(position, limits)?,
        };
        report.best_move().ok_or(GameError::NoMove("the game is over"))
    }
}
