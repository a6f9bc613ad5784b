//! Leagues, and pools of matches.

use std::collections::HashSet;

use serde_json::Value;

use crate::{
    arena::{RANDOM, games},
    support::{Folder, path, wait_until},
};

fn names(table: &Value) -> Vec<&str> {
    table["players"].as_array().unwrap().iter().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn a_league_finds_a_known_order_and_places_a_bot_among_the_levels() {
    let folder = Folder::new();
    folder.run("league add l --levels 1,8 --rules codingame --each nodes=3000 option.Hash=1").ok();
    folder.run("league run l --games 6").ok();
    folder.run("league add l --engine builtin=alphabeta depth=1 name=<mine>").ok();
    let table = folder.run("league run l --games 61 --concurrency 2 --json").json();
    assert!(table["games"] == 67 && names(&table) == ["level-8", "<mine>", "level-1"], "{table}");
    let shown = folder.run("league show l --html page").ok().stdout;
    assert!(shown.contains("<mine> plays between level 1 and level 8."), "{shown}");
    assert!(
        !folder.read("page").contains("<mine>") && folder.read("page").contains("&lt;mine&gt;")
    );

    folder.run("league add l --engine builtin=random name=<mine>").fails(1, "has a bot named");
    folder
        .run("league add l --engine builtin=random --rules classic")
        .fails(1, "keeps its --rules");
    folder.run("league add l --engine cmd=./missing").fails(1, "cannot run");
    folder.run("league show elsewhere").fails(1, "there is no league here");
    assert_eq!(folder.run("league show l --json").json(), table);
    let review = folder.run("review --games l --player level-1 --nodes 9 --json").json();
    assert_eq!(review["games"], table["players"][2]["games"]);

    folder.run("league retire l nobody").fails(1, "no bot named");
    folder.run("league retire l level-8").ok();
    let later = folder.run("league run l --games 6 --json").json();
    assert!(later["games"] == 73 && later["players"][0]["games"] == table["players"][0]["games"]);
}

pub fn row<'a>(table: &'a Value, name: &str) -> &'a Value {
    table["players"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()
}

#[test]
fn bots_with_no_chain_of_games_are_ranked_apart_until_a_run_joins_them() {
    let folder = Folder::new();
    folder.run("league add l --levels 6,7 --rules codingame").ok();
    folder.run("league run l --games 20").ok();
    folder.run("league add l --levels 1,2").ok();
    for name in ["level-6", "level-7"] {
        folder.run(&format!("league retire l {name}")).ok();
    }
    // The new bots' games, as a run that recalls nobody would have played them.
    folder.run("league add new --levels 1,2 --rules codingame").ok();
    folder.run("league run new --games 20").ok();
    let later = folder.read("new/games.jsonl");
    folder.write("l/games.jsonl", folder.read("l/games.jsonl") + later.split_once('\n').unwrap().1);

    let groups = |table: &Value| {
        ["level-6", "level-7", "level-1", "level-2"].map(|name| row(table, name)["group"].clone())
    };
    assert_eq!(groups(&folder.run("league show l --json").json()), [1, 1, 2, 2]);
    for shown in [folder.run("league show l --html page").ok().stdout, folder.read("page")] {
        assert!(shown.contains("Group 2") && shown.contains("compare only within one"), "{shown}");
    }

    assert_eq!(groups(&folder.run("league run l --games 2 --json").json()), [1; 4]);
    let joined = folder.run("league run l --games 150 --json").json();
    assert_eq!(names(&joined)[2..], ["level-2", "level-1"]);
    let later = folder.run("league run l --games 10 --json").json();
    for name in ["level-6", "level-7"] {
        assert_eq!(row(&later, name)["games"], row(&joined, name)["games"]);
    }
}

#[test]
fn newcomers_move_no_rating_and_only_the_marks_are_levels() {
    let folder = Folder::new();
    folder.run(&format!("league add l {RANDOM} --rules codingame --each option.Hash=1")).ok();
    let before = folder.run("league run l --games 600 --json").json();
    folder.run("league add l --levels 4,5 --engine builtin=alphabeta option.Level=10 nodes=1").ok();
    let after = folder.run("league run l --games 100 --json").json();
    let [then, now] = [&before, &after].map(|table| row(table, "a")["rating"].as_f64().unwrap());
    assert!((then - now).abs() < 10.0 && after["players"][0]["rating"].as_f64() > Some(200.0));
    assert!(row(&after, "alphabeta")["level"].is_null() && row(&after, "level-4")["level"] == 4);
}

#[test]
fn a_changed_program_is_another_player_or_is_refused() {
    let folder = Folder::new();
    let use_network = |version: u32, file: &str| {
        std::fs::copy(path(&format!("tests/data/v{version}.nnue")), folder.path(file)).unwrap();
    };
    let bots = "--engine builtin=alphabeta nodes=9 option.Hash=1 option.EvalFile=net name=mine \
                --engine builtin=random";
    use_network(1, "net");
    folder.run(&format!("league add l {bots}")).ok();
    folder.run("league run l --games 4").ok();
    folder.run(&format!("match {bots} --shard 1/2 --out first")).ok();
    use_network(2, "net");
    use_network(2, "l/bots/1/net");
    folder.run(&format!("match {bots} --shard 2/2 --out second")).ok();

    folder.run("stats first second").fails(1, "second: mine was another program");
    assert_eq!(
        names(&folder.run("stats --pool first second --json").json()),
        ["mine", "random", "mine-2"]
    );
    let table = folder.run("league run l --games 6 --json").json();
    assert!(row(&table, "mine")["games"] == 4 && row(&table, "mine-2")["games"] == 6, "{table}");
}

