//! A figure is given only where the games support it.

use crate::{
    arena::{RANDOM, games},
    league::row,
    support::{BINARY, Folder, run},
};

const STRONG_AND_WEAK: &str =
    "match --engine builtin=alphabeta depth=3 option.Hash=1 --engine builtin=random";

#[test]
fn repeated_games_are_counted_and_are_no_evidence() {
    let folder = Folder::new();
    let command = "match --engine builtin=alphabeta --engine builtin=alphabeta --depth 1 --hash 1";
    let output = folder.run(&format!("{command} --openings none --sprt elo0=0 elo1=50 --out g"));
    assert!(output.stderr.contains("only repeat their games"));
    assert!(output.ok().stdout.contains("no verdict"));
    let stats = folder.run("stats g --json").json();
    assert!(stats["verdict"].is_null());
    assert_eq!(stats["repeats"], stats["games"].as_u64().unwrap() - 2);
}

#[test]
fn repeats_add_nothing_to_a_match_a_pool_or_a_league() {
    let folder = Folder::new();
    let bots =
        "--engine builtin=alphabeta depth=4 name=a --engine builtin=alphabeta depth=1 name=b";
    let bots = format!("{bots} --each option.Hash=1 --rules codingame");
    let command = format!("match {bots} --openings none --json");
    let once = folder.run(&format!("{command} --rounds 1")).json();
    let often = folder.run(&format!("{command} --rounds 20 --out g")).json();
    folder.run(&format!("{command} --rounds 20 --seed 1 --out rerun")).ok();
    let pool = folder.run("stats --pool g rerun --json").json();
    folder.run(&format!("league add l {bots} --plies 0")).ok();
    let league = folder.run("league run l --games 40 --json").json();
    for figures in [&often, &pool] {
        for field in ["elo", "elo_error", "elo_at_least", "los", "rated_games"] {
            assert_eq!(figures[field], once[field], "{field}");
        }
    }
    // A league lists the best first, and either bot may win these two games.
    let ratings =
        [&once, &often, &pool, &league].map(|table| row(table, "a")["rating"].as_f64().unwrap());
    assert_eq!(ratings, [ratings[0]; 4]);
    assert!(league["players"][0]["error"].is_null() && league["repeats"] == 38);
}

#[test]
fn a_match_and_a_pool_of_it_have_one_fit_which_knows_about_draws() {
    let folder = Folder::new();
    let bots = "--engine builtin=alphabeta depth=3 option.Hash=1 ".repeat(3);
    let flags = "--each option.Level=6 --rules classic --openings plies=1 --rounds 100 --out g";
    let tournament = folder.run(&format!("match {bots} {flags} --json")).json();
    assert_eq!(folder.run("stats --pool g --json").json()["players"], tournament["players"]);

    // With three equals, a lead over their mean is two thirds of that over the other two.
    let first = &tournament["players"][0];
    let [error, lead_error] =
        [&first["rating_error"], &tournament["elo_error"]].map(|own| own.as_f64().unwrap());
    assert!((0.55..0.8).contains(&(error / lead_error)), "{tournament}");
    // With no draws, 400 games would leave 23 Elo.
    assert!(error < 18.0, "{tournament}");
}

#[test]
fn one_shard_gives_no_verdict() {
    let folder = Folder::new();
    let flags = "--rounds 120 --sprt elo0=0 elo1=100 --shard 1/4 --out g";
    folder.run(&format!("{STRONG_AND_WEAK} {flags}")).ok();
    let stats = folder.run("stats g --json").json();
    assert!(stats["llr"].as_f64().unwrap() > 3.0 && stats["verdict"].is_null(), "{stats}");
}

#[test]
fn a_clean_sweep_gives_a_lower_bound() {
    // Twenty pairs are all won one time in twenty by a player that wins 86% of them.
    let stats = run("stats --counts 0,0,0,0,20 --json").json();
    assert_eq!(stats["elo_at_least"].as_f64().unwrap().round(), 317.0);
    assert!(run("stats --counts 0,0,0,0,20").ok().stdout.contains("at least 316"));
}

