use std::time::Duration;

use ninefold::Position;

use crate::support::{Dialogue, Folder, feed, finish, path};

const WIN_IN_ONE: &str = "2x3o2/1oo3o1o/o8/2xx1x3/o1xx3o1/2xx2x1x/x5x2/oo5o1/8o x 13 c8";

/// All that the engine says to `input`, which then ends.
fn replies(input: impl Into<Vec<u8>>) -> Vec<String> {
    let lines: Vec<String> = feed("", input).ok().stdout.lines().map(String::from).collect();
    assert!(
        lines.iter().all(|line| line.trim_end() == line && !line.contains("ponder")),
        "{lines:#?}"
    );
    lines
}

fn starting(lines: &[String], start: &str) -> Vec<String> {
    lines.iter().filter_map(|line| line.strip_prefix(start)).map(String::from).collect()
}

#[track_caller]
fn assert_legal(moves: &str, reply: &str) {
    format!("{moves} {}", reply.trim_start_matches("bestmove")).parse::<Position>().unwrap();
}

/// Lines after `>` are sent, and those after `<` must come back. Only the words of an `info` line,
/// and not its numbers and moves, are held to the page; those change with every network.
#[test]
fn the_dialogue_in_the_manual_is_real() {
    let manual = std::fs::read_to_string(path("PROTOCOL.md")).unwrap();
    let dialogue = manual
        .split("```text")
        .skip(1)
        .find(|block| block.trim_start().starts_with("> ugi"))
        .unwrap();
    let shape = |line: &str| {
        line.split(' ')
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut engine = Dialogue::start("");
    let mut checked = 0;
    for line in dialogue.split("```").next().unwrap().lines() {
        if let Some(command) = line.strip_prefix("> ") {
            engine.send(command);
        } else if let Some(expected) = line.strip_prefix("< ") {
            let reply = engine.line("");
            let is_loose = expected.starts_with("info depth") || expected.starts_with("id name");
            assert!(
                reply == expected || is_loose && shape(&reply) == shape(expected),
                "{reply} is not {expected}"
            );
            checked += 1;
        }
    }
    assert!(checked > 15 && engine.child.wait().unwrap().success());
}

#[test]
fn an_endless_search_waits_for_stop_even_when_solved() {
    let mut engine = Dialogue::start("");
    engine
        .send(&format!("stop\nposition fen {WIN_IN_ONE}\ngo infinite"))
        .line("info depth 1 multipv 1 score mate 1 ");
    assert_eq!(engine.send("isready").until("readyok"), ["readyok"]);
    assert!(engine.lines.recv_timeout(Duration::from_millis(200)).is_err());
    assert_eq!(engine.send("stop").line("bestmove"), "bestmove h4");
}

#[test]
fn commands_during_a_search_wait_their_turn() {
    let mut engine = Dialogue::start("");
    engine.send(
        "stop\ngo infinite\nsetoption name multipv value 2\nposition startpos moves e5\nisready",
    );
    assert!(starting(&engine.until("readyok"), "bestmove").is_empty());
    engine.line("info depth 8");
    assert!(engine.send("stop").until("bestmove").iter().all(|line| !line.contains("multipv 2")));
    let lines = engine.send("go depth 3").until("bestmove");
    assert!(lines[lines.len() - 2].starts_with("info depth 3 multipv 2"));
    assert_legal("e5", lines.last().unwrap());
    engine.send("go perft 20\ngo infinite\nquit").line("bestmove");
    assert!(engine.child.wait().unwrap().success());
}

#[test]
fn a_thousand_stopped_searches_each_answer_their_own_position() {
    let openings: Vec<String> = Position::default()
        .legal_moves()
        .map(|square| square.to_string())
        .cycle()
        .take(1000)
        .collect();
    for search in ["alphabeta", "mcts"] {
        let searches: String = openings
            .iter()
            .map(|moves| format!("position startpos moves {moves}\ngo infinite\nstop\n"))
            .collect();
        let moves = starting(
            &replies(format!(
                "setoption name Search value {search}\nsetoption name Threads value 8\n{searches}"
            )),
            "bestmove ",
        );
        assert_eq!(moves.len(), 1000);
        openings.iter().zip(moves).for_each(|(opening, reply)| assert_legal(opening, &reply));
    }
}

#[test]
fn the_end_of_input_finishes_a_bounded_search_and_stops_an_endless_one() {
    let lines = replies("go depth 9\ngo infinite\ngo");
    assert!(!starting(&lines, "info depth 9 ").is_empty());
    assert_eq!(starting(&lines, "bestmove").len(), 3);
}

#[test]
fn untidy_and_hostile_lines_are_survived() {
    let mut input =
        b"\xef\xbb\xbfuci\r\n\r\n\t isready \r\n\xff\xfe\nwhat\ngo depth x\nsetoption\n".to_vec();
    input.extend(
        b"z".repeat(3 << 20).into_iter().chain(*b"\nposition\tstartpos\tmoves\tE5\ngo  perft 1 \n"),
    );
    let lines = replies(input);
    assert!(
        ["uciok", "readyok", "Nodes searched: 8"]
            .iter()
            .all(|line| lines.contains(&line.to_string()))
    );
    let errors = starting(&lines, "info string error: ");
    assert!(errors.len() == 5 && errors[4].contains("longer than 1 MB"), "{errors:?}");

    let words = "go position fen startpos moves setoption name value Rules classic mcts Search MultiPV Level query result d \
        depth nodes movetime wtime otime searchmoves perft 0 1 -5 1e99 nan e5 b2 3/3/3 x \u{e9} \0";
    let words = words.split(' ').collect::<Vec<_>>();
    let mut rng = fastrand::Rng::with_seed(8);
    let mut noise = Vec::new();
    for _ in 0..3000 {
        noise.extend(words[[0, 1, 5, rng.usize(..words.len())][rng.usize(..4)]].bytes());
        (0..rng.usize(..6))
            .for_each(|_| noise.extend(format!(" {}", rng.choice(&words).unwrap()).bytes()));
        noise.extend(
            b"\nstop\n"
                .iter()
                .copied()
                .chain((0..rng.usize(..4)).map(|_| rng.u8(..)))
                .chain([b'\n']),
        );
    }
    noise.extend(b"isready\n");
    assert_eq!(replies(noise).last().unwrap(), "readyok");
}

#[test]
fn a_bad_position_is_never_answered_with_a_move() {
    let lines = replies(
        "position startpos moves e5\nposition startpos moves e5 a1\ngo nodes 9\nquery gameover\nquery result\n\
         position fen 9/9 x 1 -\ngo nodes 9\nposition fen startpos moves e5 moves d6\ngo nodes 9\nquery p1turn\nquery result",
    );
    assert!(lines[0].contains("a1 is not in the centre board, where O must play"));
    assert_eq!(starting(&lines, "response "), ["true", "p1win", "true", "none"]);
    let moves = starting(&lines, "bestmove ");
    assert_eq!(moves[..2], ["0000", "0000"]);
    assert_legal("e5 d6", &moves[2]);
}

#[test]
fn an_unreadable_position_or_go_gets_no_real_move() {
    let long = format!("position startpos moves {}\ngo nodes 1\n", "e5 ".repeat(1 << 19));
    assert_eq!(
        starting(&replies(format!("go movetime 10ms\n{long}")), "bestmove "),
        ["0000", "0000"]
    );
}

#[test]
fn a_flood_of_commands_loses_none() {
    let lines = replies(format!("go infinite\n{}", "query p1turn\n".repeat(120_000)));
    assert_eq!(
        (starting(&lines, "bestmove").len(), starting(&lines, "response").len()),
        (1, 120_000)
    );
}

#[test]
fn a_refused_option_keeps_its_old_value() {
    let folder = Folder::new();
    folder.write("empty", "");
    folder.write("damaged", "NINEFOLDNNUE");
    let bad = [
        "Hash value 0",
        "Hash value 1048576",
        "Threads value 0",
        "Level value 11",
        "Rules value chess",
        "Nothing value 1",
    ];
    let files =
        ["EvalFile", "EvalFile value missing", "EvalFile value empty", "EvalFile value damaged"];
    let options: String =
        bad.iter().chain(&files).map(|option| format!("setoption name {option}\n")).collect();
    let output = folder.feed("", options + "go nodes 3000").ok().stdout;
    assert_eq!(output.matches("info string error: ").count(), 10, "{output}");
    let line = |text: &str| text.rsplit(" pv ").next().unwrap().to_string();
    assert_eq!(line(&output), line(&feed("", "go nodes 3000").stdout));
}

#[test]
fn tight_limits_are_answered_at_once() {
    for search in ["alphabeta", "mcts"] {
        let mut engine = Dialogue::start("");
        engine
            .send(&format!(
                "setoption name Search value {search}\nsetoption name Hash value 256\nisready"
            ))
            .line("readyok");
        for limits in [
            "p1time 0 p2time 0",
            "wtime -50 btime 9",
            "xtime 20 xinc 600000",
            "otime 600000",
            "movetime 0",
            "movetime 10",
            "nodes 1",
        ] {
            let mut lines = engine.send(&format!("go {limits}")).until("bestmove");
            assert_legal("", &lines.pop().unwrap());
            // A busy machine makes an answer late, but cannot add nodes. These take over 50 ms.
            let mut words = lines.last().unwrap().split(' ').skip_while(|&word| word != "nodes");
            assert!(words.nth(1).unwrap().parse::<u64>().unwrap() < 1_000_000, "{limits}");
        }
    }
}

#[test]
fn codingame_mode_plays_a_listed_move() {
    // The listed moves are obeyed, a count of 0 lists nothing, and the first line picks the mode.
    let output = feed("", "-1 -1\r\n1\r\n0 0\r\n1 1\r\n2\r\n3 3\r\n3 4\r\n").ok().stdout;
    assert!(["0 0\n3 3\n", "0 0\n3 4\n"].contains(&output.as_str()), "{output}");
    let output = feed("codingame --nodes 100", "4 4\n0\n").ok().stdout;
    assert!(
        output.split_whitespace().filter(|digit| "345".contains(digit)).count() == 2,
        "{output}"
    );
    feed("codingame", "9 9\n0\n").fails(1, "expected a row and a column");
}

#[test]
fn a_closed_stdout_ends_every_command_quietly() {
    use std::io::Write;
    for command in [
        "",
        "codingame",
        "analyse",
        "show",
        "perft 2",
        "bench",
        "solve",
        "review e5 --nodes 9",
        "play",
        "match",
        "stats --counts 1,2,3",
        "openings",
    ] {
        let folder = Folder::new();
        let mut child = folder.spawn(command);
        drop(child.stdout.take());
        let _ = child.stdin.take().unwrap().write_all(if command == "codingame" {
            b"-1 -1\n0\n"
        } else {
            b"ugi\ngo\n"
        });
        assert_eq!(finish(child).ok().stderr, "", "{command}");
    }
}

#[test]
fn a_go_that_is_too_long_to_read_is_still_answered() {
    let output = feed("", format!("go {}\n", "x".repeat(2 << 20))).ok().stdout;
    assert!(output.ends_with("longer than 1 MB\nbestmove 0000\n"), "{output}");
}
