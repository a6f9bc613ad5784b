//! Matches against `tests/bots/bot.sh`, a real process that misbehaves on request.
#![cfg(unix)]

use std::collections::HashSet;

use crate::{
    arena::games,
    support::{Folder, Output, finish, path, signal, wait_until},
};

fn command(bot: &str) -> String {
    let script = path("tests/bots/bot.sh");
    format!(
        "match --rules classic --rounds 2 --out g --engine builtin=random --engine 'cmd={script}' name=bot {bot}"
    )
}

fn play(bot: &str) -> (Folder, Output) {
    let folder = Folder::new();
    let output = folder.run(&command(bot));
    (folder, output)
}

#[test]
fn each_fault_loses_its_game_with_the_cause() {
    for (bot, reason, detail) in [
        ("args=crash st=20", "crash", "exit status: 3; stderr: out of cheese"),
        ("args=orphan nodes=5 timeout=1", "crash", "exit status: 4"),
        ("args=illegal st=20", "illegal", "i9 is off the board"),
        ("args=hang tc=0.05", "time", "no move within 50 ms"),
        ("args=hang nodes=5 timeout=1", "hang", "no move within 1000 ms"),
        ("args=cg-late proto=codingame --openings none", "time", "no move within 1000 ms"),
    ] {
        let (folder, output) = play(&format!("{bot} --concurrency 2"));
        assert!(output.ok().stdout.contains(&format!("Forfeits  bot 4 ({reason})")), "{bot}");
        for game in games(&folder, "g") {
            assert_eq!(game[game["result"].as_str().unwrap()], "random");
            assert!(
                game["reason"] == reason && game["detail"].as_str().unwrap().contains(detail),
                "{game}"
            );
        }
    }
}

#[test]
fn noise_is_harmless_and_an_overdrawn_clock_is_never_negative() {
    for bot in
        ["args=noisy st=20", "args=cg proto=codingame st=20", "args=slow tc=0.001 timemargin=20000"]
    {
        assert!(play(bot).1.ok().stdout.contains("Forfeits  none"), "{bot}");
    }
}

#[test]
fn a_bot_that_cannot_play_is_one_error_before_any_game() {
    for (bot, cause) in [
        (
            "args=stillborn",
            "needs proto=codingame): its output ended; exit status: 7; stderr: no such library",
        ),
        ("args=ultimate-only", "offers standard, but not classic"),
        ("cmd=./missing proto=codingame", "cannot run ./missing"),
    ] {
        let (folder, output) = play(bot);
        assert_eq!(output.fails(1, cause).stderr.lines().count(), 1);
        assert!(!folder.path("g").exists());
    }
}

#[test]
fn ignoring_the_opening_is_not_a_loss() {
    let (folder, output) = play("args=cg-ignore proto=codingame st=20");
    output.fails(1, "--openings none");
    assert!(games(&folder, "g").is_empty());
}

