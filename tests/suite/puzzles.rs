//! The `puzzles` command. `src/puzzles/tests.rs` checks the built-in ones against plain minimax.

use serde_json::Value;

use crate::support::{Folder, path};

fn puzzles(folder: &Folder, name: &str) -> Vec<Value> {
    folder.read(name).lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn position(puzzle: &Value) -> String {
    format!("{} {}\n", puzzle["moves"], puzzle["rules"].as_str().unwrap())
}

#[test]
fn self_play_makes_a_suite_in_which_one_move_has_the_value_and_goes_on_after_a_torn_line() {
    let folder = Folder::new();
    let command = "puzzles --out p --seed 1 --threads 1 --json --rules codingame";
    assert_eq!(folder.run(&format!("{command} --count 3")).json()["puzzles"], 3);
    let first = folder.read("p");
    folder.run(&format!("{command} --count 6")).fails(1, "--resume");
    folder.write("p", first.clone() + r#"{"rules":"codin"#);
    assert_eq!(folder.run(&format!("{command} --count 6 --resume")).json()["puzzles"], 6);
    assert!(folder.read("p").starts_with(&first));

    let solutions = folder.run("solve --file p --all-moves --threads 1 --hash 4 --json").objects();
    for (puzzle, solution) in puzzles(&folder, "p").iter().zip(&solutions) {
        let moves = solution["moves"].as_object().unwrap();
        let good: Vec<_> =
            moves.keys().filter(|&square| moves[square] == puzzle["value"]).collect();
        assert!(solution["value"] == puzzle["value"] && puzzle["good"] == serde_json::json!(good));
        assert!(moves.len() >= 3 && puzzle["rating"].is_u64() && puzzle["themes"][0].is_string());
    }
    let score = folder.run("suite p --engine builtin=random --json").json();
    assert_eq!((solutions.len(), &score["positions"]), (6, &6.into()));
}

#[test]
fn games_give_their_puzzles_once_and_for_the_player_who_is_named() {
    let folder = Folder::new();
    folder.write("v1", std::fs::read(path("tests/data/v1-puzzles.suite")).unwrap());
    let sample = &puzzles(&folder, "v1")[2];
    assert_eq!(
        folder.run("puzzles --builtin --out v1 --count 2 --resume --json").json()["puzzles"],
        3
    );

    let moves: Vec<&str> =
        sample["moves"].as_array().unwrap().iter().map(|own| own.as_str().unwrap()).collect();
    let names =
        if moves.len().is_multiple_of(2) { ["mover", "waiter"] } else { ["waiter", "mover"] };
    let mirror = |square: &&str| {
        format!("{}{}", char::from(b'a' + b'i' - square.as_bytes()[0]), &square[1..])
    };
    let game = |moves: String| {
        let tags = format!(
            "[White \"{}\"]\n[Black \"{}\"]\n[Rules {}]",
            names[0], names[1], sample["rules"]
        );
        format!("{tags}\n\n{moves} *\n\n")
    };
    folder.write(
        "games",
        game(moves.join(" ")) + &game(moves.iter().map(mirror).collect::<Vec<_>>().join(" ")),
    );
    for (player, count) in [("mover", 1), ("waiter", 0)] {
        folder.run(&format!("puzzles --games games --player {player} --out {player}")).ok();
        let found = puzzles(&folder, player);
        let same: Vec<_> = found.iter().filter(|own| own["id"] == sample["id"]).collect();
        assert_eq!(same.len(), count);
        assert!(
            same.iter()
                .all(|own| position(own) == position(sample) && own["good"] == sample["good"])
        );
    }
    folder.run("puzzles --games games --player nobody --out none").fails(1, "nobody played none");

    folder.write("games", "e5 d6 a9\n");
    assert!(
        folder.run("puzzles --games games --out none").ok().stdout.contains("no puzzle in 1 game")
    );
    assert!(!folder.path("none").exists());
}

#[test]
fn an_error_has_its_reason_in_text_in_json_and_in_pgn_and_so_has_a_hint() {
    const REASON: &str = "After a3, X's a2 wins the game.";
    let folder = Folder::new();
    let review = "review --rules classic b2 a1 c2 a3 --nodes 10000";
    let moves = &folder.run(&format!("{review} --json --pgnout pgn")).json()["moves"];
    assert!(
        moves[3]["reasons"] == serde_json::json!([REASON])
            && moves[0]["reasons"] == serde_json::json!([])
    );
    assert!(folder.read("pgn").contains(REASON) && folder.run(review).ok().stdout.contains(REASON));
    let played = folder.feed("play --rules classic b2 a1 c2 --o human", "hint\nquit\n").ok().stdout;
    assert!(played.contains("Every move but a2 lets X win at once."), "{played}");
}

#[test]
fn a_suite_of_mixed_rules_is_asked_one_rule_set_at_a_time() {
    let folder = Folder::new();
    folder.run("puzzles --builtin --count 40 --out p").ok();
    let text = folder.run("suite p --engine builtin=random").ok().stdout;
    let misses = text.lines().filter(|line| line.contains("played"));
    let mut is_codingame: Vec<bool> = misses.map(|line| line.contains("codingame")).collect();
    is_codingame.dedup();
    assert!(is_codingame == [false, true] && text.contains(" of 40."), "{text}");
}
