//! `tune`, on the built-in player's `Level`, of which more is known to be better.

use crate::support::{BINARY, Folder, path, run};

const TUNE: &str = "tune --engine builtin=alphabeta nodes=300 option.Hash=1 --param Level=2,1,9";

#[test]
fn a_value_climbs_and_a_cut_run_resumes() {
    let folder = Folder::new();
    let command = format!("{TUNE} --games 300 --out t --json");
    let tuned = folder.run(&format!("{command} --html page")).json();
    assert!(tuned["games"] == 300 && tuned["params"]["Level"].as_u64().unwrap() > 4, "{tuned}");
    assert_eq!(tuned["beyond_chance"]["Level"], true);
    assert!(folder.read("page").contains("<h2>Level = "));
    folder.run(&command).fails(1, "--resume");
    folder.run(&format!("{command} --resume --seed 1")).fails(1, "other settings");
    assert_eq!(folder.run(&format!("{command} --resume")).json(), tuned);

    let whole = folder.read("t");
    let cut = whole.len() * 9 / 10;
    folder.write("t", &whole[..cut]);
    assert_eq!(folder.run(&format!("{command} --resume")).json()["games"], 300);
    let resumed = folder.read("t");
    assert!(resumed.starts_with(&whole[..whole[..cut].rfind('\n').unwrap()]));
    assert_eq!(resumed.lines().count(), 301);
}

#[test]
fn a_parameter_is_an_option_or_a_placeholder() {
    let folder = Folder::new();
    let flags = "--games 4 --rules classic --log log --out";
    let ugi = format!("tune --engine 'cmd={BINARY}' nodes=9 option.Hash=1");
    folder.run(&format!("{ugi} --param Level=5,1,9,3 {flags} a")).ok();
    // Both ends of the range are tried, and then each of the two players gets its own value.
    assert!(folder.read("log").matches("setoption name Level").count() >= 4);
    let codingame = "proto=codingame 'args=codingame --rules classic --nodes 9 --level {L}' st=20";
    let tuned =
        folder.run(&format!("tune --engine 'cmd={BINARY}' {codingame} --param L=5,1,9 {flags} b"));
    assert_eq!(tuned.ok().stderr, "");

    for (param, cause) in [
        ("Levle=5,1,9", "declares no option Levle"),
        ("Level=5,1,11", "must be from 1 to 10"),
        ("cutoff_slope", "`tunable` feature"),
    ] {
        folder.run(&format!("{ugi} --param {param} {flags} c")).fails(1, cause);
    }
    run(&format!("{TUNE} a=5,6,9 --games 2 --out t")).fails(2, "START must be from MIN to MAX");
}

#[test]
fn a_value_that_makes_no_difference_is_not_called_tuned() {
    let bot = "--engine builtin=alphabeta nodes=50 option.Hash=1 option.Level=2";
    let text = run(&format!("tune {bot} --param Seed=25,1,100 --games 200 --out t")).ok().stdout;
    assert!(text.contains("within chance") && text.contains("Luck alone"), "{text}");
}

#[test]
fn the_two_sides_of_a_whole_number_differ_or_its_step_is_refused() {
    let folder = Folder::new();
    let tune = format!("tune --engine 'cmd={BINARY}' nodes=9 option.Hash=1 --games 2 --log log");
    folder.run(&format!("{tune} --param Level=5,1,9,0.1 --out t")).fails(2, "at least 0.5");
    for seed in 0..8 {
        folder
            .run(&format!("{tune}{seed} --param Level=5,1,9,0.5 --seed {seed} --out t{seed}"))
            .ok();
        let log = folder.read(&format!("log{seed}"));
        let was_tried = |level: &u32| log.contains(&format!("Level value {level}"));
        assert_eq!((4..=6).filter(was_tried).count(), 2, "{log}");
    }
}

#[test]
fn a_run_does_not_go_on_with_a_changed_program() {
    let folder = Folder::new();
    let command = format!("{TUNE} --each option.EvalFile=net --games 4 --out t --resume");
    std::fs::copy(path("tests/data/v1.nnue"), folder.path("net")).unwrap();
    folder.run(&command).ok();
    std::fs::copy(path("tests/data/v2.nnue"), folder.path("net")).unwrap();
    assert!(folder.run(&command).ok().stderr.contains("has changed"));

    let unfinished: String = folder.read("t").split_inclusive('\n').take(3).collect();
    folder.write("t", &unfinished);
    folder.run(&command).fails(1, "has changed");
    assert_eq!(folder.read("t"), unfinished);
}
