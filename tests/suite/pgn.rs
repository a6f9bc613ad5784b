//! PGN is read by the standard's tokens, and written in its export form.

use fastrand::Rng;
use ninefold::{Game, Position, Rules};

use crate::support::{Folder, feed, run};

fn fens(texts: &[&str]) -> String {
    texts.iter().map(|text| format!("{}\n", text.parse::<Position>().unwrap())).collect()
}

fn read(file: &str) -> String {
    let folder = Folder::new();
    folder.write("f.pgn", file);
    folder.run("show --as fen --file f.pgn").ok().stdout
}

/// Writes games with every liberty that the standard's import form allows.
struct Scribbler {
    rng: Rng,
    text: String,
}

impl Scribbler {
    fn pick(&mut self, choices: &[&str]) {
        self.text += self.rng.choice(choices).unwrap();
    }

    /// What may stand between any two tokens. It is empty only if that is `allowed`.
    fn gap(&mut self, allowed: bool) {
        const GAPS: [&str; 12] = [
            " ",
            " ",
            "\t ",
            "\n",
            "\r\n",
            "\n\n",
            "{}",
            "{ 1-0 ; [Event \"x\"] ( }",
            "{over\n# two\n[lines]\n\n1. a1 *}",
            "; a1 { 0-1 (\n",
            "\n; e5\n",
            "\n% escaped { e5 1-0\n",
        ];
        for _ in 0..self.rng.usize(usize::from(!allowed)..3) {
            self.pick(&GAPS);
        }
    }

    fn tag(&mut self, name: &str, value: &str) {
        for token in ["[", name, &format!("\"{value}\""), "]"] {
            self.text += token;
            self.pick(&["", "", " ", "\n"]);
        }
        self.gap(true);
    }

    /// Writes up to `plies` random moves, and returns the position after them.
    fn moves(&mut self, mut position: Position, mut ply: usize, plies: usize) -> Position {
        for _ in 0..plies {
            let legal: Vec<_> = position.legal_moves().collect();
            let Some(square) = self.rng.choice(legal) else { break };
            if self.rng.bool() {
                self.text += &(ply / 2 + 1).to_string();
                self.pick(&[".", ". ", "...", " . ", " ", "\n", ".\n"]);
            }
            self.text += &square.to_string();
            self.pick(&["", "", "", "!", "?!", " $1", "$14"]);
            while self.rng.u8(..8) == 0 {
                self.gap(true);
                self.text += "(";
                self.moves(position, ply, plies / 4 + 1);
                self.text += ")";
            }
            self.gap(false);
            position = position.play(square).unwrap();
            ply += 1;
        }
        position
    }

