//! No flag that writes a file can spoil one.

use crate::support::{BINARY, Folder, finish, path, run};

const MATCH: &str = "match --engine builtin=random name=a --engine builtin=random --rounds 1";
const TUNE: &str =
    "tune --engine builtin=alphabeta nodes=9 option.Hash=1 --param Level=3,1,9 --games 2";
const PLAYER: &str = "review --games {in} --player a --nodes 9 --threads 1";

/// Each flag that writes: a command with `{out}` for its file and `{in}` for the one that it reads,
/// the sample to read, and whether a second run writes to the first one's file.
fn writers() -> Vec<(String, &'static str, bool)> {
    let logged = format!("--engine cmd={BINARY} nodes=9 option.Hash=1");
    let mut writers = vec![
        ("show --games {in} --svg {out}".into(), "match", true),
        ("analyse --games {in} --nodes 9 --svg {out}".into(), "match", true),
        ("review --games {in} --nodes 9 --html {out}".into(), "match", true),
        ("review --games {in} --nodes 9 --pgnout {out}".into(), "match", true),
        (format!("{PLAYER} --html {{out}}"), "match", true),
        (format!("{PLAYER} --suite {{out}}"), "match", true),
        ("stats {in} --html {out}".into(), "match", true),
        (format!("suite {{in}} {logged} --log {{out}}"), "suite", true),
        ("league show L --html {out}".into(), "L/games.jsonl", true),
        ("league run L --games 1 --html {out}".into(), "L/games.jsonl", true),
        ("league run L --games 1 --log {out}".into(), "L/games.jsonl", false),
        ("openings --count 1 --nodes 9 --margin 999 --out {out}".into(), "match", false),
        (
            "selfplay --rules standard --games 1 --nodes 9 --openings {in} --out {out}".into(),
            "book",
            false,
        ),
        (
            "selfplay --rules standard --games 1 --nodes 9 --openings {in} --resume --out {out}"
                .into(),
            "book",
            false,
        ),
        ("puzzles --games {in} --out {out}".into(), "puzzles", false),
        ("puzzles --games {in} --resume --out {out}".into(), "puzzles", false),
        ("puzzles --games {in} --out p --resume --pack {out}".into(), "puzzles", false),
        ("train {in} --steps 0 --out {out}".into(), "training", false),
        ("train {in} --steps 0 --resume --out {out}".into(), "training", false),
    ];
    for flags in ["--out {out}", "--out {out} --resume", "--html {out}", "--log {out}"] {
        for command in [MATCH, TUNE] {
            let out =
                if command == TUNE && !flags.contains("--out") { "--out t --resume" } else { "" };
            let command = format!("{command} --openings file={{in}} {out} {flags}");
            writers.push((command, "book", flags.contains("html")));
        }
    }
    for flags in ["--pgnout {out}", "--out m --resume --pgnout {out}"] {
        writers.push((format!("{MATCH} --openings file={{in}} {flags}"), "book", false));
    }
    writers
}

fn folder_of_samples() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("L")).unwrap();
    for (name, sample) in [
        ("suite", "v1.suite"),
        ("puzzles", "v1-puzzles.suite"),
        ("training", "v2.games"),
        ("L/league.json", "v1-league/league.json"),
        ("L/games.jsonl", "v1-league/games.jsonl"),
    ] {
        folder.write(name, std::fs::read(path(&format!("tests/data/{sample}"))).unwrap());
    }
    folder.write("book", "e5 d6\na1 a2\n");
    folder.run(&format!("{MATCH} --out match")).ok();
    folder
}

