//! The library's side of the browser board: JSON in and JSON out, whichever host carries it.
//!
//! A request has an `id`. It gets any number of `{id, progress}`, and then one `{id, reply}` or
//! `{id, error}`.

mod reading;
mod reply;
mod request;
mod thinking;
mod tree;

use std::sync::atomic::AtomicBool;

use serde::Deserialize;
use serde_json::json;

use self::{
    reading::Found,
    reply::{PositionReply, Reply, TreeReply},
    request::{Message, Moves, Request},
    thinking::Thinker,
};
use crate::{
    engine::{Engine, EngineError},
    game::{ByMark, Game, Mark, Position, Rules, Setup, Square},
    notation::{Notation, ParseError, Problem},
    records::{ReadError, Record, link},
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
    #[error(transparent)]
    Read(#[from] ReadError),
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
        picture: svg::board(&position, notation, &[]),
    })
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
            let mut positions = vec![Position::parse(start, Rules::Codingame).unwrap()];
            let mut moves = Vec::new();
            for _ in 0..rng.usize(..80) {
                let parent = rng.usize(positions.len().saturating_sub(4)..positions.len());
                let square = positions[parent].random_move(&mut rng).unwrap();
                positions.push(positions[parent].after(square));
                moves.push((parent, square.index()));
            }
            let fen = positions[0].to_string();
            let request = json!({"type": "write", "fen": fen, "moves": moves, "node": 0, "players": [null, null]});
            let written = ask(session, request);
            let mut expected: Vec<String> = positions.iter().map(Position::to_string).collect();
            expected.sort();
            for form in ["pgn", "link"] {
                let reply = ask(session, json!({"type": "read", "text": written["reply"][form]}));
                let nodes = reply["reply"]["nodes"].as_array().unwrap();
                let mut fens: Vec<_> =
                    nodes.iter().map(|node| node[1]["fen"].as_str().unwrap()).collect();
                fens.sort_unstable();
                assert_eq!(fens, expected, "{written}");
            }
        }
    }

    #[test]
    fn what_a_game_said_is_still_there_when_it_is_saved_with_more_moves() {
        let session = &mut Session::new(Engine::new());
        let text = "[Event \"Cup\"] {first} 1. e5!? {centre} d6 (1... e4 $2 {side}) 1-0";
        let origin = ask(session, json!({"type": "read", "text": text}))["reply"]["origin"].clone();
        let mut save = |moves: Value| {
            let request = json!({"type": "write", "moves": moves, "node": 0, "players": ["a", "b"], "origin": origin});
            ask(session, request)["reply"]["pgn"].as_str().unwrap().replace('\n', " ")
        };
        let pgn = save(json!([[0, 40], [1, 48], [1, 31], [0, 0]]));
        let moves = "{first} 1. e5 $5 {centre} (1. a1) 1... d6 (1... e4 $2 {side}) 1-0";
        assert!(pgn.starts_with("[Event \"Cup\"]") && pgn.contains(moves), "{pgn}");
        let pgn = save(json!([[0, 40], [1, 31], [1, 48]]));
        assert!(pgn.contains("1... e4 $2 {side} (1... d6) *"), "{pgn}");
    }

    #[test]
    fn a_match_file_may_be_cut_anywhere_in_its_last_game_or_have_a_bad_one() {
        let session = &mut Session::new(Engine::new());
        let whole = include_str!("../../tests/data/v1.jsonl").trim_end();
        let games = whole.lines().count() - 1;
        let mut titles = |text: &str| {
            ask(session, json!({"type": "read", "text": text}))["reply"]["titles"].clone()
        };
        for cut in whole.rfind('\n').unwrap()..whole.len() {
            assert_eq!(titles(&whole[..cut]).as_array().unwrap().len(), games - 1, "{cut}");
        }
        let spoilt = titles(&whole.replacen(r#""moves":["#, r#""moves":["z9","#, 1));
        assert_eq!(spoilt.as_array().unwrap().len(), games);
        assert!(spoilt[0].as_str().unwrap().starts_with("1. Unreadable: line 2: "), "{spoilt}");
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