#[test]
fn a_league_holds_a_thousand_bots() {
    let folder = Folder::new();
    folder.run(&format!("league add l {}", "--engine builtin=random ".repeat(2))).ok();
    let mut roster: Value = serde_json::from_str(&folder.read("l/league.json")).unwrap();
    let mut bot = roster["players"][0].clone();
    let numbered = |number: u32| {
        bot["spec"]["name"] = format!("bot{number}").into();
        bot.clone()
    };
    roster["players"] = (0..1000).map(numbered).collect();
    folder.write("l/league.json", roster.to_string());
    assert_eq!(names(&folder.run("league run l --games 4 --json").json()).len(), 1000);
    folder.run("league add l --levels 1").fails(1, "at most 1000 bots");
}

#[test]
fn a_killed_league_loses_no_game_and_replays_none() {
    let folder = Folder::new();
    folder.run(&format!("league add l {RANDOM} --engine builtin=random")).ok();
    let mut child = folder.spawn("league run l --games 100000000 --concurrency 2");
    wait_until(|| folder.bytes("l/games.jsonl").len() > 50_000);
    folder.run("league run l").fails(1, "another run is writing to it");
    folder.run("league add l --levels 1").fails(1, "another run is writing to it");
    folder.run("league show l").ok();
    child.kill().unwrap();
    child.wait().unwrap();

    let torn = folder.read("l/games.jsonl")[..40_000].to_owned();
    folder.write("l/games.jsonl", &torn);
    let before = folder.run("league show l --json").json()["games"].as_u64().unwrap();
    assert!(before + 1 >= torn.matches('\n').count() as u64);
    assert_eq!(folder.run("league run l --games 9 --json").json()["games"], before + 9);
    let place = |game: Value| ["round", "x", "o"].map(|field| game[field].to_string());
    let distinct: HashSet<_> = games(&folder, "l/games.jsonl").into_iter().map(place).collect();
    assert_eq!(distinct.len() as u64, before + 9);
}

#[cfg(unix)]
#[test]
fn a_league_keeps_its_own_copies_and_may_be_moved() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("project")).unwrap();
    for copy in ["bot", "project/bot"] {
        std::fs::copy(path("tests/bots/bot.sh"), folder.path(copy)).unwrap();
    }
    let bots = "--engine cmd=./bot --engine cmd=sh args=bot --engine cmd=sh args=bot dir=project";
    folder.run(&format!("league add l {bots} --rules classic --each st=20")).ok();
    folder.write("bot", "exit 1");
    std::fs::remove_dir_all(folder.path("project")).unwrap();
    std::fs::rename(folder.path("l"), folder.path("moved")).unwrap();
    let output = folder.run("league run moved --games 12").ok();
    assert!(output.stdout.contains("Forfeits  none") && output.stderr.is_empty(), "{output:#?}");
}

#[test]
fn a_pool_rates_different_matches_together() {
    let folder = Folder::new();
    let level = |level| format!("--engine builtin=alphabeta option.Level={level} name=l{level}");
    for (low, high) in [(1, 4), (4, 8), (2, 3)] {
        let players = format!("{} {}", level(low), level(high));
        folder.run(&format!("match {players} --nodes 2000 --hash 1 --out m{low}")).ok();
    }
    let pool = folder.run("stats --pool m1 m4 m1 --json").json();
    let rating = |player: usize| pool["players"][player]["rating"].as_f64().unwrap();
    assert!(pool["games"] == 40 && rating(0) < rating(1) && rating(1) < rating(2), "{pool}");
    assert!(folder.run("stats --pool m1 m2").ok().stderr.contains("2 groups that never met"));
    folder.run(&format!("match {RANDOM} --rules classic --out c")).ok();
    folder.run("stats --pool m1 c").fails(1, "c: its rules are classic");
}

#[test]
fn a_report_holds_the_games_of_earlier_runs_and_replaces_no_other_file() {
    let folder = Folder::new();
    let command = format!("match {RANDOM} name=</script> --rounds 30 --sprt elo0=0 elo1=1 --out g");
    folder.write("notes", "precious");
    folder.run(&format!("{command} --html notes")).fails(1, "left alone");
    folder.run(&format!("{command} --html first")).ok();
    folder.run(&format!("{command} --html resumed --resume")).ok();
    folder.run("stats g --html merged").ok();
    let page = folder.read("first");
    assert!(page == folder.read("resumed") && page == folder.read("merged"));
    assert!(page.contains("Evidence (LLR)") && page.matches(r#""steps":"#).count() == 60);
    assert_eq!(page.matches("</script>").count(), page.matches("<script").count());
}

#[test]
fn a_new_league_leaves_other_files_alone() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("bots/1")).unwrap();
    folder.write("bots/1/source", "precious");
    folder.run("league add . --levels 1").fails(1, "bots: it is in the way");
    assert_eq!(folder.read("bots/1/source"), "precious");
    folder.run("league add l --engine cmd=./missing").fails(1, "cannot run");
    folder.run("league add l --levels 1").ok();
}
