//! Files of every released version must open for good. Add samples; never change one.

use crate::{
    arena::{RANDOM, games},
    support::{Folder, path, table},
};

fn with_sample(name: &str) -> (Folder, Vec<u8>) {
    let folder = Folder::new();
    let bytes = std::fs::read(path(&format!("tests/data/{name}"))).unwrap();
    folder.write(name, &bytes);
    (folder, bytes)
}

#[test]
fn version_1_match_files_open() {
    let (folder, bytes) = with_sample("v1.jsonl");
    let stats = folder.run("stats v1.jsonl --json").json();
    assert!(stats["games"] == 6 && stats["players"][2]["forfeits"]["crash"] == 4, "{stats}");
    assert!(folder.run("review --games v1.jsonl --nodes 9 --json").json()["moves"][20].is_object());

    folder.write(
        "later",
        String::from_utf8(bytes).unwrap().replace(r#""version":1"#, r#""version":99"#),
    );
    folder.run("stats later").fails(1, "later: it has version 99");
}

#[test]
fn version_1_training_files_and_networks_open() {
    let (folder, _) = with_sample("v1.games");
    assert!(
        folder
            .run("train v1.games --steps 0 --out a.nnue")
            .ok()
            .stderr
            .contains("Training on 206 positions")
    );
    let (folder, _) = with_sample("v1.nnue");
    assert_eq!(
        folder.run("analyse e5 d6 b9 --depth 1 --eval-file v1.nnue --json").json()["lines"][0]["score_cp"],
        -24
    );
}

#[test]
fn damaged_files_are_refused_by_name_with_the_reason() {
    for (sample, command) in
        [("v1.games", "train bad --steps 0 --out a.nnue"), ("v1.nnue", "analyse --eval-file bad")]
    {
        let (folder, good) = with_sample(sample);
        let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
        for (bytes, cause) in [
            (good[..good.len() - 1].to_vec(), "bad: it is cut off"),
            (good[..14].to_vec(), "bad: it is cut off"),
            ([&good[..12], &[9], &good[13..]].concat(), "bad: it has version 9"),
            (changed(0), "bad: this is not a Ninefold"),
            (changed(100), "damaged"),
            (Vec::new(), "bad: the file is empty"),
        ] {
            folder.write("bad", bytes);
            folder.run(command).fails(1, cause);
        }
    }
}

#[test]
fn random_damage_never_causes_a_panic() {
    let mut rng = fastrand::Rng::with_seed(9);
    for (sample, command) in [
        ("v1.jsonl", "stats bad"),
        ("v1.suite", "suite bad --engine builtin=random"),
        ("v1-tune.jsonl", "review --games bad --player plus --nodes 1"),
        ("v1.games", "train bad --steps 0 --out a"),
        ("v1.nnue", "analyse --nodes 1 --eval-file bad"),
        ("v4.nnue", "analyse --nodes 1 --eval-file bad"),
    ] {
        let (folder, good) = with_sample(sample);
        for _ in 0..40 {
            let mut bytes = good.clone();
            (0..3).for_each(|_| bytes[rng.usize(..good.len().min(1500))] = rng.u8(..));
            folder.write("bad", bytes);
            let output = folder.run(command);
            assert!(
                output.status == 0 || output.status == 1 && output.stderr.contains("bad"),
                "{output:?}"
            );
            let _ = std::fs::remove_file(folder.path("a"));
        }
    }
}

#[test]
fn a_half_finished_match_of_version_1_resumes_to_the_same_games() {
    let (folder, _) = with_sample("v1-half.jsonl");
    folder.write("p", std::fs::read(path("tests/data/v1-half.pgn")).unwrap());
    let command = "match --engine builtin=random --engine builtin=random --rounds 6 --seed 7";
    folder.run(&format!("{command} --out v1-half.jsonl --pgnout p --resume")).ok();
    let resumed = folder.read("v1-half.jsonl").replace(r#""opening_plies":4,"#, "");
    let whole = std::fs::read_to_string(path("tests/data/v1-whole.jsonl")).unwrap();
    assert_eq!(resumed, whole);
    assert_eq!(folder.run("show --as fen --file p").ok().stdout.lines().count(), 12);
}

#[test]
fn a_seed_gives_the_same_random_openings_for_good() {
    for row in table("openings") {
        let [rules, plies, seed, round, moves] = &row[..] else { panic!("{row:?}") };
        let folder = Folder::new();
        let rounds = round.parse::<u32>().unwrap() + 1;
        let schedule = format!("--rounds {rounds} --shard {rounds}/{rounds} --seed {seed}");
        let openings = format!("--rules {rules} --openings plies={plies}");
        folder.run(&format!("match {RANDOM} {schedule} {openings} --out g")).ok();
        let played = games(&folder, "g")[0]["moves"].to_string().replace('"', "");
        assert!(played.starts_with(&format!("[{moves}")), "{row:?}: {played}");
    }
}

#[test]
fn checkpoints_of_every_version_resume() {
    for version in ["v1", "v2", "v3"] {
        let (folder, _) = with_sample("v1.games");
        let checkpoint = std::fs::read(path(&format!("tests/data/{version}.checkpoint"))).unwrap();
        folder.write("a.nnue.checkpoint", &checkpoint);
        let shape = if version == "v1" { "" } else { "--encoder 16 --embedding 16" };
        let train = format!("train v1.games --steps 60 --batch 96 --threads 1 {shape} --resume");
        folder.run(&format!("{train} --out a.nnue")).ok();

        // However the numbers are aligned, one of them is now not a number.
        let nan = resealed(checkpoint, 100, &[0xff; 8]);
        folder.write("b.nnue.checkpoint", nan);
        folder.run(&format!("{train} --out b.nnue")).fails(1, "b.nnue.checkpoint: ");
    }
}

#[test]
fn a_run_of_an_earlier_release_resumes_after_a_second_interruption() {
    let (folder, _) = with_sample("v1.games");
    let early = std::fs::read(path("tests/data/v2.checkpoint")).unwrap();
    // By then it has been saved as version 3, which states its one layer.
    let saved = resealed([&early[..28], &[1, 0], &early[28..]].concat(), 12, &[3]);
    folder.write("a.nnue.checkpoint", saved);
    let train = "train v1.games --steps 60 --batch 96 --threads 1 --encoder 16 --embedding 16";
    folder.run(&format!("{train} --resume --out a.nnue")).ok();
}

#[test]
fn version_2_training_files_and_networks_open() {
    let (folder, _) = with_sample("v2.games");
    assert!(
        folder.run("train v2.games --steps 0 --out a").ok().stderr.contains("Training on 110 ")
    );
    let (folder, bytes) = with_sample("v2.nnue");
    let analysis = folder.run("analyse e5 d6 b9 --depth 1 --eval-file v2.nnue --json").json();
    assert_eq!(analysis["lines"][0]["score_cp"], 8);
    folder.write("zero", resealed(bytes, 12, &[0]));
    folder.run("analyse --eval-file zero").fails(1, "version 0");
}

#[test]
fn version_3_networks_open() {
    let (folder, bytes) = with_sample("v3.nnue");
    let analysis = folder.run("analyse e5 d6 b9 --depth 1 --eval-file v3.nnue --json").json();
    assert_eq!(analysis["lines"][0]["score_cp"], 8);
    // Its volatility begins after the shape and the chances.
    folder.write("huge", resealed(bytes, 268, &i16::MIN.to_le_bytes()));
    folder.run("analyse --eval-file huge").fails(1, "out of range");
}

#[test]
fn version_4_networks_open() {
    let (folder, bytes) = with_sample("v4.nnue");
    assert!(ninefold::Network::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    // Its boards are full enough for the score to depend on the order of the features.
    let fen = "xo1x1o1x1/2o1o1ox1/2o3oo1/3o1x2x/o3o1xx1/oxoo1xx2/x1x2o1x1/xx1x1o2o/ox1o3x1 x 20 a5";
    let analysis = folder.run(&format!("analyse {fen} --depth 1 --eval-file v4.nnue --json"));
    assert_eq!(analysis.json()["lines"][0]["score_cp"], -10);
    // Too many features, no layer, and too many layers.
    for (at, size) in [(16, 144), (28, 0), (28, 5)] {
        folder.write("odd", resealed(bytes.clone(), at, &[size]));
        folder.run("analyse --eval-file odd").fails(1, "a shape that this Ninefold cannot run");
    }
}

#[test]
fn version_1_learning_folders_open() {
    let folder = Folder::new();
    folder.write("learn.json", std::fs::read(path("tests/data/v1-learn.json")).unwrap());
    assert_eq!(
        folder.run("learn . --generations 1 --json").json()["generations"][0]["test_games"],
        16
    );
    folder.write("learn.json", std::fs::read(path("tests/data/v1-learn-tested.json")).unwrap());
    let learned = folder.run("learn . --generations 2 --json").json();
    assert_eq!(learned["generations"][1]["tests"][0]["rules"], "codingame");
}

/// A file with `new` written at `at`, and its checksum put right.
fn resealed(mut bytes: Vec<u8>, at: usize, new: &[u8]) -> Vec<u8> {
    bytes[at..at + new.len()].copy_from_slice(new);
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn version_1_leagues_tuning_runs_and_suites_open() {
    let (folder, _) = with_sample("v1.suite");
    assert_eq!(folder.run("suite v1.suite --engine builtin=random --json").json()["positions"], 3);

    let (folder, _) = with_sample("v1-tune.jsonl");
    let tune = "tune --engine builtin=alphabeta nodes=100 --param Level=3,1,9 --games 8 --resume";
    assert_eq!(folder.run(&format!("{tune} --out v1-tune.jsonl --json")).json()["games"], 8);

    for file in ["league.json", "games.jsonl"] {
        folder.write(file, std::fs::read(path(&format!("tests/data/v1-league/{file}"))).unwrap());
    }
    assert_eq!(folder.run("league run . --games 2 --json").json()["games"], 6);
}
