use ninefold::{Engine, Limits, Position, Rules, Score, Square};

use crate::support::{Folder, Output, wait_until};

const SELFPLAY: &str = "selfplay --nodes 30 --seed 1";

fn held_out_loss(output: Output) -> f64 {
    output
        .ok()
        .stdout
        .split("held-out loss ")
        .nth(1)
        .unwrap()
        .trim_end_matches(['.', '\n'])
        .parse()
        .unwrap()
}

#[test]
fn self_play_trains_a_network_that_beats_a_random_mover() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 1000 --out a.games")).ok();
    let untrained = held_out_loss(folder.run("train a.games --steps 0 --out zero.nnue"));
    let trained = held_out_loss(folder.run("train a.games --steps 200 --batch 768 --out a.nnue"));
    assert!(trained < 0.8 * untrained, "{trained} against {untrained}");
    let stats = folder.run("match --engine builtin=alphabeta depth=1 option.EvalFile=a.nnue option.Hash=1 --engine builtin=random --rounds 50 --json").json();
    assert!(stats["wins"].as_u64().unwrap() > 65, "{stats}");

    let bounded = folder.run("train a.games a.games --steps 1 --memory 1 --out b.nnue").ok();
    assert!(bounded.stderr.contains("slices that take turns in memory"));
    folder.run("train a.games --out a.nnue").fails(1, "already exists");
    folder.run(&format!("{SELFPLAY} --out a.games")).fails(1, "a.games: it already exists");
}

#[test]
fn the_highest_rate_gives_a_network_that_can_be_used() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 20 --out a.games")).ok();
    folder.run("train a.games --steps 30 --batch 96 --rate 1 --threads 1 --out a.nnue").ok();
    assert!(
        folder.run("analyse --depth 2 --eval-file a.nnue --json").json()["bestmove"].is_string()
    );
}

#[test]
fn shards_hold_the_games_of_the_whole() {
    let folder = Folder::new();
    let games = |flags: &str, name: &str| {
        folder.run(&format!("{SELFPLAY} --games 2 {flags} --out {name}")).ok();
        folder.bytes(name)[40..].to_vec()
    };
    assert_eq!(
        [games("--shard 1/2", "a"), games("--shard 2/2", "b")].concat(),
        games("--threads 2", "c")
    );
}

#[test]
fn self_play_takes_its_openings_in_turn() {
    let folder = Folder::new();
    let selfplay = format!("{SELFPLAY} --rules standard --games 3 --openings book --out a");
    let openings = [["e5", "d6", "b8"], ["a1", "b2", "f4"]];
    folder.write("book", openings.map(|moves| moves.join(" ")).join("\n"));
    folder.run(&selfplay).ok();

    let mut games = &folder.bytes("a")[40..];
    for opening in openings.iter().cycle().take(3) {
        let played = games[2..].chunks(3).map(|turn| Square::new(turn[0] & 127).unwrap());
        assert_eq!(played.take(3).map(|square| square.to_string()).collect::<Vec<_>>(), opening);
        games = &games[6 + 3 * usize::from(games[1])..];
    }

    folder.write("book", "e5");
    folder.run(&format!("{selfplay} --resume")).fails(1, "other settings");
    folder.write("book", "e5".parse::<Position>().unwrap().to_string());
    folder.run(&selfplay).fails(1, "from the empty board");
}

#[test]
fn self_play_like_a_match_has_the_scores_of_plain_searches() {
    let folder = Folder::new();
    let selfplay =
        "selfplay --nodes 2000 --randomness 0 --seed 1 --rules standard --hash 1 --games 1 --out a";
    folder.run(&format!("{selfplay} --like-match")).ok();
    folder.run(&format!("{selfplay} --resume")).fails(1, "other settings");

    let mut engines = [Engine::new(), Engine::new()];
    engines.iter_mut().for_each(|engine| engine.set_hash(1).unwrap());
    let mut position = Position::new(Rules::Standard);
    for (ply, turn) in folder.bytes("a")[42..].chunks(3).take(20).enumerate() {
        let is_opening = turn[0] >= 128;
        let limits =
            if is_opening { Limits::default().depth(1) } else { Limits::default().nodes(2000) };
        let report = engines[ply % 2].search(&position, &limits).unwrap();
        let label = i16::from_le_bytes([turn[1], turn[2]]);
        assert_eq!(report.lines()[0].score(), Score::Centipawns(label.into()));
        position = position.play(Square::new(turn[0] & 127).unwrap()).unwrap();
    }
}

