//! Files of every released version must open for good. Add samples; never change one.

use crate::support::{Folder, path};

fn with_sample(name: &str) -> (Folder, Vec<u8>) {
    let (folder, bytes) =
        (Folder::new(), std::fs::read(path(&format!("tests/data/{name}"))).unwrap());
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
            .contains("Training on 206 of")
    );
    let (folder, _) = with_sample("v1.nnue");
    assert_eq!(
        folder.run("analyse e5 d6 --depth 1 --eval-file v1.nnue --json").json()["lines"][0]["score_cp"],
        24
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
            (changed(12), "bad: it has version 3"),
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
        ("v1.games", "train bad --steps 0 --out /missing/a"),
        ("v1.nnue", "analyse --nodes 1 --eval-file bad"),
    ] {
        let (folder, good) = with_sample(sample);
        for _ in 0..40 {
            let mut bytes = good.clone();
            (0..3).for_each(|_| bytes[rng.usize(..good.len().min(1500))] = rng.u8(..));
            folder.write("bad", bytes);
            assert!((0..=1).contains(&folder.run(command).status));
        }
    }
}
