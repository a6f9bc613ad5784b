//! A game loses nothing on its way through, and has the result that its record gives.

use fastrand::Rng;
use ninefold::{Game, Mark, Outcome, Position, Record, Rules};

use crate::support::{Folder, feed, path, run};

/// Plays at random to the end of a game under codingame rules.
pub fn random_game(rng: &mut Rng) -> Game {
    let mut game = Game::new(Position::new(Rules::Codingame));
    while let Some(square) = rng.choice(game.position().legal_moves().collect::<Vec<_>>()) {
        game.play(square).unwrap();
    }
    game
}

pub fn names(game: &Game) -> String {
    game.moves().iter().map(|square| format!("{square} ")).collect()
}

pub fn result(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win(Mark::X)) => "1-0",
        Some(Outcome::Win(Mark::O)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    }
}

/// The games that `show --as pgn` wrote.
pub fn records(pgn: &str) -> Vec<Record> {
    let games = pgn.split("[Event ").skip(1);
    games.map(|game| format!("[Event {game}").parse().unwrap()).collect()
}

pub fn tag(record: &Record, name: &str) -> Option<String> {
    record.tags().into_iter().find(|(own, _)| own == name).map(|(_, value)| value)
}

/// Writes random trees as the pieces of their PGN, with no help from the library's writer.
struct Annotator {
    rng: Rng,
    pieces: Vec<String>,
    needs_number: bool,
}

impl Annotator {
    fn comments(&mut self) {
        const COMMENTS: [&str; 9] = [
            "{Good}",
            "{a (long) remark; with 1-0, e5 and [Event \"x\"] in it, which runs on past a line's end}",
            "{two\nlines\n\n% and a gap}",
            "{<b>é</b> & {ü}",
            "; a brace } within\n",
            "{https://example.org/?moves=5-5}",
            "{[%clk 0:01:30]}",
            "{# $2 ?!}",
            "{0.5s}",
        ];
        while self.rng.u8(..5) == 0 {
            self.pieces.push((*self.rng.choice(&COMMENTS).unwrap()).into());
            self.needs_number = true;
        }
    }

    /// Up to `plies` moves from `position`, which has `ply` marks. Returns the last position.
    fn line(
        &mut self,
        mut position: Position,
        ply: usize,
        plies: usize,
        may_branch: bool,
    ) -> Position {
        for step in 0..plies {
            let legal: Vec<_> = position.legal_moves().collect();
            let Some(square) = self.rng.choice(legal) else { break };
            let number = (ply + step) / 2 + 1;
            match position.side_to_move() {
                Mark::X => self.pieces.push(format!("{number}.")),
                Mark::O if self.needs_number => self.pieces.push(format!("{number}...")),
                Mark::O => {}
            }
            self.pieces.push(square.to_string());
            self.needs_number = false;
            while self.rng.u8(..6) == 0 {
                self.pieces.push(format!("${}", self.rng.u8(..)));
            }
            self.comments();
            // The rival of a variation's first move is written as its sibling.
            while (may_branch || step > 0) && self.rng.u8(..7) == 0 {
                self.pieces.push("(".into());
                self.needs_number = true;
                self.comments();
                self.line(position, ply + step, plies / 3 + 1, false);
                self.pieces.push(")".into());
                self.needs_number = true;
            }
            position = position.play(square).unwrap();
        }
        position
    }