#[test]
fn a_killed_self_play_leaves_a_usable_file() {
    let folder = Folder::new();
    let mut child = folder.spawn(&format!("{SELFPLAY} --games 10000000 --threads 1 --out a.games"));
    wait_until(|| folder.bytes("a.games").len() > 20_000);
    child.kill().unwrap();
    child.wait().unwrap();
    folder.write("a.games", [folder.bytes("a.games"), vec![1, 50, 3]].concat());
    assert!(
        folder
            .run("train a.games --steps 1 --batch 96 --out a.nnue")
            .ok()
            .stdout
            .starts_with("Wrote a.nnue")
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_training_says_how_to_go_on() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 20 --out a.games")).ok();
    let train = "train a.games --steps 100000000 --batch 96 --threads 1 --out a.nnue";
    let child = folder.spawn(train);
    wait_until(|| folder.path("a.nnue.checkpoint").exists());
    crate::support::signal(&child, "INT");
    crate::support::finish(child).fails(130, "--resume");
    folder.run(&format!("{train} --resume --seed 2")).fails(1, "other settings");
    folder.run("train a.games --steps 0 --seed 2 --out same-shape.nnue").ok();
    folder.run(&format!("{train} --resume --init same-shape.nnue")).fails(1, "other settings");
}

#[test]
fn self_play_resumes_to_the_same_file() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 5 --out whole")).ok();
    folder.write("cut", &folder.bytes("whole")[..500]);
    folder.run("train cut --out a.nnue").fails(1, "`selfplay --resume` keeps its whole games");
    folder.run("selfplay --nodes 31 --games 5 --out cut --resume").fails(1, "other settings");
    folder.run("selfplay --nodes 30 --games 5 --out cut --resume").ok();
    assert_eq!(folder.bytes("cut"), folder.bytes("whole"));

    let mut damaged = folder.bytes("whole");
    damaged[50] ^= 4;
    folder.write("damaged", &damaged);
    folder
        .run("selfplay --nodes 30 --games 9 --out damaged --resume")
        .fails(1, "game 1 is damaged");
    assert_eq!(folder.bytes("damaged"), damaged);
}

#[test]
fn two_trainings_cannot_share_a_file() {
    let folder = Folder::new();
    folder.run(&format!("{SELFPLAY} --games 5 --out a.games")).ok();
    let train = "train a.games --batch 96 --threads 1 --out a.nnue";
    let mut first = folder.spawn(&format!("{train} --steps 100000000"));
    wait_until(|| folder.path("a.nnue.checkpoint").exists());
    folder.run(&format!("{train} --resume")).fails(1, "another run is writing to it");
    first.kill().unwrap();
    first.wait().unwrap();
}

#[test]
fn volatility_is_fitted_anew_only_for_a_head_that_has_learnt_from_games() {
    let folder = Folder::new();
    folder.write("old", ninefold::Network::embedded().to_bytes());
    folder.run(&format!("{SELFPLAY} --rules standard --games 120 --out a.games")).ok();
    folder.run("train a.games --init old --steps 0 --out refitted").ok();
    folder.run("train a.games --init old --steps 1 --batch 96 --out trained").ok();
    // The envelope, the shape and the chances come first, as docs/network.md says.
    let [old, refitted, trained] = ["old", "refitted", "trained"].map(|name| {
        let heads = folder.bytes(name).split_off(16 + 14 + 240);
        [heads[..68].to_vec(), heads[68..136].to_vec()]
    });
    assert_eq!(refitted, old);
    assert!(trained[0] != old[0] && trained[1] == old[1]);
}

#[test]
fn an_enlarged_network_starts_with_the_same_scores() {
    let folder = Folder::new();
    folder.write("old", std::fs::read(crate::support::path("tests/data/v1.nnue")).unwrap());
    folder.run(&format!("{SELFPLAY} --games 2 --out a.games")).ok();
    let sizes = "--encoder 128 --layers 3 --embedding 48";
    folder.run(&format!("train a.games --init old {sizes} --steps 0 --out new")).ok();
    folder
        .run("train a.games --init new --layers 2 --out less")
        .fails(1, "but not smaller")
        .fails(1, "128, layers 3 and");
    let [old, new] = ["old", "new"].map(|network| {
        let command = format!("analyse e5 --depth 3 --threads 1 --json --eval-file {network}");
        folder.run(&command).json()["lines"][0]["score_cp"].clone()
    });
    assert!(old == new && folder.bytes("new").len() > folder.bytes("old").len());
}
