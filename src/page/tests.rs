//! Requests and their answers, as JSON.

use serde_json::{Value, json};

use super::*;

/// The last answer. The games of any before it are put in front of its own.
fn ask(mut request: Value) -> Value {
    if request["rules"].is_null() {
        request["rules"] = "codingame".into();
    }
    request["notation"] = "names".into();
    let mut answers: Vec<Value> = Vec::new();
    let mut take = |text: String| answers.push(serde_json::from_str(&text).unwrap());
    Session::new(Engine::new()).answer(&request.to_string(), &AtomicBool::new(false), &mut take);
    let mut last = answers.pop().unwrap();
    if let Some(games) = last.pointer_mut("/reply/games").and_then(Value::as_array_mut) {
        let earlier = answers.iter().flat_map(|own| own["progress"]["games"].as_array().unwrap());
        games.splice(..0, earlier.cloned());
    }
    last
}

fn read(text: &str) -> Value {
    ask(json!({"type": "read", "text": text}))["reply"].take()
}

/// Each node's path from the start, with what is said of it and whether it is in the main line.
fn contents(game: &Value) -> Vec<String> {
    let mut paths = vec![String::new()];
    for step in game["moves"].as_array().unwrap() {
        paths.push(format!("{} {}", paths[step[0].as_u64().unwrap() as usize], step[1]));
    }
    let plies = game["plies"].as_u64().unwrap() as usize;
    let describe = |(node, path)| {
        format!("{path} {} {}", node <= plies, game["annotations"][usize::to_string(&node)])
    };
    let mut all: Vec<String> = paths.iter().enumerate().map(describe).collect();
    all.sort();
    all
}

fn random_game(start: Position, rng: &mut fastrand::Rng) -> Value {
    let plies = rng.usize(1..20);
    let mut positions = vec![start];
    let mut moves = Vec::new();
    let mut annotations = serde_json::Map::new();
    let remarks = ["a & b=c #1", "<b>\"so\"</b> (x)", "a } brace", "two\nlines", "http://a.b/?c=d"];
    for place in 0..plies + rng.usize(..40) {
        let parent = if place < plies { place } else { rng.usize(..positions.len()) };
        let square = positions[parent].random_move(rng).unwrap();
        if !moves.contains(&(parent, square.index())) {
            positions.push(positions[parent].after(square));
            moves.push((parent, square.index()));
        }
        if rng.u8(..8) == 0 {
            let said = json!({"glyphs": [rng.u8(1..20)], "comments": [rng.choice(remarks)]});
            annotations.insert(moves.len().to_string(), said);
        }
    }
    json!({
        "rules": "codingame", "fen": (start.ply() > 0).then(|| start.to_string()), "moves": moves,
        "plies": plies, "annotations": annotations, "players": [rng.choice([None, Some("A \"]")]), null],
        "result": rng.choice([None, Some("o")]), "reason": "resignation", "tags": {},
    })
}

#[test]
fn any_annotated_game_is_read_back_from_its_pgn_and_from_its_link() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for start in ["", "9/9/9/9/4x4/9/9/9/9 o 1 e5"].repeat(100) {
        let game = random_game(Position::parse(start, Rules::Codingame).unwrap(), rng);
        let node = rng.usize(..game["moves"].as_array().unwrap().len());
        let shared = ask(json!({"type": "share", "game": game, "node": node}))["reply"].take();
        for form in ["pgn", "link"] {
            let found = &read(shared[form].as_str().unwrap())["games"][0];
            assert_eq!(contents(found), contents(&game), "{shared}");
            for field in ["rules", "fen", "players", "result"] {
                assert_eq!(found[field], game[field], "{shared}");
            }
        }
        let linked: Position = shared["link"].as_str().unwrap().parse().unwrap();
        assert_eq!(text::fen_with_rules(&linked), shared["fen"]);
    }
}

#[test]
fn a_file_that_passes_through_the_page_loses_nothing() {
    let file = include_str!("../../tests/data/v1-half.pgn").repeat(200);
    let games = read(&file)["games"].take();
    assert_eq!(games.as_array().unwrap().len(), file.matches("[Event").count());
    let written = ask(json!({"type": "write", "games": games}))["reply"]["pgn"].take();
    let direct = |pgn: &str| {
        let games = pgn.split("[Event").skip(1);
        games.map(|rest| format!("[Event{rest}").parse().unwrap()).collect::<Vec<crate::Record>>()
    };
    let as_pgn = |text: &str| direct(text).iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(as_pgn(written.as_str().unwrap()), as_pgn(&file));
}

