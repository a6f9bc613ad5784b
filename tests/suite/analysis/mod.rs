mod review;

use ninefold::{Engine, Limits, Outcome, Position, Rules};
use serde_json::Value;

use crate::support::{Folder, feed, run, table};

#[test]
fn solve_gives_the_value_of_every_move_with_a_line_that_shows_it() {
    let rows = table("solved");
    let fens: String = rows.iter().map(|row| format!("{}\n", row[0])).collect();
    for (rules, column, threads) in [
        (Rules::Standard, 1, 1),
        (Rules::Codingame, 2, 1),
        (Rules::Standard, 1, 2),
        (Rules::Codingame, 2, 2),
    ] {
        let solutions = feed(
            &format!(
                "solve --file - --all-moves --json --hash 8 --rules {rules} --threads {threads}"
            ),
            fens.clone(),
        )
        .objects();
        assert_eq!(solutions.len(), rows.len());
        for (row, solution) in rows.iter().zip(solutions) {
            let moves = solution["moves"].as_object().unwrap();
            let mut got: Vec<String> = moves
                .iter()
                .map(|(square, value)| format!("{square}:{}", &value.as_str().unwrap()[..1]))
                .collect();
            let mut expected: Vec<&str> = row[column].split(' ').collect();
            got.sort();
            expected.sort();
            assert_eq!(got, expected, "{}", row[0]);

            let best = ["win", "draw", "loss"]
                .into_iter()
                .find(|value| moves.values().any(|own| own == value))
                .unwrap();
            assert!(
                solution["value"] == best && moves[solution["bestmove"].as_str().unwrap()] == best
            );
            let side = Position::parse(&row[0], rules).unwrap().side_to_move();
            let end = Position::parse(&format!("{} {}", row[0], solution["pv"]), rules)
                .unwrap()
                .outcome();
            assert_eq!(
                end,
                Some(match best {
                    "win" => Outcome::Win(side),
                    "loss" => Outcome::Win(!side),
                    _ => Outcome::Draw,
                })
            );
        }
    }
}

#[test]
fn solve_knows_a_treacherous_draw_and_admits_what_it_does_not_know() {
    let fen =
        "xo2xoo1x/2oxooo2/1xoooxox1/1o3x1oo/xo3xxxx/oo3xo2/xx2x1xxx/xox1ooo2/xx1oxoox1 o 26 b7";
    assert_eq!(run(&format!("solve {fen} --json")).json()["value"], "draw");
    let unknown = run("solve e5 --time 20ms --all-moves --json").json();
    assert!(
        unknown["value"] == "unknown"
            && unknown["moves"]["d6"] == "unknown"
            && unknown["bestmove"].is_null()
    );
}

#[test]
fn names_stay_text_from_the_match_to_the_page() {
    let folder = Folder::new();
    folder.run(r#"match --engine builtin=random 'name=<script>' --engine builtin=random 'name="x"] \ =1+1' --rounds 1 --out g.jsonl --pgnout g.pgn"#).ok();
    assert!(folder.read("g.pgn").contains(r#"[Black "\"x\"] \\ =1+1"]"#));
    let pages = ["g.jsonl", "g.pgn"].map(|file| {
        folder
            .run(&format!(
                "review --games {file} --game 2 --nodes 300 --threads 1 --html page.html"
            ))
            .ok();
        folder.read("page.html")
    });
    assert_eq!(pages[0], pages[1]);
    assert!(pages[0].contains(r"<h1>&quot;x&quot;] \ =1+1 (X) against &lt;script&gt; (O)</h1>"));
    // The page's own scripts all have a type.
    assert!(!pages[0].contains("<script>"));
    assert!(!pages[0].contains("src=") && !pages[0].contains("href="));

    folder.run("review --games g.jsonl --game 3").fails(1, "has no game 3");
    folder.run("review e5 --nodes 9 --html g.pgn").fails(1, "left alone");
}

#[test]
fn pictures_show_the_marks_and_the_chances() {
    let folder = Folder::new();
    folder.run("show e5 d6 b8 e4 --svg a.svg --label names").ok();
    let picture = folder.read("a.svg");
    assert!(
        picture.matches("<circle").count() == 2
            && picture.contains(">i9<")
            && !picture.contains(">e5<")
    );
    folder.run("analyse e5 --nodes 5000 --svg a.svg").ok();
    assert_eq!(folder.read("a.svg").matches("%</text>").count(), 8);
}

#[test]
fn a_short_proof_is_over_before_the_clock_starts() {
    let command = "solve --rules classic a1 b2 c3 --time 1ns --hash 200 --threads 4 --json";
    assert_eq!(run(command).json()["value"], "draw");
}

#[test]
fn moves_that_are_equal_by_symmetry_have_one_value() {
    for search in ["alphabeta", "mcts"] {
        let lines = |flags: &str| {
            let command = format!("analyse e5 --nodes 5000 --threads 1 --json --search {search}");
            run(&format!("{command} {flags}")).json()["lines"].as_array().unwrap().clone()
        };
        let all = lines("--lines 8");
        for equals in [["d4", "d6", "f4", "f6"], ["d5", "e4", "e6", "f5"]] {
            let score =
                |square| &all.iter().find(|line| line["move"] == square).unwrap()["score_cp"];
            assert!(equals.iter().all(|&square| score(square) == score(equals[0])), "{all:?}");
        }
        for line in &all {
            Position::parse(&format!("e5 {}", line["pv"]), Rules::Standard).unwrap();
        }
        assert_eq!(lines("--lines 5").len(), 5);
        let [left, right] = ["d6", "f6"].map(|square| lines(&format!("--moves {square}")));
        assert_eq!((left.len(), &left[0]["move"]), (1, &Value::from("d6")));
        assert_eq!(left[0]["score_cp"], right[0]["score_cp"]);
    }
}

#[test]
fn marks_in_a_mirror_are_no_symmetry_if_the_legal_moves_differ() {
    let position: Position = "9/9/9/9/9/9/9/9/xo5ox x 3 b1".parse().unwrap();
    let mut engine = Engine::new();
    engine.set_lines(81).unwrap();
    for position in [position, "9/9/9/9/9/9/9/9/ox5xo x 3 a1".parse().unwrap()] {
        let report = engine.search(&position, &Limits::default().depth(2)).unwrap();
        let mut moves: Vec<_> = report.lines().iter().map(|line| line.first_move()).collect();
        moves.sort();
        assert_eq!(moves, position.legal_moves().collect::<Vec<_>>());
    }
}

#[test]
fn a_fen_that_is_printed_brings_its_rules_along() {
    let text = run("analyse e5 d6 --rules codingame --depth 1").ok().stdout;
    let fen = text.lines().find(|line| line.starts_with("9/9/9/")).unwrap();
    assert_eq!(run(&format!("show {fen} --json")).json()["rules"], "codingame");
}