    fn game(&mut self) -> String {
        let rules = [Rules::Standard, Rules::Codingame][self.rng.usize(..2)];
        let ply = self.rng.usize(..2) * 3;
        let start = Position::parse(&"e5 d6 b8"[..(3 * ply).min(8)], rules).unwrap();
        self.needs_number = true;
        self.comments();
        let plies = self.rng.usize(..70);
        let end = self.line(start, ply, plies, true);
        let stated = *self.rng.choice(&["*", "1-0", "0-1", "1/2-1/2"]).unwrap();
        let result = end.outcome().map_or(stated, |outcome| result(Some(outcome)));
        let [fen, set_up] = [format!("[FEN \"{start}\"]\n"), "[SetUp \"1\"]\n".into()]
            .map(|tag| if ply > 0 { tag } else { String::new() });
        let name = self.rng.choice(["?", "Ada", r#"a \"b\" \\ {c}"#, "Zoë"]).unwrap();
        let round = self.rng.choice(["?", "3", "1.2", "0"]).unwrap();
        let ending = self.rng.choice(["normal", "time forfeit", "abandoned", "Zoë left"]).unwrap();
        format!(
            "[Event \"{name}\"]\n[Site \"?\"]\n[Date \"2026.01.31\"]\n[Round \"{round}\"]\n\
             [White \"{name}\"]\n[Black \"b\"]\n[Result \"{result}\"]\n[Annotator \"{name}\"]\n{fen}\
             [Rules \"{rules}\"]\n{set_up}[Termination \"{ending}\"]\n\n{} {result}\n\n",
            std::mem::take(&mut self.pieces).join(" ")
        )
    }
}

#[test]
fn random_annotated_trees_go_through_pgn_and_back_unchanged() {
    let mut annotator =
        Annotator { rng: Rng::with_seed(1), pieces: Vec::new(), needs_number: true };
    let games: Vec<String> = (0..500).map(|_| annotator.game()).collect();
    let essence = |pgn: &str| pgn.replace(char::is_whitespace, "");
    let mut written = String::new();
    for text in &games {
        let record: Record = text.parse().unwrap_or_else(|error| panic!("{error}: {text}"));
        assert_eq!(essence(&record.to_string()), essence(text));
        assert_eq!(record.to_string().parse().as_ref(), Ok(&record), "{text}");
        written += &format!("{record}\n");
    }
    assert!(written.contains("{two\nlines\n\n% and a gap}"));
    assert_eq!(feed("show --games - --as pgn", games.concat()).ok().stdout, written);
}

#[test]
fn marks_after_a_move_are_kept_as_glyphs() {
    let record: Record = "1. e5!? d6?? 2. b8! $14 e4?! *".parse().unwrap();
    assert!(record.to_string().ends_with("1. e5 $5 d6 $4 2. b8 $1 $14 e4 $6 *\n"), "{record}");
}

#[test]
fn a_match_file_is_the_same_games_as_its_pgn() {
    let folder = Folder::new();
    folder.write("v1.jsonl", std::fs::read(path("tests/data/v1.jsonl")).unwrap());
    let crasher = format!("cmd=sh args='{} crash' name=bot", path("tests/bots/bot.sh"));
    let players = format!("--engine builtin=alphabeta nodes=50 name=new --engine {crasher}");
    folder
        .run(&format!("match {players} --rules classic --rounds 1 --out m.jsonl --pgnout m.pgn"))
        .ok();
    for (file, copy) in [("v1.jsonl", "v1.pgn"), ("m.jsonl", "again.pgn")] {
        let pgn = folder.run(&format!("show --games {file} --as pgn")).ok().stdout;
        folder.write(copy, &pgn);
        assert_eq!(folder.run(&format!("show --games {copy} --as pgn")).ok().stdout, pgn);
    }
    let [kept, converted] = ["m.pgn", "again.pgn"].map(|name| folder.read(name));
    assert_eq!(kept.replace("Ninefold match", "?"), converted);
    assert_eq!(tag(&records(&kept)[0], "OpeningPlies").unwrap(), "2");

    let [from_file, from_pgn] = ["m.jsonl", "m.pgn"].map(|file| {
        folder
            .run(&format!("review --games {file} --player bot --nodes 50 --threads 1 --json"))
            .json()
    });
    assert_eq!(from_file, from_pgn);
    let review = folder.run("review --games m.pgn --nodes 50").ok().stdout;
    assert!(review.contains("X has won: O crashed."), "{review}");
}

#[test]
fn a_resignation_is_a_result() {
    let game = "[White \"ann\"]\n[Black \"bo\"]\n[Result \"1-0\"]\n\n1. e5 e6 2. e8 e4 1-0\n";
    assert_eq!(game.parse::<Record>().unwrap().result(), Some(Outcome::Win(Mark::X)));
    let review = feed("review --games - --nodes 50 --json", game).json();
    assert!(review["result"] == "x" && review["reason"] == "resignation", "{review}");
    let report = feed("review --games - --player ann --nodes 50", game).ok().stdout;
    assert!(report.contains("won 1"), "{report}");
    assert!(feed("show --games - --as pgn --ply 2", game).ok().stdout.contains("1. e5 e6 *"));
}

#[test]
fn a_stated_result_chooses_the_rules_or_is_refused() {
    let mut rng = Rng::with_seed(2);
    let games: Vec<Game> = (0..40).map(|_| random_game(&mut rng)).collect();
    let untagged = |game: &Game| {
        format!("[Event \"?\"]\n{}{}\n", names(game), result(game.position().outcome()))
    };
    let output =
        feed("show --games - --as pgn", games.iter().map(untagged).collect::<String>()).ok();
    let results: Vec<_> = records(&output.stdout).iter().map(Record::result).collect();
    assert_eq!(results, games.iter().map(|game| game.position().outcome()).collect::<Vec<_>>());
    assert_eq!(output.stderr.matches("holds only under codingame rules").count(), 1);

    let won = games.iter().find(|game| game.position().outcome() == Some(Outcome::Win(Mark::X)));
    let moves = names(won.unwrap());
    for (text, cause) in [
        (format!("{moves} 0-1"), "its result is 0-1, but "),
        (format!("[Result \"0-1\"] {moves}"), "its result is 0-1, but "),
        ("[Result \"0-1\"] e5 1-0".into(), "followed by 1-0"),
        ("[Result \"won\"] e5".into(), "the result 'won' is not"),
    ] {
        feed("show --games -", text).fails(1, cause);
    }
}

#[test]
fn text_that_holds_no_game_is_refused() {
    for (text, cause) in [
        ("[object Object]", "no position and no moves"),
        ("[ERROR 404]", "no position and no moves"),
        ("[Error \"not found\"]", "no position and no moves"),
        ("{\"error\": 404}", "no position and no moves"),
        ("[FEN \"e5\"] d6", "is not a position"),
        ("[SetUp \"1\"] e5", "no FEN tag"),
        ("position startpos moves e5 # d6", "cannot have a comment"),
        ("position startpos moves e5 {d6}", "cannot have a comment"),
        ("e5 # d6", "cannot have a comment"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for text in ["[object Object]", "[ERROR 404]\n", "{\"error\": 404}", "{only a comment}"] {
        assert_eq!(feed("show --games - --as pgn", text).status, 1, "{text}");
    }
    let deep = format!("1. e5 {}{}", "(1. e5 ".repeat(10_000), ")".repeat(10_000));
    feed("show --games - --as pgn", deep).fails(1, "within 100 others");
}

#[test]
fn a_training_file_is_a_file_of_games_too() {
    let sample = path("tests/data/v1.games");
    let games = records(&run(&format!("show --games {sample} --as pgn")).ok().stdout);
    // After the header: the rules, the number of moves, and three bytes for each.
    let bytes = std::fs::read(sample).unwrap();
    let stored = bytes[30..].chunks(3).take(bytes[29].into()).map(|own| usize::from(own[0] & 0x7f));
    assert!(games[0].game().moves().iter().map(|square| square.index()).eq(stored));
    assert!(games.len() > 1 && games.iter().all(|game| game.result().is_some()));
}

#[test]
fn one_bad_game_spoils_no_other() {
    let file = "[Event \"a\"]\n1. e5 *\n[Event \"b\"]\n1. e5 e5 *\n[Event \"c\"]\n1. a1 *\n";
    let output = feed("show --games - --as pgn", file).fails(1, "line 3: move 2");
    assert_eq!(records(&output.stdout).len(), 2);
    assert!(feed("show --games - --game 3 --as fen", file).ok().stdout.ends_with("a1\n"));
    feed("show --games - --game 4", file).fails(1, "no game 4, only 3");
}

#[test]
fn a_review_is_written_beside_the_users_own_annotations() {
    let folder = Folder::new();
    let game =
        "[Event \"Cup\"]\n[Rules \"classic\"]\n1. b2 {mine} a2!? (1... b1 {or this}) 2. a1 *\n";
    folder.write("game.pgn", game);
    for (from, to) in [("game.pgn", "a.pgn"), ("game.pgn", "a.pgn"), ("a.pgn", "b.pgn")] {
        folder.run(&format!("review --games {from} --nodes 9999 --threads 1 --pgnout {to}")).ok();
    }
    let pgn = folder.read("a.pgn").replace('\n', " ");
    for piece in ["[Event \"Cup\"]", "{mine}", "a2 $5 $4 {", "(1... b1 {or this})", "Accuracy: X"] {
        assert!(pgn.contains(piece), "{piece}: {pgn}");
    }
    assert_eq!(pgn.matches("(1... ").count(), 2, "{pgn}");
    assert_eq!(folder.read("b.pgn"), folder.read("a.pgn"));

    folder.write("a.pgn", folder.read("a.pgn").replace("mine", "my new thought"));
    folder.run("review --games game.pgn --nodes 9 --pgnout a.pgn").fails(1, "left alone");
}

#[test]
fn commands_that_read_a_position_share_their_flags() {
    let folder = Folder::new();
    folder.write("games", "a1 a2\nb2 a2 a1 c3 c1\n");
    let fen = Position::parse("b2 a2 a1", Rules::Classic).unwrap().to_string();
    for command in ["analyse --nodes 9", "solve", "show", "perft 1"] {
        let chosen = "--games games --game 2 --ply 3 --rules classic --json";
        assert_eq!(folder.run(&format!("{command} {chosen}")).json()["fen"], fen, "{command}");
    }
    folder.run("solve --file games --game 2").fails(2, "--game");
    folder.run("solve --games games --ply 3").fails(1, "only 2 plies");
    assert!(run("perft 1 4 4 --notation codingame").ok().stdout.contains("3 3: 1\n"));
    assert_eq!(run("show 4 4 --notation codingame --json").json()["rules"], "codingame");
    assert_eq!(
        run(&format!("show {} codingame --json", Position::default())).json()["rules"],
        "codingame"
    );

    let openings = "openings --count 2 --nodes 9 --margin 999 --seed 1 --rules standard";
    let [names, digits] = ["", "--notation board-cell"].map(|notation| {
        let book = run(&format!("{openings} {notation}")).ok().stdout;
        assert_eq!(book.contains('-'), !notation.is_empty());
        feed(&format!("show --as fen --file - {notation}"), book).ok().stdout
    });
    assert_eq!(names, digits);
}
