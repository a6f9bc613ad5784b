use crate::support::{Dialogue, feed, run};

const HUMANS: &str = "play --x human --o human";

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in order in\n{text}")).1
    });
}

#[test]
fn an_ultimate_game_with_a_bad_move_an_undo_and_a_rematch() {
    let game = "g4 a2 c6 i8 i4 h2 d4 b2 d6 b8 f6 g9 c9 g8 c5 h5 d5 a5 c4 i1 g3 a7 a3 c8 h4";
    let script = format!(
        "z\n\nundo\ne5\na1\nhuh\nmoves\nhint\nhelp\nundo\n{}\ny\no\ne5\nresign\nn\n",
        game.replace(' ', "\n")
    );
    let text = feed(&format!("{HUMANS} --nodes 500"), script).ok().stdout;
    assert_in_order(
        &text,
        &[
            "Please answer",
            "no move of yours",
            "a1 is not in the centre board, where O must play",
            "'huh' is not a square",
            "d4  e4  f4  d5  f5  d6  e6  f6",
            "Try ",
            "take back",
            " X won ",
            "X wins!",
            &format!("ninefold review {game}\n"),
            "Score: X 1, O 0, drawn 0.",
            "X resigns.",
            "Score: X 1, O 1, drawn 0.",
            "Goodbye.",
        ],
    );
    let command = text.rsplit("  ninefold ").next().unwrap().lines().next().unwrap();
    assert_eq!(run(&format!("{command} --nodes 9 --json")).json()["moves"][0]["side"], "o");
}

#[test]
fn a_classic_game_against_the_engine() {
    // The human tries every square in turn, so the game ends whatever the engine does.
    let squares = "0,0\n1 0\n20\nx01\nb2\n2,1\n0,2\n1,2\n2,2\n";
    let text = feed(
        "play --rules classic --first x --level 10 --seed 1",
        format!("o11\n3,3\n1,1\nundo\n{squares}y\nquit\n"),
    )
    .ok()
    .stdout;
    assert_in_order(
        &text,
        &[
            "0  1  2  x",
            "it is X's turn, not O's",
            "not a classic move",
            "X played 1,1 (b2)",
            "O played",
            "O wins!",
            "Play again?",
            "X to move.",
            "Goodbye.",
        ],
    );
}

#[test]
fn every_line_and_the_full_board_end_a_classic_game() {
    let lines = [
        "00 10 20", "01 11 21", "02 12 22", "00 01 02", "10 11 12", "20 21 22", "00 11 22",
        "20 11 02",
    ];
    let mut script = String::new();
    for line in lines {
        let mut others =
            ["00", "10", "20", "01", "11"].into_iter().filter(|square| !line.contains(square));
        let own = line.split(' ').collect::<Vec<_>>();
        let first = others.next().unwrap();
        let second = others.next().unwrap();
        script += &[own[0], first, own[1], second, own[2], "y", ""].join("\n");
    }
    let text = feed(
        &format!("{HUMANS} --rules classic --first o"),
        script + "00\n11\n22\n10\n12\n02\n20\n21\n01\n",
    )
    .ok()
    .stdout;
    assert_in_order(
        &text,
        &["Score: X 0, O 8, drawn 0.", "It is a draw.", "Score: X 0, O 8, drawn 1.", "Goodbye."],
    );
}

#[test]
fn games_vary_unless_they_are_seeded() {
    let play = |flags: &str| {
        run(&format!("play --x engine --first x --level 2 --threads 1 {flags}")).ok().stdout
    };
    assert_eq!(play("--seed 5"), play("--seed 5"));
    assert_ne!(play(""), play(""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_at_the_prompt_leaves_cleanly() {
    let mut game = Dialogue::start("play --first x");
    game.line("X to move");
    crate::support::signal(&game.child, "INT");
    game.line("Goodbye.");
    assert!(game.child.wait().unwrap().success());
}

#[test]
fn a_game_goes_on_from_a_position_and_a_loss_can_be_taken_back() {
    let output = feed("play --rules classic --level 10 a1 b2 b1 c1", "c3\nundo\na3\nquit\n").ok();
    assert!(output.stdout.contains("O wins!") && output.stdout.contains("a1 b2 b1 c1 a3 a2"));
}
