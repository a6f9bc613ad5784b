//! Growing, keeping, joining and using books. No test depends on what a search makes of a position.

use ninefold::{Position, Record, Rules};
use serde_json::Value;

use crate::support::{Folder, path, table, wait_until};

const QUICK: &str = "--nodes 300 --threads 1 --seed 1 --json";

fn folder_with_sample() -> Folder {
    let folder = Folder::new();
    folder.write("b", std::fs::read(path("tests/data/v1.book")).unwrap());
    folder
}

fn moves(shown: &Value) -> &Vec<Value> {
    shown["moves"].as_array().unwrap()
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Checks each proof in `moves`, which are as `book show` gives them, against a row of `solved.tsv`.
fn count_proofs(moves: &[Value], solved: &str) -> usize {
    let proven = moves.iter().filter(|own| !own["proven"].is_null());
    let check = |own: &&Value| {
        let claim = format!("{}:{}", word(&own["move"]), &word(&own["proven"])[..1]);
        assert!(solved.split(' ').any(|known| known == claim), "{claim} in {solved}");
    };
    proven.inspect(check).count()
}

#[test]
fn a_book_of_version_1_opens_with_its_changes_and_goes_on() {
    let folder = folder_with_sample();
    let shown = folder.run("book show --book b --json").json();
    let best = &moves(&shown)[0];
    assert_eq!(
        format!("{} {} {}", shown["rules"], shown["positions"], best),
        r#""codingame" 13 {"move":"e5","score_cp":188,"proven":null,"positions":10,"pv":["e5","d4","a1","b3","e7"]}"#
    );
    let grown = folder.run(&format!("book grow b --positions 5 {QUICK}")).json();
    let added = 5 - grown["refreshed"].as_u64().unwrap();
    assert_eq!(grown["positions"], shown["positions"].as_u64().unwrap() + added);
}

#[test]
fn growth_goes_on_and_backs_its_values_up_to_any_position_above() {
    let folder = Folder::new();
    assert_eq!(folder.run(&format!("book grow b --positions 40 {QUICK}")).json()["positions"], 40);
    let root = folder.run("book show --book b --json").json();
    let first = word(&moves(&root)[0]["move"]);
    let under = folder
        .run(&format!("book grow b {first} --positions 30 --nodes 300 --threads 2 --json"))
        .json();
    let root = folder.run("book show --book b --json").json();
    assert!(root["positions"] == 70 && moves(&root).len() == 81);
    let own = moves(&root).iter().find(|own| own["move"] == first).unwrap();
    assert_eq!(own["score_cp"], -moves(&under)[0]["score_cp"].as_i64().unwrap());
    assert!(own["positions"].as_u64() > Some(30));

    let other = format!("--eval-file {}", path("tests/data/v1.nnue"));
    let again = folder.run(&format!("book grow b --positions 1 {other} {QUICK}")).json();
    assert!(again["refreshed"] == 1 && moves(&again).iter().all(|own| own["positions"] == 0));
}

#[test]
fn a_killed_run_keeps_what_it_had_saved_and_admits_no_second_one() {
    let folder = Folder::new();
    let positions =
        || folder.run("book show --book b --json").json()["positions"].as_u64().unwrap();
    let mut child = folder.spawn("book grow b --nodes 2000 --threads 1");
    wait_until(|| !folder.bytes("b").is_empty() && positions() > 1);
    folder.run("book grow b --positions 1").fails(1, "another run");
    let seen = positions();
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = positions();
    folder.write("b", [folder.bytes("b"), vec![7; 11]].concat());
    assert!(kept >= seen);
    assert_eq!(
        folder.run(&format!("book grow b --positions 3 {QUICK}")).json()["positions"],
        kept + 3
    );
}

#[test]
fn a_damaged_or_foreign_book_or_one_for_other_rules_is_left_as_it_is() {
    let folder = folder_with_sample();
    let good = folder.bytes("b");
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (bytes, cause) in [
        (flipped(good.len() - 9), "bad: it is damaged"),
        (flipped(12), "bad: it has version 3"),
        (good[..50].to_vec(), "bad: it is cut off"),
        (b"e5 d6\n".to_vec(), "bad: this is not a Ninefold book"),
        (good.clone(), "this book is for codingame rules, not standard"),
    ] {
        folder.write("bad", &bytes);
        for command in [
            "book grow bad --rules standard --positions 1",
            "book show --book bad --rules standard",
            "book merge bad --builtin standard",
            "book export --book bad --side x --rules standard",
            "solve e5 --book bad --nodes 9 --hash 1",
            "codingame --book bad --rules standard --hash 1",
        ] {
            folder.run(command).fails(1, cause);
            assert_eq!(folder.bytes("bad"), bytes, "{command}");
        }
    }
    folder.run("book merge b b --max-bytes 100").fails(1, "would cut it");
}

#[test]
fn a_slip_on_the_command_line_gets_advice_and_makes_no_file() {
    let folder = folder_with_sample();
    folder.run("book show b e5").fails(1, "b is a book and not a position; name it with --book");
    folder.run("book grow e5 d4 --positions 1").fails(1, "e5 is a move");
    assert!(!folder.path("e5").exists());
    folder.run("analyse --book b e5 --hash 1").fails(1, "pass --rules codingame");
    folder.run("book export --book b --side o --plies 1").fails(1, "has no move for O");
    let merged = folder.run("book merge small b --max-bytes 1").ok();
    assert!(merged.stdout.contains("has 0 of the 13 positions"));
}

#[test]
fn shards_search_different_positions_and_their_merger_holds_all() {
    let folder = Folder::new();
    folder.run(&format!("book grow 1 e5 d6 a9 --positions 150 {QUICK}")).ok();
    folder.write("2", folder.bytes("1"));
    for shard in [1, 2] {
        folder
            .run(&format!("book grow {shard} e5 d6 a9 --positions 100 --shard {shard}/2 {QUICK}"))
            .ok();
    }
    let merged = folder.run("book merge all 1 2 --json").json()["positions"].as_u64().unwrap();
    assert!((320..=350).contains(&merged), "{merged}");
    assert_eq!(folder.run("book merge all 2 1 --json").json()["positions"], merged);

    folder.run("book merge small all --max-bytes 2000").ok();
    let [all, small] = ["all", "small"]
        .map(|book| folder.run(&format!("book show e5 d6 a9 --book {book} --json")).json());
    assert!((1850..=2000).contains(&folder.bytes("small").len()));
    assert_eq!(moves(&all)[0]["score_cp"], moves(&small)[0]["score_cp"]);
}

#[test]
fn proofs_that_are_grown_or_stopped_or_sharded_agree_with_solved_positions() {
    let mut restarts = 0;
    for (number, row) in table("solved").iter().step_by(28).enumerate() {
        let (rules, solved) = [("standard", &row[1]), ("codingame", &row[2])][number % 2];
        let position = format!("{} --rules {rules} --threads 1 --hash 1 --json", row[0]);
        let folder = Folder::new();
        let grown =
            folder.run(&format!("book grow grown {position} --nodes 2000 --positions 500")).json();
        assert!(count_proofs(moves(&grown), solved) > 0);

        for shard in [1, 2] {
            folder
                .run(&format!("solve {position} --book {shard} --shard {shard}/2 --nodes 500"))
                .ok();
        }
        folder.run("book merge all 1 2").ok();
        let solve =
            || folder.run(&format!("solve {position} --book all --all-moves --nodes 20000")).json();
        let mut solution = solve();
        while solution["moves"].as_object().unwrap().values().any(|value| value == "unknown") {
            solution = solve();
            restarts += 1;
            assert!(restarts < 100);
        }
        let best = ["w", "d", "l"]
            .into_iter()
            .find(|value| solved.contains(&format!(":{value}")))
            .unwrap();
        assert!(word(&solution["value"]).starts_with(best));
        assert!(solved.contains(&format!("{}:{best}", word(&solution["bestmove"]))));
        folder.run("book merge all grown").ok();
        let shown = folder.run(&format!("book show {} --book all --json", row[0])).json();
        assert_eq!(count_proofs(moves(&shown), solved), solved.split(' ').count());
    }
}

#[test]
fn the_engine_plays_from_a_book_only_when_asked_to_and_analysis_shows_it() {
    let folder = folder_with_sample();
    let go = |options: &str| {
        let setup = "setoption name Rules value codingame\nsetoption name BookFile value b\n";
        folder
            .feed("ugi", format!("{setup}{options}\nposition startpos\ngo nodes 500\n"))
            .ok()
            .stdout
    };
    let own = "setoption name OwnBook value true";
    assert!(go(own).contains(" nodes 0 ") && !go("").contains(" nodes 0 "));
    assert!(!go(&format!("{own}\nsetoption name Level value 9")).contains(" nodes 0 "));
    let refused = go(&format!("{own}\nsetoption name Rules value standard"));
    assert!(
        refused.contains("error: BookFile: this book is for codingame")
            && !refused.contains("0000")
    );

    // No search would end within the tests' patience.
    assert_eq!(folder.feed("codingame --book b --time 1h", "-1 -1\n0\n").ok().stdout, "4 4\n");
    let play =
        "play --rules codingame --book b --level 10 --time 1h --x engine --o human --first x";
    assert!(folder.feed(play, "quit\n").ok().stdout.contains("X played e5"));

    let analyse =
        |flags| folder.run(&format!("analyse --rules codingame --nodes 9 --json {flags}")).json();
    assert_eq!(
        analyse("--book b")["book"],
        folder.run("book show --book b --json").json()["moves"]
    );
    assert!(analyse("")["book"].is_array() && analyse("--no-book")["book"].is_null());
}

#[test]
fn a_repertoire_has_one_move_for_its_side_and_every_image_of_the_replies() {
    let folder = folder_with_sample();
    let lines = folder.run("book export --book b --side x --plies 5 --as jsonl").objects();
    let mut fens: Vec<&str> = lines.iter().map(|line| word(&line["fen"])).collect();
    for line in &lines {
        let position = Position::parse(word(&line["fen"]), Rules::Codingame).unwrap();
        assert!(position.is_legal(word(&line["move"]).parse().unwrap()));
        assert!([0, 2, 4].contains(&line["moves"].as_array().unwrap().len()));
    }
    assert_eq!(fens.iter().filter(|fen| fen.contains(" x 2 ")).count(), 4);
    fens.sort_unstable();
    fens.dedup();
    assert_eq!(fens.len(), lines.len());

    let pgn = folder.run("book export --book b --side x --plies 5 --as pgn").ok().stdout;
    let record: Record = pgn.parse().unwrap();
    assert!(record.game().start().rules() == Rules::Codingame && pgn.contains("(2... "), "{pgn}");
}
