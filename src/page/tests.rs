//! Requests and their answers, as JSON.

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
    let mut titles =
        |text: &str| ask(session, json!({"type": "read", "text": text}))["reply"]["titles"].clone();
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
    let texts = ["e5 (a1 (b2)) d6", "1. ((e5", "{\"format\"", "xo.", "", "é", "1. e5 (1. e5 e5)"];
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
