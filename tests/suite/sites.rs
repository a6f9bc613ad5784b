//! Games from where people play: CodinGame, uttt.org, uttt.ai and our own page.

use fastrand::Rng;
use ninefold::{Game, Mark, Outcome, Position, Record, Rules};
use serde_json::{Value, json};

use crate::{
    records::{random_game, records, tag},
    support::{feed, path, run},
};

/// What the bots print in `game`: the row from the top and the column, and at first a message.
fn outputs(game: &Game) -> Vec<String> {
    let output = |(ply, square): (usize, String)| {
        let [file, rank] = square.as_bytes() else { panic!("{square}") };
        format!("{} {}{}\n", b'9' - rank, file - b'a', if ply == 0 { " gl hf }" } else { "" })
    };
    game.moves().iter().map(ToString::to_string).enumerate().map(output).collect()
}

fn site_replay(outputs: &[String]) -> Value {
    let frame = |(ply, output)| json!({"agentId": ply % 2, "stdout": output, "view": "{}"});
    let frames = [json!({"agentId": -1, "view": " 0\n"})].into_iter();
    json!({
        "frames": frames.chain(outputs.iter().enumerate().map(frame)).collect::<Vec<_>>(),
        "agents": [{"index": 1, "codingamer": null, "arenaboss": {"nickname": "bo"}}, {"index": 0, "codingamer": {"pseudo": "ann"}}],
    })
}

fn sdk_replay(outputs: &[String]) -> Value {
    let of = |agent: usize| {
        let own =
            outputs.iter().enumerate().map(|(ply, output)| (ply % 2 == agent).then_some(output));
        [None].into_iter().chain(own).collect::<Vec<_>>()
    };
    json!({
        "outputs": {"0": of(0), "1": of(1), "referee": ["1 1"]},
        "agents": [{"index": 0, "name": "ann"}, {"index": 1, "name": "bo"}],
    })
}

fn console(outputs: &[String]) -> String {
    let turn = |(ply, output)| {
        format!(
            "Standard Error Stream:\n3 3\ndepth 9\nStandard Output Stream:\n{output}Game Summary:\nann played\n{ply:02}\n57\n"
        )
    };
    outputs.iter().enumerate().map(turn).collect()
}

fn read(flags: &str, file: impl Into<Vec<u8>>) -> Vec<Record> {
    records(&feed(&format!("show --games - --as pgn {flags}"), file).ok().stdout)
}

#[test]
fn a_codingame_game_is_the_same_in_every_form() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3 {
        let game = random_game(&mut rng);
        let outputs = &outputs(&game);
        let mut large = site_replay(outputs);
        large["frames"][0]["view"] = "#".repeat(2 << 20).into();
        for (flags, file, is_named) in [
            ("", site_replay(outputs).to_string(), true),
            ("", format!("{:#}", json!({"success": site_replay(outputs)})), true),
            ("", format!("\u{feff}{large}"), true),
            ("", format!("A lost game\n{}", site_replay(outputs)), true),
            ("--notation board-cell", sdk_replay(outputs).to_string(), true),
            ("", format!("{:#}", json!([sdk_replay(outputs)])), true),
            ("", console(outputs).replace('\n', "\r\n"), false),
            ("--notation codingame", console(outputs), false),
            ("--notation codingame", outputs.concat(), false),
        ] {
            let [record] = &read(flags, file)[..] else { panic!("{flags}") };
            assert_eq!((record.game(), record.result()), (&game, game.position().outcome()));
            assert!(record.to_string().contains("[%message gl hf }]"), "{record}");
            let names = [Mark::X, Mark::O].map(|mark| record.player(mark));
            assert_eq!(names, [Some("ann"), Some("bo")].map(|name| name.filter(|_| is_named)));
        }
        assert_eq!(console(outputs).parse::<Game>().as_ref(), Ok(&game));
        assert_eq!(read("", format!("{0}\n{0}\n", site_replay(outputs))).len(), 2);
    }
}

#[test]
fn whatever_follows_the_first_row_and_column_is_a_message() {
    for message in ["gl hf", "0.5 12", "50% 12", "1200", "e5"] {
        let record = &read("--notation codingame", format!("4  4 {message}\n3 3\n"))[0];
        assert_eq!(record.game(), &Game::parse("e5 d6", Rules::Codingame).unwrap(), "{message}");
    }
    let french = "Sortie standard\u{a0}:\n4 4\nRésumé du jeu :\ntimeoutKing a joué\n";
    assert_eq!(read("", french)[0].result(), None);
}

