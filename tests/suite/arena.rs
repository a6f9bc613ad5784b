//! Matches between players that behave.

use std::collections::HashSet;

use ninefold::{Position, Rules, Symmetry};
use serde_json::Value;

use crate::support::{BINARY, Folder, run, table, wait_until};

pub const RANDOM: &str = "--engine builtin=random name=a --engine builtin=random name=b";

pub fn games(folder: &Folder, file: &str) -> Vec<Value> {
    folder.read(file).lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The games of some files, without their times, in a fixed order.
fn sorted_games(folder: &Folder, files: &[&str]) -> Vec<String> {
    let essence = |game: Value| {
        ["round", "x", "moves", "scores", "result"].map(|field| game[field].to_string()).concat()
    };
    let mut all: Vec<String> =
        files.iter().flat_map(|file| games(folder, file)).map(essence).collect();
    all.sort();
    all
}

#[test]
fn statistics_match_the_reference_values() {
    for row in table("statistics") {
        let stats = run(&format!(
            "stats --counts {} --sprt model={} elo0={} elo1={} --json",
            row[3], row[0], row[1], row[2]
        ))
        .json();
        for (field, expected) in
            ["llr", "elo", "elo_error", "nelo", "nelo_error", "los"].into_iter().zip(&row[4..])
        {
            assert!(
                (stats[field].as_f64().unwrap() - expected.parse::<f64>().unwrap()).abs() < 0.01,
                "{field} of {row:?}: {stats}"
            );
        }
    }
}

#[test]
fn degenerate_results_give_no_false_certainty() {
    for counts in ["0,0,0,0,50", "0,0,50,0,0", "0,0,0,0,1", "0,0,0"] {
        let command = format!("stats --counts {counts} --sprt elo0=0 elo1=5");
        assert!(!run(&command).ok().stdout.contains("NaN"));
        assert!(run(&format!("{command} --json")).json()["elo_error"].is_null());
    }
    assert!(run("stats --counts 0,0,0,0,1 --sprt model=logistic elo0=-900 elo1=900 --json").json()["verdict"].is_null());
    for sprt in [
        "elo0=5 elo1=5",
        "elo0=0",
        "elo0=0 elo1=nan",
        "elo0=0 elo1=5 alpha=0",
        "elo0=0 elo1=5 model=other",
    ] {
        run(&format!("stats --counts 1,2,3 --sprt {sprt}")).fails(2, "error");
    }
}

#[test]
fn every_kind_of_player_plays_legal_games_under_every_rule_set() {
    for rules in [Rules::Standard, Rules::Codingame, Rules::Classic] {
        let folder = Folder::new();
        let players = format!(
            "-engine 'cmd={BINARY}' name=ugi nodes=300 -engine builtin=mcts depth=2 -engine builtin=random \
             -engine 'cmd={BINARY}' name=cg proto=codingame 'args=codingame --nodes 300 --rules {rules}' st=20"
        );
        let stats = folder
            .run(&format!(
                "match {players} -rounds 1 -concurrency 2 -rules {rules} -out g -log file=log -json"
            ))
            .json();
        assert!(
            stats["games"] == 12
                && stats["players"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|p| p["forfeits"].as_object().unwrap().is_empty())
        );
        for game in games(&folder, "g") {
            let outcome = Position::parse(&game["moves"].to_string(), rules)
                .unwrap()
                .outcome()
                .unwrap()
                .to_string();
            assert_eq!(
                game["result"],
                outcome.replace("the game is drawn", "draw").replace(" has won", "").to_lowercase()
            );
            assert!(["times_ms", "scores"].iter().all(|list| game[list].as_array().unwrap().len()
                == game["moves"].as_array().unwrap().len()));
        }
        assert!(folder.read("log").contains(&format!("< setoption name Rules value {rules}\n")));
        assert!(folder.run("stats g").ok().stdout.contains("  # name"));
    }
    assert_eq!(
        run(&format!(
            "match {RANDOM} --engine builtin=random --tournament gauntlet --rounds 3 --json"
        ))
        .json()["games"],
        12
    );
}

#[test]
fn default_openings_are_paired_and_distinct_up_to_symmetry() {
    let folder = Folder::new();
    folder.run(&format!("match {RANDOM} --rounds 300 --out g")).ok();
    let opening = |game: &Value| {
        format!("{}", Value::from(&game["moves"].as_array().unwrap()[..4]))
            .parse::<Position>()
            .unwrap()
    };
    let mut seen = HashSet::new();
    for pair in games(&folder, "g").chunks(2) {
        assert!(opening(&pair[0]) == opening(&pair[1]) && pair[0]["x"] == pair[1]["o"]);
        assert!(seen.insert(
            Symmetry::ALL.map(|s| opening(&pair[0]).transformed(s).key()).into_iter().min()
        ));
    }
    assert!(
        run(&format!("match {RANDOM} --rounds 20 --openings plies=1"))
            .ok()
            .stderr
            .contains("the 15 distinct openings have run out")
    );
}

#[test]
fn openings_come_from_a_file() {
    let folder = Folder::new();
    let made = folder.run("openings --count 3 --nodes 500 --seed 1").ok().stdout;
    folder.write("book", format!("Book\r\n{made}9/9/9/9/9/9/9/9/o8 x 1 a1\r\n"));
    folder.run(&format!("match --engine 'cmd={BINARY}' nodes=9 --engine builtin=random --openings file=book --rounds 4 --out g")).ok();
    let games = games(&folder, "g");
    assert!(
        games[2]["moves"]
            .to_string()
            .replace('"', "")
            .replace(',', " ")
            .contains(made.lines().nth(1).unwrap())
    );
    assert!(games[7]["fen"] == "9/9/9/9/9/9/9/9/o8 x 1 a1" && games[7]["reason"] == "normal");
    folder.write("book", "e5 d6 b8 e4\n");
    folder.run("match --depth 1 --hash 1 --rounds 1 --openings file=book plies=2 --out cut").ok();
    let scores = &self::games(&folder, "cut")[0]["scores"];
    assert!(scores[1].is_null() && scores[2].is_number(), "{scores}");
    folder.write("book", "e5\ne5 e5\n");
    folder.run("match --openings file=book").fails(1, "book, line 2");
}

#[test]
fn shards_merge_to_the_whole_match() {
    let folder = Folder::new();
    let command = "match --engine builtin=alphabeta option.Level=3 --engine builtin=mcts --each nodes=200 option.Hash=1 --rounds 7 --json";
    let whole = folder.run(&format!("{command} --out whole --concurrency 2")).json();
    for shard in 1..=3 {
        folder.run(&format!("{command} --shard {shard}/3 --out s{shard}")).ok();
    }
    assert_eq!(folder.run("stats s3 s1 s2 s1 --json").json(), whole);
    assert_eq!(sorted_games(&folder, &["s1", "s2", "s3"]), sorted_games(&folder, &["whole"]));
    folder.run(&format!("{command} --seed 1 --shard 1/7 --out other")).ok();
    folder.write("rerun", forfeited_at_once(&folder.read("s2")));
    folder.run("stats s2 rerun").fails(1, "two runs of one match");
    folder.run("stats s2 other").fails(1, "differ in seed");
}

#[test]
fn an_sprt_ends_at_the_same_pair_however_many_games_run_at_once() {
    let command = "match --engine builtin=alphabeta depth=1 option.Hash=1 --engine builtin=random --sprt elo0=0 elo1=50 --json";
    let alone = run(command).json();
    assert!(alone["verdict"] == "H1" && alone["games"].as_u64().unwrap() < 200);
    let crowded = run(&format!("{command} --concurrency 200"));
    assert!(crowded.stderr.contains("200 threads will share"));
    assert_eq!(crowded.json(), alone);
}

#[test]
fn stats_applies_another_test_to_all_the_games() {
    let folder = Folder::new();
    let command = "match --engine builtin=alphabeta depth=1 option.Hash=1 --engine builtin=random --rounds 30 --sprt elo0=0 elo1=200";
    for shard in 1..=2 {
        folder.run(&format!("{command} --shard {shard}/2 --out s{shard}")).ok();
    }
    assert!(folder.run("stats s1 s2").ok().stderr.contains("after the verdict are not counted"));
    assert_eq!(folder.run("stats s1 s2 --sprt elo0=0 elo1=1 --json").json()["games"], 60);
    let half = folder.run("stats s1 --sprt elo0=0 elo1=1").ok();
    assert!(half.stderr.contains("30 of the match's 60 games"));
}

/// The header and first game of a match file, if that game had been lost before its first move.
fn forfeited_at_once(file: &str) -> String {
    let lines: Vec<&str> = file.lines().collect();
    let mut game: serde_json::Value = serde_json::from_str(lines[1]).unwrap();
    game["moves"] = serde_json::json!([]);
    game["result"] = "x".into();
    game["reason"] = "crash".into();
    format!("{}\n{game}\n", lines[0])
}

#[test]
fn a_match_resumes_however_its_file_was_left() {
    let folder = Folder::new();
    let command = format!("match {RANDOM} --rounds 4 --sprt elo0=0 elo1=12.100000000000001");
    folder.run(&format!("{command} --out whole --pgnout missing/p")).fails(1, "missing/p");
    folder.run(&format!("{command} --out whole")).ok();
    let start = folder.read("whole").lines().take(4).collect::<Vec<_>>().join("\n");
    for end in [
        "",
        "\r\n\r\n",
        "\n{\"round\":2,\"moves\":[\n",
        "\n{\"scores\":[-",
        "\n{\"ro\0\0\0",
        "\n\0\0\0",
    ] {
        folder.write("g", start.clone() + end);
        folder.run(&format!("{command} --out g --resume")).ok();
        assert_eq!(sorted_games(&folder, &["g"]), sorted_games(&folder, &["whole"]), "{end:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{start}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("g", &utf16);
    folder.run(&format!("{command} --out g --resume")).fails(1, "UTF-16");
    assert_eq!(folder.bytes("g"), utf16);
}

#[test]
fn a_killed_match_resumes_to_exactly_its_games() {
    let folder = Folder::new();
    let command = format!("match {RANDOM} --rounds 1500 --concurrency 2 --out g --pgnout p");
    // Nobody reads its stdout, so it stalls long before the end.
    let mut child = folder.spawn(&command);
    wait_until(|| folder.bytes("g").len() > 20_000);
    child.kill().unwrap();
    child.wait().unwrap();
    let records = folder.bytes("g");
    let pgn = folder.bytes("p");
    folder.write("g", [&records[..], br#"{"round":7,"x":"a"#].concat());
    folder.write("p", &pgn[..pgn.len() / 2]);

    folder.run(&command).fails(1, "already exists");
    folder.run(&format!("{command} --resume --rules codingame")).fails(1, "other settings: rules");
    let resumed = folder.run(&format!("{command} --resume --json")).json();
    assert_eq!(
        resumed,
        folder.run(&format!("match {RANDOM} --rounds 1500 --out whole --json")).json()
    );
    assert_eq!(sorted_games(&folder, &["g"]), sorted_games(&folder, &["whole"]));
    assert_eq!(folder.run("show --as fen --file p").ok().stdout.lines().count(), 3000);

    folder.write("notes", "precious");
    folder.run(&format!("match {RANDOM} --out notes --resume")).fails(1, "not a match file");
    assert_eq!(folder.read("notes"), "precious");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_finished_games_readable() {
    let folder = Folder::new();
    let script =
        format!("trap '' XFSZ; ulimit -f 20; exec '{BINARY}' match {RANDOM} --rounds 100 --out g");
    let output = std::process::Command::new("sh")
        .args(["-c", &script])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("g: cannot write")
    );
    assert_eq!(folder.run("stats g --json").json()["games"], games(&folder, "g").len());
    assert!(games(&folder, "g").len() > 5);
}

#[test]
fn a_match_has_as_many_games_as_were_asked_for() {
    for (flags, count) in [
        ("--games 100", 100),
        ("--games 7", 7),
        ("-games 10 -repeat", 10),
        ("-games 2 -rounds 3", 6),
    ] {
        assert_eq!(
            run(&format!("match {RANDOM} {flags} --json")).json()["games"],
            count,
            "{flags}"
        );
    }
    run(&format!("match {RANDOM} --games 100 --rounds 2")).fails(2, "not both");
}

#[test]
fn a_flag_of_fastchess_that_would_change_the_match_is_refused() {
    for flags in ["-config file=x", "-epdout file=x", "-variant fischerandom", "-tb x", "-wait 5"] {
        run(&format!("match {flags}")).fails(2, "unexpected argument");
    }
}

#[test]
fn a_path_may_look_like_a_setting() {
    let folder = Folder::new();
    let players = format!("--engine 'cmd={BINARY}' nodes=1 --engine builtin=random --rounds 1");
    for paths in [["level=3.jsonl", "notation=a.pgn", "level=3.txt"], ["file=a", "./file=b", "x=y"]]
    {
        let [out, pgn, log] = paths;
        folder.run(&format!("match {players} --out {out} --pgnout {pgn} --log {log}")).ok();
        assert!(paths.iter().all(|path| !folder.bytes(path).is_empty()), "{paths:?}");
    }
}

/// A move may be late by any amount here. What is held to the clock is the sum that each was told.
#[test]
fn a_whole_game_is_played_on_a_running_clock() {
    let folder = Folder::new();
    let players = format!("--engine 'cmd={BINARY}' name=timed --engine builtin=mcts");
    let clock = "--each tc=0.5+0.01 timemargin=60000 option.Hash=1";
    folder.run(&format!("match {players} {clock} --games 1 --rounds 1 --out g --log log")).ok();
    let game = &games(&folder, "g")[0];
    assert!(game["reason"] == "normal" && game["x"] == "timed", "{game}");
    let spent = game["times_ms"].as_array().unwrap().iter().skip(4).step_by(2);
    let spent: Vec<i64> = spent.map(|time| time.as_i64().unwrap()).collect();
    let log = folder.read("log");
    let told = log.split("go p1time ").skip(1).map(|rest| rest.split(' ').next().unwrap());
    let told: Vec<i64> = told.map(|time| time.parse().unwrap()).collect();
    assert!(told[0] == 500 && told.len() == spent.len() && told.len() > 5, "{log}");
    for (clock, spent) in told.windows(2).zip(spent) {
        // Both are cut to whole milliseconds.
        assert!(((clock[0] - spent).max(0) + 10 - clock[1]).abs() <= 1, "{told:?}");
    }
}
