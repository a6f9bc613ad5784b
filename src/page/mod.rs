//! The library's side of the browser board: JSON in and JSON out, whichever host carries it.
//!
//! A [`Message`] comes in with an `id`, and each [`Answer`] to it goes out with the same. The page
//! has their types from `web/src/messages.d.ts`, which a test keeps current.

#[cfg(all(test, feature = "cli"))]
mod declarations;
mod reading;
mod reply;
mod request;
#[cfg(test)]
mod tests;
mod thinking;
mod tree;

use std::sync::atomic::AtomicBool;

use serde::Deserialize;
use serde_json::json;

use self::{
    reading::Found,
    reply::{Answer, ErrorKind, PositionReply, Reply, TreeReply},
    request::{Message, Moves, Request},
    thinking::Thinker,
};
use crate::{
    engine::{Engine, EngineError},
    game::{ByMark, Game, Mark, Position, Rules, Setup, Square},
    notation::{Notation, ParseError, ParseErrorKind, Problem},
    records::{ReadError, Record, error::Cause, link},
    render::{svg, text},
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
    #[error("there is no such game in it")]
    NoGame,
    #[error("it has more than {0} games")]
    TooManyGames(usize),
}

impl BoardError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Request(_) => ErrorKind::Request,
            Self::Engine(_) => ErrorKind::Engine,
            Self::Parse(error) | Self::Read(ReadError { cause: Cause::Parse(error), .. })
                if error.kind() == ParseErrorKind::Ambiguous =>
            {
                ErrorKind::Ambiguous
            }
            _ => ErrorKind::Input,
        }
    }
}

/// One conversation with a page.
#[derive(Debug)]
pub struct Session {
    thinker: Thinker,
}

impl Session {
    /// The longest request that a host need pass on.
    pub const MAX_BYTES: usize = 32 << 20;

    /// A session that thinks with `engine`, which claims its memory only when it first has to.
    pub const fn new(engine: Engine) -> Self {
        Self { thinker: Thinker::new(engine) }
    }

    /// Answers one request through `send`. Setting `stop` makes a long one end soon.
    pub fn answer(&mut self, request: &str, stop: &AtomicBool, send: &mut dyn FnMut(String)) {
        let request: serde_json::Value = serde_json::from_str(request).unwrap_or_default();
        let mut answer = |answer: Answer| {
            let mut answer = json!(answer);
            answer["id"] = request["id"].clone();
            send(answer.to_string());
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
        let describe =
            |position: Position| Reply::Position(PositionReply::new(&position, notation));
        let thinker = &mut self.thinker;
        Ok(match request {
            Request::Stop => Reply::Nothing,
            Request::Prepare => thinker.prepare().map(|()| Reply::Nothing)?,
            Request::Expand { moves } => {
                Reply::Tree(TreeReply::of_moves(position, &moves, notation)?)
            }
            Request::Play { square } => describe(*line(position, &[square])?.position()),
            Request::Setup { cells, side, last } => describe(set_up(&cells, side, last, rules)?),
            Request::Read { text, pick } => read(&text, pick, rules, notation)?,
            Request::Write { moves, node, players, origin } => {
                let origin = origin.map_or(Ok(Record::default()), |pgn| pgn.parse())?;
                write(
                    Record { players: ByMark(players), ..origin },
                    position,
                    &moves,
                    node,
                    notation,
                )?
            }
            Request::Analyse { time_ms } => thinker.analyse(&position, time_ms, stop, progress)?,
            Request::Choose { level, seed } => thinker.choose(&position, level, seed, stop)?,
            Request::Judge { square } => {
                thinker.judge(&line(position, &[square])?, notation, stop)?
            }
            Request::Review { squares, time_ms } => {
                thinker.review(line(position, &squares)?, time_ms, notation, stop)?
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

fn set_up(cells: &str, side: char, last: Option<u8>, rules: Rules) -> Result<Position, Problem> {
    let is_on_board = |square: Square| square.file().max(square.rank()) < rules.width();
    let marks = ByMark::from_fn(|mark| {
        let own = Square::all().zip(cells.chars()).filter(|&(_, cell)| cell == mark.letter());
        own.map(|(square, _)| square).filter(|&square| is_on_board(square)).collect()
    });
    let side = Mark::from_letter(side).unwrap_or(Mark::X);
    Ok(Setup { marks, side, last_move: last.map(square).transpose()?, rules }.validate()?)
}

fn read(
    text: &str,
    pick: Option<usize>,
    rules: Rules,
    notation: Notation,
) -> Result<Reply, BoardError> {
    Ok(match reading::read(text, pick, rules, notation)? {
        Found::Titles(titles) => Reply::Games { titles },
        Found::Game(reading) => Reply::Tree(TreeReply::of_reading(*reading, notation)),
    })
}

fn write(
    origin: Record,
    start: Position,
    moves: &Moves,
    node: usize,
    notation: Notation,
) -> Result<Reply, BoardError> {
    let (tree, nodes) = tree::build(start, moves)?;
    let position = tree.position(*nodes.get(node).ok_or(BoardError::NoGame)?);
    let record = tree::graft(origin, tree);
    Ok(Reply::Written {
        pgn: record.to_string(),
        link: link::game_field(&record.tree),
        fen: text::fen_with_rules(&position),
        picture: svg::board(&position, notation, &[]),
    })
}