#[test]
fn a_codingame_forfeit_has_its_reason() {
    let opening = &outputs(&random_game(&mut Rng::with_seed(2)))[..7];
    let illegal = [opening, &opening[..1]].concat();
    let mut late = site_replay(opening);
    let last = json!({"agentId": 1, "gameInformation": "Timeout: the program did not provide 1 input lines"});
    late["frames"].as_array_mut().unwrap().push(last);
    let mut dropped = sdk_replay(opening);
    dropped["scores"] = json!({"0": 0, "1": -1});
    for (file, termination) in [
        (site_replay(&illegal).to_string(), "rules infraction"),
        (console(&illegal), "rules infraction"),
        (late.to_string(), "time forfeit"),
        (console(opening) + "Game Summary:\nbo timeout!\n", "time forfeit"),
        (dropped.to_string(), "abandoned"),
    ] {
        let record = &read("", file)[0];
        assert_eq!(
            (record.game().moves().len(), record.result()),
            (7, Some(Outcome::Win(Mark::X)))
        );
        assert_eq!(tag(record, "Termination").unwrap(), termination);
    }
    assert_eq!(read("", console(opening))[0].result(), None);
    feed("show --games -", console(&[&illegal, opening].concat())).fails(1, "move 8");
    feed("show --games -", r#"{"frames": []}"#).fails(1, "no bot prints a move");
}

#[test]
fn the_records_and_links_of_uttt_org_are_obeyed() {
    let start = "........./........./........./........./....x..../........./........./........./......... o 5";
    let expected = "e5 d6 b9".parse::<Position>();
    let encoded = start.replace('/', "%2F").replace(' ', "+");
    for text in [
        format!("[X \"ann\"]\n[O \"bo\"]\n[Position \"{start}\"]\n\n1. 5-1 1-2 1-0"),
        format!("[Position \"{start}\"] d6 b9"),
        "[X \"ann\"]\n\n1. 5-5 5-1 2. 1-2 ½-½".into(),
        "https://uttt.org/analysis?moves=5-5+5-1+1-2".into(),
        format!("see uttt.org/analysis?position={encoded}&moves=5-1%201-2."),
    ] {
        assert_eq!(text.parse::<Position>(), expected, "{text}");
    }
    for start in [&start[1..], &start.replace(" 5", " 4"), &start.replace(" o", " x"), "?"] {
        assert!(format!("[Position \"{start}\"] 5-1").parse::<Position>().is_err(), "{start}");
    }
}

#[test]
fn a_link_brings_its_own_notation_rules_and_place() {
    let fen = |moves: &str| format!("{}\n", moves.parse::<Position>().unwrap());
    for notation in ["codingame", "board-cell"] {
        let command =
            format!("show --as fen --notation {notation} https://uttt.ai/?actions=x40o36");
        assert_eq!(run(&command).ok().stdout, fen("e5 d6"));
    }
    let sample = std::fs::read_to_string(path("web/test/samples/v1-link.txt")).unwrap();
    let link = format!("http://127.0.0.1:9009/{}", sample.trim());
    for text in [
        sample.clone(),
        link.clone(),
        format!("Look ({link}), and then e4."),
        format!("<{}>", link.replace('&', "&amp;")),
    ] {
        assert_eq!(text.parse(), Position::parse("e5 f4 h2", Rules::Codingame), "{text}");
        assert_eq!(feed("show --as fen --file -", text).ok().stdout, fen("e5 f4 h2"));
    }
    for (text, cause) in [
        (link.replace("32.16", "32.17"), "no move of its game"),
        (link.replace("32.16", "3x"), "no move of its game"),
        (link.replace("v=1", "v=9"), "version '9'"),
        (format!("{link} {link}"), "there are two"),
        ("https://uttt.org/?moves=5-5 5-1".into(), "moves stand beside it"),
        (format!("e5 d6 (see {link})"), "moves stand beside it"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn no_damage_to_a_game_from_a_site_causes_a_panic() {
    let mut rng = Rng::with_seed(3);
    let outputs = &outputs(&random_game(&mut rng))[..6];
    let link = std::fs::read_to_string(path("web/test/samples/v1-link.txt")).unwrap();
    let annotated = "{a} 1. e5! {+0.35 0.020s} ({b} 1. a1 $2 ({c}) a2) d6 {[%message hi]} 1-0";
    let mut damage = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..rng.usize(..3) {
            let at = rng.usize(..bytes.len());
            bytes[at] = *rng.choice(b"01489 \n(){}.%&=#xo-\xe9").unwrap();
        }
        String::from_utf8_lossy(&bytes).into_owned()
    };
    for text in [&console(outputs), &link, annotated] {
        let read: Vec<Record> = (0..3000).filter_map(|_| damage(text).parse().ok()).collect();
        assert!(read.len() > 1000);
        for record in read {
            assert_eq!(
                record.to_string().parse::<Record>().unwrap().to_string(),
                record.to_string()
            );
        }
    }
    for replay in [site_replay(outputs), sdk_replay(outputs)] {
        for _ in 0..30 {
            assert!(feed("show --games - --as pgn", damage(&replay.to_string())).status <= 1);
        }
    }
}
