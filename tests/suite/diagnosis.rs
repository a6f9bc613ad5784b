//! `review --player` on games with a planted weakness, and the suites that it writes.

use ninefold::{Engine, Game, Limits, Mark, Position, Rules};

use crate::support::{BINARY, Folder};

/// PGN of games in which `weak` moves at random where it `is_careless`, and else as `sound` does.
fn games(is_careless: fn(&Game) -> bool) -> String {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut engine = Engine::new();
    engine.set_hash(1).unwrap();
    let mut pgn = String::new();
    for weak in [Mark::X, Mark::O].repeat(20) {
        let mut game = Game::new(Position::new(Rules::Codingame));
        while let Some(random) = rng.choice(game.position().legal_moves().collect::<Vec<_>>()) {
            let best = engine.search(game.position(), &Limits::default().nodes(1000)).unwrap();
            let strays = game.moves().len() < 2
                || game.position().side_to_move() == weak && is_careless(&game);
            game.play(if strays { random } else { best.best_move().unwrap() }).unwrap();
        }
        let [x, o] = if weak == Mark::X { ["weak", "sound"] } else { ["sound", "weak"] };
        let moves: Vec<String> = game.moves().iter().map(ToString::to_string).collect();
        pgn += &format!(
            "[White \"{x}\"] [Black \"{o}\"] [Rules \"codingame\"]\n{} *\n",
            moves.join(" ")
        );
    }
    pgn
}

/// Whether the weak player is careless at the next move of a game.
type Weakness = fn(&Game) -> bool;

#[test]
fn the_top_finding_names_a_planted_weakness() {
    let weaknesses: [(Weakness, &str); 3] = [
        (|game| game.position().playable_boards().count_ones() > 1, "on its free moves"),
        (|game| game.moves().len() % 8 == 7, "as O"),
        (|game| game.moves().len() < 14, "in the opening"),
    ];
    for (is_careless, words) in weaknesses {
        let folder = Folder::new();
        folder.write("g", games(is_careless));
        let review = folder.run("review --games g --player weak --nodes 2000 --json").json();
        assert!(
            review["findings"][0]["text"].as_str().unwrap().contains(words),
            "{}",
            review["findings"]
        );
        let losses = review["positions"].as_array().unwrap().iter().map(|own| own["loss"].as_f64());
        assert!(review["games"] == 40 && losses.rev().is_sorted());
    }
}

#[test]
fn a_few_games_or_their_repeats_are_too_few_for_a_finding() {
    let folder = Folder::new();
    let bots = "--engine builtin=alphabeta depth=1 name=a --engine builtin=alphabeta depth=4";
    folder.run(&format!("match {bots} --hash 1 --openings none --rounds 30 --out repeats")).ok();
    folder.write("short", "[White \"b\"] [Black \"a\"]\n1. e5 e6 2. e8 e4 3. e2 *\n");
    for (file, distinct) in [("repeats", 2), ("short", 1)] {
        let command = format!("review --games {file} --player a --nodes 300");
        let review = folder.run(&format!("{command} --json")).json();
        assert!(review["findings"][0].is_null() && review["distinct_games"] == distinct);
        assert!(folder.run(&command).ok().stdout.contains("too few games"));
    }
}

#[test]
fn a_suite_tells_a_strong_bot_from_a_weak_one() {
    let folder = Folder::new();
    let players = "--engine builtin=alphabeta option.Level=2 --engine builtin=alphabeta name=good";
    folder.run(&format!("match {players} --nodes 500 --hash 1 --rules codingame --out g")).ok();
    folder
        .run("review --games g --player bad")
        .fails(1, "no game of 'bad'; it names alphabeta, good");
    let review = "review --games g --player alphabeta --nodes 1000";
    folder.run(&format!("{review} --suite g")).fails(1, "left alone");
    let worst = folder.run(&format!("{review} --suite s --html page --json")).json()["positions"]
        [0]
    .clone();
    let analysis = format!("analyse --games g --game {} --ply {}", worst["game"], worst["ply"]);
    assert_eq!(folder.run(&format!("{analysis} --nodes 1 --json")).json()["fen"], worst["fen"]);

    let codingame =
        format!("'cmd={BINARY}' proto=codingame 'args=codingame --nodes 20000 --hash 1' st=20");
    let few: Vec<String> = folder.read("s").lines().take(21).map(String::from).collect();
    folder.write("s", few.join("\r\n"));
    let [strong, weak] = [&codingame, "builtin=random"].map(|bot| {
        let score = folder.run(&format!("suite s --engine {bot} --json")).json();
        assert_eq!(score["positions"], 20);
        score["solved"].as_u64().unwrap()
    });
    assert!(strong >= 16 && weak <= 12, "{strong} and {weak}");
}

#[test]
fn forfeits_are_a_finding() {
    let folder = Folder::new();
    folder.write("g", std::fs::read(crate::support::path("tests/data/v1.jsonl")).unwrap());
    let name = folder.run("stats g --json").json()["players"][2]["name"].clone();
    let text = folder.run(&format!("review --games g --player {name} --nodes 100")).ok().stdout;
    assert!(text.contains("1. It forfeited 4 of its games by a crash"), "{text}");
}

#[test]
fn a_given_opening_is_nobodys_fault() {
    for games in [1, 2] {
        let folder = Folder::new();
        let flags = format!("--games {games} --openings plies=16 --nodes 300 --hash 1 --out g");
        folder.run(&format!("match {flags}")).ok();
        let review = folder.run("review --games g --player mcts --nodes 300 --json").json();
        let plies = review["positions"].as_array().unwrap().iter().map(|own| own["ply"].as_u64());
        assert!(plies.min().flatten() >= Some(16), "{review}");
    }
}
