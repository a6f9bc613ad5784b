//! Matches against `tests/bots/bot.sh`, a real process that misbehaves on request.
#![cfg(unix)]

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
    for name in ["INT", "TERM"] {
        let folder = Folder::new();
        let child = folder.spawn(&command("args=stubborn st=50"));
        wait_until(|| folder.path("thinking").exists());
        signal(&child, name);
        let output = finish(child).ok();
        assert!(output.stdout.contains("Games     0") && games(&folder, "g").is_empty());

        let is_gone = |pid: &str| {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .map_or(true, |stat| stat.contains(") Z "))
        };
        assert_eq!(folder.read("pids").lines().count(), 4);
        wait_until(|| folder.read("pids").lines().all(is_gone));
    }
}
