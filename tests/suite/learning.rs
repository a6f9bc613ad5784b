//! `learn`: generations in a folder.

use std::{thread, time::Duration};

use crate::support::{Folder, wait_until};

const LEARN: &str = "--generations 2 --games 12 --nodes 60 --steps 2 --threads 1 --json";

#[test]
fn a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one() {
    let folder = Folder::new();
    let unbroken = folder.run(&format!("learn whole {LEARN}")).json();
    assert!(unbroken["generations"][1]["positions"].as_u64().unwrap() > 1000);

    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..10 {
        let mut child = folder.spawn(&format!("learn broken {LEARN}"));
        thread::sleep(Duration::from_millis(rng.u64(20..300)));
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