    fn game(&mut self) -> Position {
        const VALUES: [&str; 5] = ["?", "", r#"a \"b\" \\"#, r#"{ ; ] \"] 1-0"#, "% # e5"];
        let value = *self.rng.choice(&VALUES).unwrap();
        self.tag("Event", value);
        let has_fen = self.rng.bool();
        let start: Position = if has_fen { "e5 d6 b8" } else { "" }.parse().unwrap();
        if has_fen {
            self.tag("FEN", &start.to_string());
        }
        self.tag("White_2", value);
        let plies = self.rng.usize(..30);
        let end = self.moves(start, if has_fen { 3 } else { 0 }, plies);
        self.pick(&["*", "1-0", "0-1", "1/2-1/2"]);
        self.gap(false);
        end
    }
}

#[test]
fn any_layout_that_the_standard_allows_reads_back_the_same_games() {
    let mut scribbler = Scribbler { rng: Rng::with_seed(1), text: String::new() };
    let mut file = String::new();
    let mut expected = Vec::new();
    for _ in 0..2000 {
        let end = scribbler.game();
        let text = std::mem::take(&mut scribbler.text);
        assert_eq!(text.parse(), Ok(end), "{text}");
        file += &text;
        expected.push((end.to_string(), text));
    }
    let found = read(&file);
    for (fen, (expected, text)) in found.lines().zip(&expected) {
        assert_eq!(fen, expected, "{text}");
    }
    assert_eq!(found.lines().count(), expected.len());
}

#[test]
fn games_are_neither_split_nor_merged() {
    const FEN: &str = "[FEN \"9/9/9/9/4x4/9/9/9/9 o 1 e5\"]";
    for file in [
        "[Event \"x\"]\n1. e5 ; heading for 1-0\nd6 *\n".into(),
        format!("[Event \"x\"]\n; a remark\n{FEN}\n\n1... d6 *\n"),
        format!("{FEN}\n{{note}}\n[Event \"x\"]\n\n1... d6 *\n"),
        "{a comment\n# over\n[lines]}\n[Event \"x\"]\n1. e5 d6 *\n".into(),
        "% escaped\n[X \"ann\"]\n[ Event \"x\" ]\n1 e5 d6*\n".into(),
    ] {
        assert_eq!(read(&file), fens(&["e5 d6"]), "{file}");
    }
    let tags_alone = format!("[Event \"a\"]\n{FEN}\n\n[Event \"b\"]\n\n1. a1 *\n");
    assert_eq!(read(&tags_alone), fens(&["e5", "a1"]));
}

#[test]
fn a_game_may_have_a_move_on_each_line() {
    let folder = Folder::new();
    folder.write("log", "4 4\n3 3\n0 0 glhf\n");
    let review = folder.run("review --games log --notation codingame --nodes 9 --json").json();
    assert_eq!(review["moves"][2]["move"], "a9");
    let game = "[X \"ann\"]\n1. 5-5 5-1 2. 1-2 ½-½";
    let read = feed("show --as fen --notation board-cell --file -", game).ok().stdout;
    assert_eq!(read, fens(&["e5 d6 b9"]));
}

#[test]
fn what_is_not_a_game_is_refused_for_what_it_is() {
    let training = std::fs::read(crate::support::path("tests/data/v1.games")).unwrap();
    for (file, cause) in [
        (format!("1. e5 {}", "[".repeat(1_000_000)).into_bytes(), "a bracket is not closed"),
        ("ｅ５ ｄ６\n".into(), "U+FF45"),
        ("https://example.org/game/17\n".into(), "a link with no position in it"),
        (training, "this is a training file"),
    ] {
        feed("show --file -", file).fails(1, cause);
    }
    run("show x01").fails(1, "--rules classic");
    run("show 4 4, 3 3").fails(1, "--notation codingame");
}

#[test]
fn matches_are_written_in_the_export_form() {
    let folder = Folder::new();
    folder.run("match --depth 1 --hash 1 --rounds 1 --pgnout p --event Cup").ok();
    let pgn = folder.read("p");
    let tags = pgn.lines().map_while(|line| line.strip_prefix('[')?.split(' ').next());
    assert_eq!(
        tags.collect::<Vec<_>>().join(" "),
        "Event Site Date Round White Black Result OpeningPlies Rules Termination"
    );
    assert!(pgn.contains(r#"[Termination "normal"]"#) && pgn.lines().all(|line| line.len() < 80));
    let words: Vec<&str> = pgn.split_whitespace().collect();
    let after_comments = words.windows(2).filter(|pair| pair[0].ends_with('}'));
    assert!(after_comments.clone().all(|pair| pair[1].ends_with('.') || pair[1].contains('-')));
    assert!(after_comments.count() > 20);
}

#[test]
fn the_strict_readers_take_what_is_written_and_nothing_else() {
    let mut rng = Rng::with_seed(6);
    for rules in [Rules::Standard, Rules::Codingame, Rules::Classic].repeat(100) {
        let mut game = Game::new(Position::new(rules));
        while let Some(square) = rng.choice(game.position().legal_moves().collect::<Vec<_>>()) {
            game.play(square).unwrap();
            let fen = game.position().to_string();
            assert_eq!(Position::from_fen(&fen, rules).as_ref(), Ok(game.position()));
            let mut damaged = fen.clone();
            damaged.insert(rng.usize(..=fen.len()), *rng.choice(&['/', '!', 'é', '"']).unwrap());
            assert!(Position::from_fen(&damaged, rules).is_err(), "{damaged}");
        }
        let mut names: Vec<String> = game.moves().iter().map(ToString::to_string).collect();
        assert_eq!(Game::from_moves(*game.start(), &names).as_ref(), Ok(&game));
        let ply = rng.usize(..names.len());
        names[ply].push('?');
        let error = Game::from_moves(*game.start(), &names).unwrap_err();
        assert_eq!(error.move_number(), Some(ply + 1));
    }
}
