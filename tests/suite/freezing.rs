//! The copy that `league add` keeps of a bot: whole, and no more.
#![cfg(unix)]

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
};

use serde_json::Value;

use crate::support::{Folder, Output, path};

const TERMS: &str = "--rules classic --each st=20";

/// Writes a file, and the folders that lead to it.
fn put(folder: &Folder, name: &str, text: &str) {
    fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    folder.write(name, text);
}

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), Permissions::from_mode(mode)).unwrap();
}

fn mode(folder: &Folder, name: &str) -> u32 {
    folder.path(name).metadata().unwrap().permissions().mode() & 0o7777
}

/// A script for `sh` that plays, if the command `first` succeeds.
fn bot(first: &str) -> String {
    format!("{first} || exit 1\n{}", fs::read_to_string(path("tests/bots/bot.sh")).unwrap())
}

fn add(folder: &Folder, words: &str) -> Output {
    folder.run(&format!("league add l {TERMS} --engine builtin=random")).ok();
    folder.run(&format!("league add l --engine name=bot {words}"))
}

/// Every file and folder of the copy.
fn copied(folder: &Folder) -> Vec<String> {
    let root = folder.path("l/bots/2");
    let all = walkdir::WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter();
    all.map(|entry| entry.unwrap().path().strip_prefix(&root).unwrap().display().to_string())
        .collect()
}

#[track_caller]
fn assert_plays(folder: &Folder) {
    let output = folder.run("league run l --games 2").ok();
    assert!(output.stdout.contains("Forfeits  none"), "{output:#?}");
    assert!(!output.stderr.contains("changed"), "{output:#?}");
}

/// The checksum that a match gives the player of these `words`.
fn checksum(folder: &Folder, words: &str) -> Value {
    let _ = fs::remove_file(folder.path("g"));
    let players = format!("--engine {words} --engine builtin=random name=other");
    folder.run(&format!("match {players} --rules classic --rounds 1 --out g")).ok();
    let header: Value = serde_json::from_str(folder.read("g").lines().next().unwrap()).unwrap();
    header["programs"][0].clone()
}

#[test]
fn no_secret_is_copied_and_no_permission_widens() {
    let folder = Folder::new();
    set_mode(&folder, "", 0o755);
    put(&folder, "p/bot", &bot("test -f ${2#*=} -a -f $3"));
    for name in ["p/.env", "p/.git/config", "p/lib/.token", "p/venv/pyvenv.cfg", "p/private/notes"]
    {
        put(&folder, name, "secret");
    }
    put(&folder, "vault/weights", "");
    symlink(".env", folder.path("p/settings")).unwrap();
    put(&folder, "out/.ssh/id", "secret");
    symlink("../out/.ssh/id", folder.path("p/key")).unwrap();
    symlink("..", folder.path("p/up")).unwrap();
    let modes = [("p", 0o750), ("p/private", 0o700), ("p/bot", 0o4740), ("vault", 0o700)];
    modes.into_iter().for_each(|(name, bits)| set_mode(&folder, name, bits));

    add(&folder, "cmd=sh dir=p 'args=bot fine --keys=.env ../vault/weights'").ok();
    let outside = ["_outside", "_outside/1", "_outside/1/weights"];
    assert_eq!(
        copied(&folder),
        [&outside[..], &["bot", "lib", "private", "private/notes"]].concat()
    );
    for (name, most) in [("", 0o750), ("private", 0o700), ("bot", 0o740), (outside[2], 0o600)] {
        assert_eq!(mode(&folder, &format!("l/bots/2/{name}")) & !most, 0, "{name}");
    }
    assert_plays(&folder);
}

#[test]
fn what_a_bot_names_or_links_to_is_frozen() {
    for (words, needs) in [
        ("'args=ROOT/p/bot fine --weights=ROOT/p/data/w'", "${2#*=}"),
        ("'args=p/bot fine --weights=ROOT/p/data/w'", "${2#*=}"),
        ("'args=bot fine ../data/w' dir=p/inner", "$2"),
        ("'args=p/bot fine -cp missing:p/data'", "${3#*:}/w"),
        ("'args=p/bot fine --in ROOT/p/data/'", "${3}w"),
        ("'args=bot fine' dir=p/inner", "linked/w"),
        ("'args=p/bot fine -m pack.main'", "pack/w"),
    ] {
        let folder = Folder::new();
        for name in ["p/bot", "p/inner/bot"] {
            put(&folder, name, &bot(&format!("grep -q old {needs}")));
        }
        put(&folder, "p/data/w", "old");
        put(&folder, "pack/w", "old");
        put(&folder, "unrelated", "");
        symlink("../data", folder.path("p/inner/linked")).unwrap();
        let words = words.replace("ROOT", folder.path("").to_str().unwrap());
        add(&folder, &format!("cmd=/bin/sh {words}")).ok();

        let names = copied(&folder);
        assert!(!names.iter().any(|name| name.ends_with("sh") || name == "unrelated"), "{names:?}");
        for original in ["p", "pack"] {
            fs::remove_dir_all(folder.path(original)).unwrap();
        }
        assert_plays(&folder);
    }
}