#[test]
fn the_table_has_every_flag_that_writes() {
    let completions = run("completions fish").ok().stdout;
    let writers = writers();
    let mut found = 0;
    for line in completions.lines() {
        let Some((_, rest)) = line.split_once("using_subcommand ") else { continue };
        let command = rest.split(['"', ';']).next().unwrap().replace("analyze", "analyse");
        let flag = line.split(" -l ").nth(1).and_then(|rest| rest.split(' ').next());
        if let Some(flag @ ("out" | "pack" | "pgnout" | "html" | "svg" | "suite" | "log")) = flag {
            let tries = |(own, ..): &(String, _, _)| {
                own.starts_with(&command) && own.contains(&format!("--{flag} {{out}}"))
            };
            assert!(writers.iter().any(tries), "{command} --{flag}");
            found += 1;
        }
    }
    assert!(found > 15);
}

#[test]
fn no_flag_spoils_someone_elses_file_or_its_own_input_or_loses_one_in_a_failed_write() {
    const FOREIGN: [&str; 4] = [
        "<!doctype html>\n<html lang=\"en\"><head><title>Mine</title>",
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 9 9\"></svg>\n",
        "[Event \"Club\"]\n[White \"a\"]\n[Black \"random\"]\n\n1. e5 {mine} 1-0\n\n",
        "2026-01-31T12:00:00.000000Z INFO started\n{\"format\":",
    ];
    for (command, input, is_rewritten) in writers() {
        let folder = folder_of_samples();
        let writing = |out: &str| command.replace("{in}", input).replace("{out}", out);
        for (name, contents) in FOREIGN
            .map(|text| ("theirs", text.into()))
            .into_iter()
            .chain([(input, folder.bytes(input))])
        {
            folder.write(name, &contents);
            folder.run(&writing(&format!("./{name}"))).fails(1, name);
            assert_eq!(folder.bytes(name), contents, "{command}");
        }

        folder.run(&writing("ours")).ok();
        if is_rewritten {
            folder.run(&writing("ours")).ok();
        }
        #[cfg(unix)]
        {
            let before = folder.bytes("ours");
            let full_disk = format!("trap '' XFSZ; ulimit -f 0; exec {BINARY} {}", writing("ours"));
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &full_disk]).current_dir(folder.path(""));
            shell.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::piped());
            let status = finish(shell.spawn().unwrap()).status;
            assert!(status == 1 || !is_rewritten, "{command}");
            assert_eq!(folder.bytes("ours"), before, "{command}");
        }
    }
}

#[test]
fn two_outputs_cannot_be_one_file() {
    let folder = Folder::new();
    for flags in ["--out a --html ./a", "--out a --resume --log a", "--pgnout a --out a"] {
        folder.run(&format!("{MATCH} {flags}")).fails(1, "is both");
        assert!(!folder.path("a").exists());
    }
}

#[test]
fn a_damaged_last_game_is_not_cut_as_if_it_were_torn() {
    let folder = Folder::new();
    folder.run(&format!("{MATCH} --out m")).ok();
    let damaged = folder.read("m").trim_end().strip_suffix("\"}").unwrap().to_owned() + "#}\n";
    folder.write("m", &damaged);
    folder.run(&format!("{MATCH} --out m --resume")).fails(1, "line 3");
    assert_eq!(folder.read("m"), damaged);
}

#[test]
fn a_resumed_pgn_keeps_a_last_game_that_was_edited() {
    let folder = Folder::new();
    let command = format!("{MATCH} --out m --pgnout p --resume");
    folder.run(&command).ok();
    let pgn = folder.read("p");
    let (moves, result) = pgn.trim_end().rsplit_once(char::is_whitespace).unwrap();
    let edited = format!("{moves} {{mine}} {result}\n");
    folder.write("p", &edited);
    folder.run(&command).ok();
    assert_eq!(folder.read("p"), edited + "\n");
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let folder = Folder::new();
    folder.run("show e5 --svg real").ok();
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o600)).unwrap();
    std::os::unix::fs::symlink("real", folder.path("link")).unwrap();
    folder.run("show a1 --svg link").ok();
    assert!(folder.path("link").is_symlink() && folder.read("real").contains("o 1 a1"));
    assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(folder.run("show --svg /dev/stdout").ok().stdout.contains("</svg>"));
}
