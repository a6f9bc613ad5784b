//! Writing a game in the export form of Portable Game Notation, with X as White.

use std::fmt::Write;

use super::{MoveTree, move_number};
use crate::game::{Game, Mark, Outcome};

/// The tags that every game has, in their order, each with what stands for "unknown".
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];
const LONGEST_LINE: usize = 79;

pub(crate) const fn result(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win(Mark::X)) => "1-0",
        Some(Outcome::Win(Mark::O)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    }
}

/// A whole game and the blank line after it: `tags` and those that the game itself implies, then
/// the moves, each followed by whatever `comment` gives for its ply.
pub(crate) fn write(
    game: &Game,
    outcome: Option<Outcome>,
    tags: &[(&str, &str)],
    comment: impl Fn(usize) -> Option<String>,
) -> String {
    let mut words = Vec::new();
    let mut follows_move = false;
    for (ply, (position, square)) in game.turns().enumerate() {
        if !follows_move || position.side_to_move() == Mark::X {
            words.push(move_number(&position));
        }
        words.push(square.to_string());
        let comment = comment(ply).map(|text| format!("{{{text}}}"));
        follows_move = comment.is_none();
        words.extend(comment);
    }
    with_tags(game, outcome, tags, words)
}

/// The same for a game with variations.
pub(crate) fn write_tree(tree: &MoveTree, tags: &[(&str, &str)]) -> String {
    let game = tree.main_line();
    with_tags(&game, game.position().outcome(), tags, tree.words())
}

fn with_tags(
    game: &Game,
    outcome: Option<Outcome>,
    tags: &[(&str, &str)],
    mut words: Vec<String>,
) -> String {
    let fen = game.start().to_string();
    let mut tags = tags.to_vec();
    tags.extend([("Result", result(outcome)), ("Rules", game.start().rules().name())]);
    if !game.is_from_start() {
        tags.extend([("SetUp", "1"), ("FEN", &fen)]);
    }
    words.push(result(outcome).into());
    format!("{}\n{}\n\n", tag_section(tags), fill_lines(&words))
}

/// The roster, and then the other tags by name.
fn tag_section(mut tags: Vec<(&str, &str)>) -> String {
    for (name, unknown) in ROSTER {
        if tags.iter().all(|&(given, _)| given != name) {
            tags.push((name, unknown));
        }
    }
    let place = |name: &str| ROSTER.iter().take_while(|&&(known, _)| known != name).count();
    tags.sort_by_key(|&(name, _)| (place(name), name));

    let mut text = String::new();
    for (name, value) in tags {
        let value = value.replace('\\', r"\\").replace('"', r#"\""#).replace(char::is_control, " ");
        let _ = writeln!(text, "[{name} \"{value}\"]");
    }
    text
}

fn fill_lines(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= LONGEST_LINE => line.extend([" ", word]),
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}
