//! The library's side of the browser board: JSON in and JSON out, whichever host carries it.
//!
//! A [`Message`] comes in with an `id`, and each [`Answer`] to it goes out with the same. The page
//! has their types from `web/src/messages.d.ts`, which a test keeps current.

#[cfg(all(test, feature = "cli"))]
mod declarations;
mod game;
mod note;
mod opening;
mod position;
mod puzzle;
mod reading;
mod reply;
mod request;
#[cfg(test)]
mod tests;
mod thinking;

use std::{borrow::Cow, sync::atomic::AtomicBool};

use serde::{Deserialize, Serialize};

use self::{
    game::GameData,
    opening::Opening,
    position::{PositionReply, Positions},
    puzzle::Collection,
    reply::{Answer, Checked, ErrorKind, Reply},
    request::{Message, Request},
    thinking::Thinker,
};
use crate::{
    book::Book,
    engine::{Engine, EngineError},
    game::{Board, Game, Mark, Position, Rules, Square},
    notation::{Notation, ParseError, ParseErrorKind, Problem},
    puzzles::{self, Puzzle},
    records::{ReadError, error::Cause, link},
    render::{svg, text},
    search::Value,
};

#[derive(Debug, thiserror::Error)]
enum BoardError {
    #[error("the request makes no sense: {0}")]
    Request(#[from] serde_json::Error),
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error(transparent)]
    Problem(#[from] Problem),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{0}")]
    Illegal(String),
    #[error("the {0} board has marks that came after it was won")]
    Overplayed(Board),
    #[error("{0} could not be fetched")]
    Missing(&'static str),
    #[error("it has no game")]
    NoGame,
    #[error("it has more than {0} games")]
    TooManyGames(usize),
}

impl BoardError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Request(_) => ErrorKind::Request,
            Self::Engine(_) | Self::Missing(_) => ErrorKind::Engine,
            Self::Illegal(_) => ErrorKind::Illegal,
            Self::Parse(error) | Self::Read(ReadError { cause: Cause::Parse(error), .. })
                if error.kind() == ParseErrorKind::Ambiguous =>
            {
                ErrorKind::Ambiguous
            }
            _ => ErrorKind::Input,
        }
    }
}

#[derive(Serialize)]
struct Tagged<'a> {
    id: &'a serde_json::Value,
    #[serde(flatten)]
    answer: Answer,
}

/// One conversation with a page.
#[derive(Debug)]
pub struct Session {
    engine: Engine,
    /// The built-in ones, as far as the host has supplied them.
    books: Vec<Book>,
    puzzles: Vec<Puzzle>,
    /// The explorer shows this one in place of the built-in one for its rules.
    pub(crate) own_book: Option<Book>,
}

impl Session {
    /// The longest request that a host need pass on.
    pub const MAX_BYTES: usize = 32 << 20;

    /// A session that thinks with `engine`, which claims its memory only when it first has to.
    pub const fn new(engine: Engine) -> Self {
        Self { engine, books: Vec::new(), puzzles: Vec::new(), own_book: None }
    }

    /// Takes in the file of a built-in book. WebAssembly is smaller without them.
    pub fn supply_book(&mut self, bytes: impl Into<Cow<'static, [u8]>>) {
        self.books.extend(Book::from_bytes(bytes));
    }

    /// The same for the built-in puzzles.
    pub fn supply_puzzles(&mut self, bytes: &[u8]) {
        self.puzzles = puzzles::unpack(bytes).unwrap_or_default();
    }

    /// A session with all that is built into the program.
    #[cfg(feature = "cli")]
    pub(crate) fn with_builtins(engine: Engine) -> Self {
        let mut session = Self { books: Rules::ALL.map(Book::builtin).into(), ..Self::new(engine) };
        session.supply_puzzles(puzzles::BUILTIN);
        session
    }

    /// Answers one request through `send`. Setting `stop` makes a long one end soon.
    pub fn answer(&mut self, request: &str, stop: &AtomicBool, send: &mut dyn FnMut(String)) {
        let request: serde_json::Value = serde_json::from_str(request).unwrap_or_default();
        let mut answer = |answer: Answer| {
            let tagged = Tagged { id: &request["id"], answer };
            send(serde_json::to_string(&tagged).expect("an answer has only text for keys"));
        };
        let mut progress = |progress| answer(Answer::Progress { progress });
        let message = Message::deserialize(&request).map_err(BoardError::from);
        let last = match message.and_then(|message| self.reply(message, stop, &mut progress)) {
            Ok(reply) => Answer::Reply { reply },
            Err(error) => Answer::Error { error: error.to_string(), kind: error.kind() },
        };
        answer(last);
    }

