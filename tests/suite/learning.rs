//! `learn`: generations in a folder.

use crate::support::{Folder, wait_until};

const LEARN: &str = "--generations 2 --games 12 --nodes 60 --steps 2 --threads 1 --json";

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let folder = Folder::new();
    let unbroken = folder.run(&format!("learn whole {LEARN}")).json();
    assert!(unbroken["generations"][1]["positions"].as_u64().unwrap() > 1000);

    // Each run is killed once it has begun a stage that the one before had not.
    let stages = ["incumbent.nnue", "selfplay.games", "candidate.nnue", "test.jsonl"];
    for stage in [1, 2].map(|n| stages.map(|file| format!("broken/generation-{n}/{file}"))).concat()
    {
        let mut child = folder.spawn(&format!("learn broken {LEARN}"));
        wait_until(|| folder.path(&stage).exists());
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(folder.run(&format!("learn broken {LEARN}")).json(), unbroken);
    for file in ["best.nnue", "generation-2/candidate.nnue"] {
        let [whole, broken] = ["whole", "broken"].map(|run| folder.bytes(&format!("{run}/{file}")));
        assert!(!whole.is_empty() && whole == broken, "{file}");
    }
}

#[test]
fn a_folder_has_one_run_at_a_time_and_learns_from_files_put_in_it() {
    let folder = Folder::new();
    let mut child = folder.spawn("learn busy --threads 1");
    wait_until(|| folder.path("busy/learn.json").exists());
    folder.run("learn busy").fails(1, "another run is writing to it");
    child.kill().unwrap();
    child.wait().unwrap();

    std::fs::create_dir(folder.path("fed")).unwrap();
    folder.run("selfplay --games 100 --nodes 20 --out fed/shard.games").ok();
    let learned = folder.run("learn fed --generations 1 --games 1 --nodes 20 --steps 1 --json");
    assert!(learned.json()["generations"][0]["positions"].as_u64().unwrap() > 4000);
}

#[test]
fn the_best_network_is_the_one_whose_gain_is_claimed() {
    let folder = Folder::new();
    let learn = "learn . --generations 1 --games 1 --nodes 20 --steps 1";
    assert!(folder.run(learn).ok().stdout.contains("dropped (too few games for a verdict"));
    let mut history: serde_json::Value = serde_json::from_str(&folder.read("learn.json")).unwrap();
    history["generations"][0]["promoted"] = true.into();
    history["generations"][0]["elo"] = 25.into();
    folder.write("learn.json", history.to_string());
    let remove = |name| std::fs::remove_file(folder.path(name)).unwrap();

    // What is there now is the network that the generation began with.
    assert!(folder.run(learn).ok().stdout.contains("Gain so far: +0 Elo"));
    remove("best.nnue");
    assert!(folder.run(learn).ok().stdout.contains("Gain so far: +25 Elo"));
    assert!(folder.bytes("best.nnue") == folder.bytes("generation-1/candidate.nnue"));

    remove("best.nnue");
    remove("generation-1/candidate.nnue");
    folder.run(learn).fails(1, "best.nnue: it is missing");
    remove("learn.json");
    folder.run(learn).fails(1, "no record of");
}
