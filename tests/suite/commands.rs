use ninefold::Position;

use crate::support::{Folder, feed, run};

#[test]
fn analyse_draws_the_board_and_names_a_legal_move() {
    let text = run("analyse e5 d6 --depth 5 --threads 1").ok().stdout;
    assert!(
        text.contains("6 │ ·  ·  · │[O] ·  · │")
            && text.contains("9 │ +  +  + │ ·")
            && !text.contains('\x1b'),
        "{text}"
    );
    let json = run("analyze 1. e5 d6 --depth 5 --threads 1 --lines 3 --json").json();
    assert!(text.contains(&format!("Best move for X: {}", json["bestmove"].as_str().unwrap())));
    assert_eq!(
        (&json["fen"], &json["rules"], &json["result"]),
        (&"9/9/9/3o5/4x4/9/9/9/9 x 2 d6".into(), &"standard".into(), &"none".into())
    );
    assert!(json["depth"] == 5 && json["nodes"].is_u64() && json["time_ms"].is_u64());
    for line in json["lines"].as_array().unwrap() {
        format!("e5 d6 {}", line["pv"]).parse::<Position>().unwrap();
        assert!(
            line["move"] == line["pv"][0]
                && line["score_cp"].is_i64()
                && line["wdl"][2].is_u64()
                && line["proven"].is_null()
        );
    }
}

#[test]
fn analyse_marks_proven_draws_and_finished_games() {
    for search in ["alphabeta", "mcts"] {
        assert_eq!(
            run(&format!("analyse --rules classic --search {search} --json --nodes 9000000"))
                .json()["lines"][0]["proven"],
            "draw"
        );
    }
    let over = run("analyse --rules classic a1 b1 a2 b2 a3 --json").json();
    assert!(over["result"] == "x" && over["bestmove"].is_null());
}

#[test]
fn a_batch_goes_on_after_a_bad_line() {
    let output = feed("analyse --file - --json --nodes 50", "e5\ne5 e5\na1\n").fails(1, "line 2");
    assert_eq!(output.stdout.lines().count(), 2);
    assert_eq!(
        feed("review --file - --json --nodes 9", "e5\nstartpos\na1\n")
            .fails(1, "line 2: there are no moves")
            .stdout
            .lines()
            .count(),
        2
    );
    run("analyse e5 e5").fails(1, "already taken");
    run("analyse --time soon").fails(2, "--time");
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_best_so_far() {
    for (command, running, end) in
        [("analyse --time 1h", "    3", "Best move"), ("solve", "9/9", "Value for X: unknown")]
    {
        let mut dialogue = crate::support::Dialogue::start(command);
        dialogue.line(running);
        crate::support::signal(&dialogue.child, "INT");
        dialogue.line(end);
        assert!(dialogue.child.wait().unwrap().success());
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_wait_for_the_next_position() {
    let mut dialogue = crate::support::Dialogue::start("analyse --file - --json --nodes 9");
    dialogue.send("e5").line("{");
    // The answer is printed an instant before the wait begins.
    std::thread::sleep(std::time::Duration::from_millis(200));
    crate::support::signal(&dialogue.child, "TERM");
    crate::support::wait_until(|| dialogue.child.try_wait().unwrap().is_some());
    assert!(!dialogue.child.wait().unwrap().success());
}

#[test]
fn pictures_and_pages_replace_only_their_own_kind() {
    let folder = Folder::new();
    folder.write("notes.xml", "<?xml version='1.0'?>");
    folder.run("show --svg notes.xml").fails(1, "left alone");
    let review = folder.run("review e5 --nodes 9 --html notes.xml").fails(1, "left alone");
    assert!(review.stdout.is_empty() && folder.read("notes.xml").starts_with("<?xml"));
    folder.run("show notes.xml").fails(1, "pass --file");
    for _ in 0..2 {
        folder.run("show --svg board.svg").ok();
    }
}

#[test]
fn show_and_perft() {
    assert!(run("perft 4 --threads 2").ok().stdout.ends_with("\nNodes searched: 55080\n"));
    assert_eq!(run("perft 0 --json").json()["nodes"], 1);
    let bitboards = run("show e7 e3 e8 e6 e9 --as bitboards").ok().stdout;
    let x = [58, 67, 76].map(|square| 1_u128 << square).iter().sum::<u128>();
    assert!(
        bitboards.contains(&format!("x        {x:#023x}\n"))
            && bitboards.contains("won_x    0b010000000\n"),
        "{bitboards}"
    );
}

/// The signature is the same on every machine. A change to it is a change to playing strength.
#[test]
fn bench_has_its_signature() {
    let output = run("bench").ok().stdout;
    let last: Vec<&str> = output.lines().last().unwrap().split(' ').collect();
    assert_eq!([last[0], last[1], last[3]], ["884340", "nodes", "nps"]);
}

#[test]
fn the_example_in_each_commands_help_runs() {
    let folder = Folder::new();
    folder
        .write("worst.suite", std::fs::read(crate::support::path("tests/data/v1.suite")).unwrap());
    let help = run("--help").ok().stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let commands: Vec<&str> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(commands.len() > 12);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = run(&format!("{command} --help")).ok().stdout;
        let example = help
            .split("Example:\n")
            .nth(1)
            .unwrap()
            .split("ninefold ")
            .nth(1)
            .unwrap()
            .split('>')
            .next()
            .unwrap();
        // The long ones are cut down to size.
        let example = example
            .replace("--games 1000", "--games 2")
            .replace("--steps 2000", "--steps 1")
            .replace("--count 20", "--count 1");
        if !["bench", "board"].contains(&command) {
            folder.run(&example).ok();
        }
    }
}

#[cfg(unix)]
#[test]
fn a_signal_ends_work_that_would_take_hours() {
    let shard = "--engine builtin=random --engine builtin=random --rounds 4000000000";
    for command in [
        "selfplay --nodes 1000000000000 --threads 1".into(),
        format!("match {shard} --shard 999999999/999999999"),
    ] {
        let folder = Folder::new();
        let mut child = folder.spawn(&format!("{command} --out file"));
        crate::support::wait_until(|| !folder.bytes("file").is_empty());
        crate::support::signal(&child, "TERM");
        crate::support::wait_until(|| child.try_wait().unwrap().is_some());
        assert_eq!(child.wait().unwrap().code(), Some(143));
    }
}