#[test]
fn a_path_with_spaces_is_one_path() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(path("tests/bots/bot.sh"), folder.path("my bot")).unwrap();
    assert!(folder.run(&command("'cmd=./my bot' st=20")).ok().stdout.contains("Forfeits  none"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_ends_the_match_and_the_whole_process_group() {
    for (name, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let folder = Folder::new();
        let child = folder.spawn(&command("args=stubborn st=50"));
        wait_until(|| folder.path("thinking").exists());
        signal(&child, name);
        let output = finish(child).fails(status, "Interrupted");
        assert!(output.stdout.contains("Games     0") && games(&folder, "g").is_empty());

        let is_gone = |pid: &str| {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .map_or(true, |stat| stat.contains(") Z "))
        };
        assert_eq!(folder.read("pids").lines().count(), 4);
        wait_until(|| folder.read("pids").lines().all(is_gone));
    }
}

#[test]
fn a_pause_costs_no_game() {
    let folder = Folder::new();
    let child = folder.spawn(&command("args=waits st=2"));
    wait_until(|| folder.path("thinking").exists());
    signal(&child, "STOP");
    std::thread::sleep(std::time::Duration::from_millis(2200));
    signal(&child, "CONT");
    std::thread::sleep(std::time::Duration::from_millis(100));
    folder.write("go-on", "");
    assert!(finish(child).ok().stdout.contains("Forfeits  none"));
    assert_eq!(games(&folder, "g").len(), 4);
}

#[test]
fn a_signal_that_reaches_a_bot_first_is_no_crash() {
    let folder = Folder::new();
    let child = folder.spawn(&command("args=waits st=50"));
    wait_until(|| folder.read("thinking").ends_with('\n'));
    // The runner is held still until both signals are sent, however long that takes.
    signal(&child, "STOP");
    let kill = format!("kill {}", folder.read("thinking").trim());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    signal(&child, "TERM");
    signal(&child, "CONT");
    finish(child).fails(143, "Interrupted after 0 games");
}

#[test]
fn what_a_bot_says_is_kept_for_what_it_is() {
    let (folder, _) = play("args=unsure st=20");
    assert_eq!(games(&folder, "g")[0]["scores"][3], 7);

    let (folder, output) = play("args=cg proto=codingame st=20");
    assert!(output.stderr.contains("CodinGame would eliminate it"));
    assert_eq!(games(&folder, "g")[0]["messages"][3], "and some text");

    let (folder, output) = play("args=traceback st=20 --log log");
    assert!(output.stderr.contains("stderr:\n    Traceback:\n      line 1\n    KeyError"));
    assert!(folder.read("log").contains("! KeyError"));
    assert!(play("args=hang tc=0.05").1.stderr.contains("must flush stdout"));
}

#[test]
fn a_bot_that_takes_the_first_listed_move_varies() {
    let (folder, _) = play("args=cg proto=codingame st=20 --openings none --rounds 8");
    let firsts = games(&folder, "g").into_iter().filter(|game| game["x"] == "bot");
    let firsts: HashSet<String> = firsts.map(|game| game["moves"][0].to_string()).collect();
    assert!(firsts.len() > 2);
}

#[test]
fn a_program_is_found_in_its_folder_and_a_change_to_it_is_noticed() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("old")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path("old/ninefold")).unwrap();
    let script = std::fs::read_to_string(path("tests/bots/bot.sh")).unwrap();
    folder.write("old/bot", &script);
    let command = command("cmd=ninefold args=bot st=20 dir=old");
    folder.run(&command.replace("dir=old", "dir=odl")).fails(1, "dir=odl is not a folder");
    assert!(folder.run(&command).ok().stdout.contains("Forfeits  none"));

    let resume = format!("{command} --resume");
    assert!(!folder.run(&resume).ok().stderr.contains("has changed"));
    folder.write("old/bot", script + "\n");
    folder.run(&resume).ok();
    let unfinished: String = folder.read("g").split_inclusive('\n').take(3).collect();
    folder.write("g", &unfinished);
    folder.run(&resume).fails(1, "the program of bot has changed");
    assert_eq!(folder.read("g"), unfinished);
}

#[test]
fn a_move_that_codingame_would_refuse_for_its_spaces_gets_one_warning() {
    for (form, warnings) in [
        ("%s %s ", 1),
        (" %s %s", 1),
        ("%s  %s", 1),
        ("%s\t%s", 1),
        ("%s %s", 0),
        ("%s %s a b ", 0),
    ] {
        let output = play(&format!(r#"'args=cg-spaces "{form}"' proto=codingame st=20"#)).1.ok();
        assert!(output.stdout.contains("Forfeits  none"), "{form}");
        assert_eq!(output.stderr.matches("with a stray space").count(), warnings, "{form}");
    }
}

#[test]
fn a_codingame_bot_brings_its_rules_unless_others_are_named() {
    let bot =
        format!("--engine 'cmd={}' proto=codingame timemargin=20000", path("tests/bots/bot.sh"));
    let folder = Folder::new();
    let game = format!("match {bot} args=cg --engine builtin=random --rounds 1");
    for (command, file, rules) in [
        (format!("{game} --out a"), "a", "codingame"),
        (format!("{game} --out b --rules standard"), "b", "standard"),
        (format!("tune {bot} 'args=cg {{n}}' --param n=5,1,9 --games 2 --out c"), "c", "codingame"),
        (format!("league add d {bot} args=cg"), "d/league.json", "codingame"),
    ] {
        folder.run(&command).ok();
        let text = folder.read(file).replace(' ', "");
        assert!(text.contains(&format!(r#""rules":"{rules}""#)), "{command}");
    }
}