    fn reply(
        &mut self,
        Message { rules, notation, fen, request }: Message,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Reply),
    ) -> Result<Reply, BoardError> {
        let position =
            fen.map_or(Ok(Position::new(rules)), |fen| Position::from_fen(&fen, rules))?;
        let book = self.books.iter().find(|book| book.rules() == rules);
        let thinker = Thinker { engine: &mut self.engine, notation, stop };
        Ok(match request {
            Request::Stop => Reply::Nothing,
            Request::Prepare => thinker.engine.prepare().map(|()| Reply::Nothing)?,
            Request::Expand { game } => expand(&game, notation)?,
            Request::Line { squares } => {
                Reply::Positions(Positions::of_line(position, &squares, notation)?)
            }
            Request::Setup { cells, side, last } => {
                let position = position::set_up(&cells, side, last, rules)?;
                Reply::Position(PositionReply::new(&position, notation))
            }
            Request::Read { text } => {
                let mut batch = |found| progress(Reply::Found(found));
                Reply::Found(reading::read(&text, rules, notation, &mut batch)?)
            }
            Request::Check { games } => {
                Reply::Checked { checked: games.iter().map(check).collect() }
            }
            Request::Write { games } => {
                let pgn = |game: &GameData| game.record().map(|(record, _)| format!("{record}\n"));
                Reply::Written { pgn: games.iter().map(pgn).collect::<Result<_, _>>()? }
            }
            Request::Share { game, node } => share(&game, node, notation)?,
            Request::Follow { lines } => {
                Reply::Followed { next: opening::follow(&position, &lines) }
            }
            Request::Book if book.is_none() && rules != Rules::Classic => {
                return Err(BoardError::Missing("the book"));
            }
            Request::Book => {
                let evaluator = thinker.engine.evaluator()?;
                Reply::Opening(Opening::new(book, self.own_book.as_ref(), &position, &evaluator))
            }
            Request::Analyse { time_ms } => thinker.analyse(&position, time_ms, progress)?,
            Request::Choose { level, seed } => thinker.choose(&position, level, seed, book)?,
            Request::Hint => thinker.hint(&position)?,
            Request::Judge { square } => thinker.judge(&line(position, &[square])?)?,
            Request::Review { squares, known, result, time_ms } => {
                let result = game::outcome(result.as_deref());
                thinker.review(&line(position, &squares)?, &known, result, time_ms)?
            }
            Request::Puzzles if self.puzzles.is_empty() => {
                return Err(BoardError::Missing("the puzzles"));
            }
            Request::Puzzles => Reply::Collection(Collection::new(&self.puzzles)),
            Request::Mistakes { squares, side } => {
                let side = side.and_then(Mark::from_letter);
                let mistakes =
                    thinker.engine.mistakes_of(&line(position, &squares)?, side, stop)?;
                Reply::Collection(Collection::new(&mistakes))
            }
            Request::Attempt { square, is_win } => {
                let square = line(position, &[square])?.moves()[0];
                let goal = if is_win { Value::Win } else { Value::Draw };
                let attempt = thinker.engine.attempt(&position, square, goal, notation, stop)?;
                attempt.map_or(Reply::Nothing, |attempt| Reply::Attempt(attempt.into()))
            }
            Request::Solution => {
                let square = thinker.engine.solution_move(&position, stop)?;
                Reply::Move { square: square.map(Square::index) }
            }
        })
    }
}

fn square(index: u8) -> Result<Square, Problem> {
    Square::new(index).ok_or_else(|| Problem::NotASquare(index.to_string()))
}

fn line(start: Position, squares: &[u8]) -> Result<Game, Problem> {
    let mut game = Game::new(start);
    for &index in squares {
        game.play(square(index)?)?;
    }
    Ok(game)
}

fn expand(game: &GameData, notation: Notation) -> Result<Reply, BoardError> {
    let (record, nodes) = game.record()?;
    let positions: Vec<Position> = nodes.iter().map(|&node| record.tree.position(node)).collect();
    Ok(Reply::Positions(Positions::new(&positions, record.ending(), notation)))
}

fn check(game: &serde_json::Value) -> Checked {
    let data = GameData::deserialize(game).map_err(|error| error.to_string());
    let sound =
        data.and_then(|data| data.record().map(|_| data).map_err(|error| error.to_string()));
    sound.map_or_else(Checked::Fault, |data| Checked::Game(data.into()))
}

fn share(game: &GameData, node: usize, notation: Notation) -> Result<Reply, BoardError> {
    let (mut record, nodes) = game.record()?;
    record.focus = nodes.get(node).copied();
    let position = record.position();
    Ok(Reply::Shared {
        pgn: record.to_string(),
        link: link::fragment(&record),
        fen: text::fen_with_rules(&position),
        picture: svg::board(&position, notation, &[]),
    })
}