#[test]
fn an_interpreter_stays_where_it_is_and_a_class_path_brings_only_classes() {
    for arguments in ["-cp out Bot", "-cp . out.Bot", "out.Bot"] {
        let folder = Folder::new();
        put(&folder, "jdk/bin/java", "#!/bin/sh\n. \"${0%/*}/../runtime\"");
        put(&folder, "jdk/runtime", ". out/Bot.class");
        put(&folder, "out/Bot.class", &bot("test -f out/Helper.class"));
        put(&folder, "out/Helper.class", "");
        set_mode(&folder, "jdk/bin/java", 0o755);
        add(&folder, &format!("cmd=jdk/bin/java 'args={arguments}'")).ok();
        assert_eq!(copied(&folder), ["out", "out/Bot.class", "out/Helper.class"]);
        fs::remove_dir_all(folder.path("out")).unwrap();
        assert_plays(&folder);
    }
}

#[test]
fn what_is_too_large_is_refused_or_left_where_it_is() {
    let folder = Folder::new();
    put(&folder, "p/bot", &bot("test -f $2"));
    fs::File::create(folder.path("p/large")).unwrap().set_len(257 << 20).unwrap();
    add(&folder, "cmd=sh args=bot dir=p").fails(1, "up to 256 MB");
    let output = folder.run("league add l --engine cmd=sh 'args=p/bot fine p/large'").ok();
    assert!(output.stderr.contains("used where it lies"));
    assert_eq!(copied(&folder), ["p", "p/bot"]);
}

#[test]
fn a_checksum_covers_all_that_is_named_and_no_log() {
    let folder = Folder::new();
    folder.write("bot", bot("true"));
    let files = ["weights", "out/Bot.class", "pack/inner/main.py", "trace", "out/games.txt"];
    files.iter().for_each(|name| put(&folder, name, "old"));
    let words = "cmd=sh st=20 'args=bot fine --weights=weights -cp out -m pack.inner --log trace'";
    for (index, name) in files.into_iter().enumerate() {
        let before = checksum(&folder, words);
        folder.write(name, "new");
        assert_eq!(checksum(&folder, words) != before, index < 3, "{name}");
    }
}

/// A byte at the end of a program changes its file and not its play, as another installer does.
#[test]
fn a_built_in_player_is_known_by_its_play_and_not_by_its_file() {
    let folder = Folder::new();
    let words = "builtin=alphabeta nodes=9 option.Hash=1";
    let own = checksum(&folder, words);
    assert_ne!(own, checksum(&folder, &words.replace("alphabeta", "mcts")));
    let binary = crate::support::BINARY;
    let players = format!("--engine {words} --engine builtin=random");
    let script = format!("cp '{binary}' other && echo >> other && ./other match {players} --out h");
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell.args(["-c", &script]).current_dir(folder.path("")).output().unwrap().status.success()
    );
    assert!(folder.read("h").contains(&format!(r#""programs":[{own}"#)), "{own}");
}

#[test]
fn a_copy_that_cannot_finish_a_game_is_not_entered() {
    let folder = Folder::new();
    // It needs its neighbour only once it has read a turn.
    folder.write("bot", "read -r _ && . ./neighbour");
    let play = "while read -r n; do read -r move; for _ in $(seq 2 $n); do read -r _; done
        echo $move; read -r _; done";
    folder.write("neighbour", play);
    let words = "cmd=sh args=bot proto=codingame timemargin=20000";
    let refused = add(&folder, &format!("{words} --rules classic"));
    refused.fails(1, "forfeited a trial game").fails(1, "dir=");
    assert!(!folder.path("l/bots/2").exists() && !folder.read("l/league.json").contains("\"sh\""));

    folder.run(&format!("league add l --engine {words} dir=. --rules classic")).ok();
    assert_eq!(copied(&folder), ["bot", "neighbour"]);
    assert_plays(&folder);
}

#[test]
fn what_a_bot_writes_is_no_change_to_it() {
    let folder = Folder::new();
    folder.write("bot", bot("echo $$ >> $2 && echo $$ >> $3 && echo $$ >> $5"));
    folder.write("book", "");
    add(&folder, "cmd=sh 'args=bot fine book counts --log trace'").ok();
    assert_plays(&folder);
    assert_plays(&folder);
    assert_eq!(folder.read("book"), "");
}