#[test]
fn a_match_file_may_be_cut_anywhere_in_its_last_game_or_have_a_bad_one() {
    let whole = include_str!("../../tests/data/v1.jsonl").trim_end();
    let games = whole.lines().count() - 1;
    let count = |found: &Value| found["games"].as_array().unwrap().len();
    for cut in (whole.rfind('\n').unwrap()..whole.len()).step_by(7) {
        assert_eq!(count(&read(&whole[..cut])), games - 1, "{cut}");
    }
    let spoilt = read(&whole.replacen(r#""moves":["#, r#""moves":["z9","#, 1));
    assert_eq!(count(&spoilt), games - 1);
    assert!(spoilt["faults"][0].as_str().unwrap().starts_with("line 2: "), "{spoilt}");
}

#[test]
fn a_review_goes_on_from_its_stored_verdicts_in_another_session() {
    let review = |squares: &[u8], known: &[Value]| {
        let mut request = json!({"type": "review", "rules": "classic", "time_ms": 100_000});
        (request["squares"], request["known"]) = (json!(squares), json!(known));
        ask(request)["reply"].take()
    };
    let squares = [10, 9, 0, 20, 2, 1, 18];
    let first = review(&squares[..3], &[]);
    let notes = first["moves"].as_array().unwrap();
    let mut known: Vec<Value> = notes.iter().map(|note| note["verdict"].clone()).collect();
    assert_eq!(review(&squares, &known), review(&squares, &[]));

    known[1]["played"]["score"] = "draw".into();
    assert_eq!(first["moves"][1]["judgement"], "blunder");
    assert_eq!(review(&squares, &known)["moves"][1]["judgement"], "good");
}

#[test]
fn every_ending_says_why_and_a_line_that_won_is_the_winners() {
    let rng = &mut fastrand::Rng::with_seed(3);
    let mut kinds = std::collections::BTreeSet::new();
    for rules in [Rules::Standard, Rules::Codingame].repeat(100) {
        let mut position = Position::new(rules);
        while let Some(square) = position.random_move(rng) {
            position = position.after(square);
        }
        let reply = json!(PositionReply::new(&position, Notation::Names));
        let words = reply["explanation"].as_str().unwrap();
        let boards = reply["board"]["boards"].as_str().unwrap().as_bytes();
        let winner = reply["result"].as_str().unwrap().as_bytes()[0];
        let count = |mark| boards.iter().filter(|&&own| own == mark).count();
        if let Ok([from, to]) = <[u8; 2]>::deserialize(&reply["winning_line"]) {
            let owner = |index| boards[square(index).unwrap().board().index()];
            assert_eq!([from, (from + to) / 2, to].map(owner), [winner; 3], "{position}");
            kinds.insert(words.contains("three boards in a line").then_some("line"));
        } else if winner == b'd' {
            kinds.insert(words.contains("drawn").then_some("draw"));
        } else {
            let score = format!("{} to {}.", count(winner), count(winner ^ b'x' ^ b'o'));
            kinds.insert(words.ends_with(&score).then_some("count"));
        }
    }
    assert!(kinds.into_iter().eq(["count", "draw", "line"].map(Some)));
}

#[test]
fn the_explorer_finds_a_game_in_any_mirror_image() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for symmetry in crate::Symmetry::ALL.repeat(10) {
        let mut game = Game::new(Position::new(Rules::Standard));
        for _ in 0..7 {
            game.play(game.position().random_move(rng).unwrap()).unwrap();
        }
        let letter = |&own: &Square| b'(' + symmetry.square(own, Rules::Standard).index() as u8;
        let line = String::from_utf8(game.moves().iter().map(letter).collect()).unwrap();
        let last = game.undo().unwrap();
        let next = opening::follow(game.position(), &[line.clone(), line[..6].into(), "~".into()]);
        assert_eq!(next, [Some(last.index()), None, None]);
    }
}

#[test]
fn every_request_gets_a_reply_or_an_error() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let kinds = ["expand", "line", "setup", "read", "check", "write", "share", "follow", "x"];
    let texts = ["e5 (a1 (b2)) d6", "1. ((e5", "{\"format\"", "xo.", "", "é", "1. e5 (1. e5 e5)"];
    let mut replies = 0;
    for _ in 0..1000 {
        let mut game = random_game(Position::new(Rules::Codingame), rng);
        let mut number = || *rng.choice(&[0, 1, 40, 48, 81, 200]).unwrap();
        match number() {
            0 => game["plies"] = number().into(),
            1 => game["moves"][0] = json!([number(), number()]),
            40 => game["annotations"][number().to_string()] = json!({"time_ms": 1}),
            _ => {}
        }
        let mut request = json!({
            "game": game, "games": [game], "last": number(), "node": number(), "side": "o",
            "squares": [number(), number()],
        });
        request["type"] = kinds[rng.usize(..kinds.len())].into();
        request["text"] = texts[rng.usize(..texts.len())].into();
        request["cells"] = request["text"].clone();
        request["lines"] = json!([request["text"]]);
        let answer = ask(request);
        assert!(answer["reply"].is_object() != answer["error"].is_string(), "{answer}");
        replies += usize::from(answer["reply"].is_object());
    }
    assert!(replies > 300);
}