#[test]
fn a_match_file_that_cannot_be_true_is_refused() {
    let folder = Folder::new();
    folder.run(&format!("{STRONG_AND_WEAK} --rounds 1 --sprt elo0=0 elo1=5 --out g")).ok();
    let good = folder.read("g");
    let header = good.lines().next().unwrap();
    for (file, cause) in [
        (good.replacen(r#""moves":["#, r#""moves":["e5","e5","#, 1), "line 2: move 2"),
        (good.replacen(r#""result":"x""#, r#""result":"draw""#, 1), "line 2: its result is draw"),
        (good.replace(r#""alpha":0.05"#, r#""alpha":0"#), "line 1: the header is damaged: alpha"),
        (format!("{header}\n").repeat(30_000), "headers in a row"),
    ] {
        folder.write("bad", file);
        folder.run("stats bad").fails(1, cause);
    }
}

#[test]
fn settings_that_will_do_nothing_are_warned_of() {
    let ugi = format!("'cmd={BINARY}' nodes=1");
    let codingame = format!("'cmd={BINARY}' proto=codingame 'args=codingame --nodes 1' st=20");
    for (bot, warning) in [
        (format!("{ugi} option.Hsah=32"), "declares no option Hsah"),
        (format!("{ugi} option.Level=11"), "Level must be from 1 to 10"),
        (format!("{codingame} option.Hash=1 --rules codingame"), "takes no options"),
    ] {
        let output = run(&format!("match --rounds 1 --engine builtin=random --engine {bot}")).ok();
        assert!(output.stderr.contains(warning), "{output:#?}");
        assert!(output.stdout.contains("\nRules     "));
    }
}

#[test]
fn players_are_named_by_what_differs_and_without_escape_codes() {
    let levels = [3, 5, 7].map(|level| format!("--engine builtin=alphabeta option.Level={level}"));
    let command = format!("match {} --hash 1 --nodes 9 --rounds 1 --json", levels.join(" "));
    assert_eq!(run(&command).json()["players"][2]["name"], "alphabeta-level7");
    let output = run(&format!("match {RANDOM} name=\x1b[31mred --rounds 1")).ok();
    assert!(output.stdout.contains("a against red") && !output.stdout.contains('\x1b'));
}

#[test]
fn a_built_in_player_can_hang() {
    let folder = Folder::new();
    let slow = "builtin=alphabeta depth=60 timeout=0.01 option.Hash=1";
    folder.run(&format!("match --engine {slow} --engine builtin=random --rounds 1 --out g")).ok();
    assert!(games(&folder, "g").iter().all(|game| game["reason"] == "hang"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_that_names_the_file() {
    let bots = format!("--engine 'cmd={BINARY}' nodes=1 --engine builtin=random");
    run(&format!("match {bots} --log /dev/full")).fails(1, "/dev/full: cannot write");
}

#[test]
fn command_lines_for_fastchess_work() {
    let folder = Folder::new();
    let bot = format!("-engine 'cmd={BINARY}' proto=uci option.Hash=1 plies=1 timemargin=20000");
    let command = format!("match {bot} name=a restart=on {bot} name=b -rules classic");
    for (flags, count) in [
        ("-rounds 2 -repeat 2 -concurrency 0 -ratinginterval 1 -report penta=false", 4),
        ("-rounds 3 -games 1 -event Cup -recover -srand 5 -openings plies=2 start=3", 3),
        ("-rounds 1 -pgnout file=p notation=san -log file=log level=trace", 2),
        ("-rounds 1 -draw movenumber=3 score=5 -resign score=9 -maxmoves 9 -use-affinity", 2),
    ] {
        assert_eq!(folder.run(&format!("{command} {flags} -json")).json()["games"], count);
    }
    assert!(folder.read("p").starts_with("[Event") && !folder.path("notation=san").exists());

    for (clock, go) in [
        ("40/60", "go wtime 60000 btime 60000 winc 0 binc 0 movestogo 40"),
        ("1:00+0.1", "go wtime 60000 btime 60000 winc 100 binc 100"),
        ("0+0.1", "go wtime 100 btime 100 winc 100 binc 100"),
        ("inf", "go depth 1"),
    ] {
        let folder = Folder::new();
        let players = format!("{bot} tc={clock} -engine builtin=random");
        folder.run(&format!("match {players} -rules classic -rounds 1 -log log")).ok();
        assert!(folder.read("log").contains(go), "{clock}");
    }
}
