//! The library's side of the browser board: JSON in and JSON out, whichever host carries it.
//!
//! A request has an `id`. It gets any number of `{id, progress}`, and then one `{id, reply}` or
//! `{id, error}`.

mod reading;
mod reply;
mod request;
mod thinking;

use std::sync::atomic::AtomicBool;

use serde::Deserialize;
use serde_json::json;

use self::{
    reply::{PositionReply, Reply, TreeReply},
    request::{Message, Moves, Request},
    thinking::Thinker,
};
use crate::{
    engine::{Engine, EngineError},
    game::{ByMark, Game, Mark, Position, Rules, Setup, Square},
    notation::{MoveTree, Notation, ParseError, Problem, pgn},
    render::svg,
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
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error("this is not text; give a game, a position, a PGN file or a match file")]
    Binary,
    #[error("there is no such game in it")]
    NoGame,
    #[error("it has more than {0} games")]
    TooManyGames(usize),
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
        let id = &request["id"];
        let mut progress =
            |progress: Reply| send(json!({ "id": id, "progress": progress }).to_string());
        let message = Message::deserialize(&request).map_err(BoardError::from);
        let last = match message.and_then(|message| self.reply(message, stop, &mut progress)) {
            Ok(reply) => json!({ "id": id, "reply": reply }),
            Err(error) => json!({ "id": id, "error": error.to_string() }),
        };
        send(last.to_string());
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
                Reply::Tree(TreeReply::new(&tree(position, moves)?, ByMark::default(), notation))
            }
            Request::Play { square } => describe(*line(position, &[square])?.position()),
            Request::Setup { cells, side, last } => describe(set_up(&cells, side, last, rules)?),
            Request::Read { text, pick } => read(&text, pick, rules, notation)?,
            Request::Write { moves, node, players } => {
                write(&tree(position, moves)?, node, &players, notation)?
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

fn tree(start: Position, moves: Moves) -> Result<MoveTree, Problem> {
    let mut tree = MoveTree::new(start);
    for (parent, index) in moves {
        tree.add(parent, square(index)?)?;
    }
    Ok(tree)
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
    let games = reading::games(text, rules, notation)?;
    if games.len() > 1 && pick.is_none() {
        return Ok(Reply::Games {
            titles: games.iter().zip(1..).map(|(game, n)| game.title(n)).collect(),
        });
    }
    let named = &games.get(pick.unwrap_or(0)).ok_or(BoardError::NoGame)?.named;
    Ok(Reply::Tree(TreeReply::new(&MoveTree::of(named)?, named.players.clone(), notation)))
}

fn write(
    tree: &MoveTree,
    node: usize,
    players: &[Option<String>; 2],
    notation: Notation,
) -> Result<Reply, BoardError> {
    let names = ["White", "Black"].into_iter().zip(players);
    let tags: Vec<_> = names.filter_map(|(tag, name)| Some((tag, name.as_deref()?))).collect();
    let position = tree.nodes.get(node).ok_or(BoardError::NoGame)?.position;
    Ok(Reply::Written {
        pgn: pgn::write_tree(tree, &tags),
        link: link(tree),
        picture: svg::board(&position, notation, &[]),
    })
}

/// The moves of `tree` on one line, after its FEN unless that is the empty board.
fn link(tree: &MoveTree) -> String {
    let game = tree.main_line();
    let start = if game.is_from_start() { "startpos".into() } else { game.start().to_string() };
    let words = tree.words();
    let skipped = usize::from(game.is_from_start() && !words.is_empty());
    [start].into_iter().chain(words).skip(skipped).collect::<Vec<_>>().join(" ")
}

/// The end of the page's address that opens `game`.
pub(crate) fn address_of(game: &Game) -> String {
    let mut tree = MoveTree::new(*game.start());
    for (parent, &square) in game.moves().iter().enumerate() {
        tree.add(parent, square).expect("a game's moves are legal");
    }
    format!("#v=1&rules={}&game={}", game.start().rules(), link(&tree).replace(' ', "+"))
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn ask(session: &mut Session, mut request: Value) -> Value {
        request["rules"] = "codingame".into();
        request["notation"] = "names".into();
        let mut last = String::new();
        session.answer(&request.to_string(), &AtomicBool::new(false), &mut |text| last = text);
        serde_json::from_str(&last).unwrap()
    }

    #[test]
    fn any_tree_is_read_back_from_its_pgn_and_from_its_link() {
        let session = &mut Session::new(Engine::new());
        let mut rng = fastrand::Rng::with_seed(1);
        for start in ["", "9/9/9/9/4x4/9/9/9/9 o 1 e5"].repeat(100) {
            let mut tree = MoveTree::new(Position::parse(start, Rules::Codingame).unwrap());
            for _ in 0..rng.usize(..80) {
                let parent = rng.usize(tree.nodes.len().saturating_sub(4)..tree.nodes.len());
                let square = tree.nodes[parent].position.random_move(&mut rng).unwrap();
                tree.add(parent, square).unwrap();
            }
            for text in [pgn::write_tree(&tree, &[]), link(&tree)] {
                let found = reading::games(&text, Rules::Codingame, Notation::Names).unwrap();
                let read = MoveTree::of(&found[0].named).unwrap();
                assert!(
                    read.words() == tree.words() && read.main_line() == tree.main_line(),
                    "{text}"
                );
                let reply = ask(session, json!({"type": "read", "text": text}));
                assert_eq!(reply["reply"]["nodes"].as_array().unwrap().len(), tree.nodes.len());
            }
        }
    }

    #[test]
    fn a_match_file_may_be_cut_anywhere_in_its_last_game() {
        let whole = include_str!("../../tests/data/v1.jsonl").trim_end();
        let earlier = whole.lines().count() - 2;
        for cut in whole.rfind('\n').unwrap()..whole.len() {
            let games = reading::games(&whole[..cut], Rules::Standard, Notation::Names);
            assert_eq!(games.unwrap().len(), earlier, "{cut}");
        }
    }

    #[test]
    fn every_request_gets_a_reply_or_an_error() {
        let session = &mut Session::new(Engine::new());
        let mut rng = fastrand::Rng::with_seed(2);
        let kinds = ["expand", "play", "setup", "read", "write", "analyse", "judge", "review", "x"];
        let texts =
            ["e5 (a1 (b2)) d6", "1. ((e5", "{\"format\"", "xo.", "", "é", "1. e5 (1. e5 e5)"];
        let mut replies = 0;
        for _ in 0..300 {
            let mut number = || *rng.choice(&[0, 1, 40, 48, 81, 200]).unwrap();
            let mut request = json!({
                "moves": [[number() / 40, number()]], "square": number(), "last": number(),
                "node": number(), "squares": [number(), number()], "side": "o", "time_ms": 1,
                "players": [null, "o"],
            });
            request["type"] = kinds[rng.usize(..kinds.len())].into();
            request["text"] = texts[rng.usize(..texts.len())].into();
            request["cells"] = request["text"].clone();
            let answer = ask(session, request);
            assert!(answer["reply"].is_object() != answer["error"].is_string(), "{answer}");
            replies += usize::from(answer["reply"].is_object());
        }
        assert!(replies > 50);
    }
}
