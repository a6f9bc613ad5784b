use ninefold::{Outcome, Position, Rules};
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
fn review_finds_the_move_that_lost() {
    // After the centre, only a corner holds. X then wins without a slip.
    let review = run("review --rules classic b2 a2 a1 c3 c1 b1 a3 --json --nodes 100000").json();
    let field = |name: &str| {
        review["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry[name].clone())
            .collect::<Vec<Value>>()
    };
    assert_eq!(field("loss"), [0.0, 50.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert!(field("judgement")[1] == "blunder" && field("judgement")[0] == "best");
    assert!(["a1", "a3", "c1", "c3"].contains(&field("best")[1].as_str().unwrap()));
    assert!(
        review["deciding_move"] == 1
            && review["accuracy"]["x"] == 100.0
            && review["accuracy"]["o"].as_f64().unwrap() < 70.0
    );
    run("review").fails(1, "no moves to review");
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
    assert_eq!(pages[0].matches("<script>").count(), 1);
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
fn claiming_memory_is_not_on_the_solvers_clock() {
    let solution = run("solve --rules classic a1 b1 a2 b2 --time 20ms --hash 1024 --json").json();
    assert_eq!(solution["value"], "win");
}
