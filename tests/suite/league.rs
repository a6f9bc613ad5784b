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
    assert_eq!(page.matches("</script>").count(), 2);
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
