//! A record in the export form of PGN.

use std::fmt;

use super::remark;
use crate::{
    game::{Mark, Position, Square},
    notation::{self, move_number, printable},
    records::{GameTree, Record},
};

const LONGEST_LINE: usize = 79;

impl fmt::Display for Record {
    /// Writes the game as PGN, up to the end of its last line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.tags() {
            writeln!(f, "{}", tag(&name, &value))?;
        }
        let mut words = Writer::words(self);
        words.push(notation::result(self.result).into());
        writeln!(f, "\n{}", fill_lines(&words))
    }
}

fn tag(name: &str, value: &str) -> String {
    let value = printable(value).replace('\\', r"\\").replace('"', r#"\""#);
    format!("[{name} \"{value}\"]")
}

/// `record` as a link holds it: PGN without what goes without saying, or what the link says itself.
#[cfg(feature = "page")]
pub(in crate::records) fn brief(record: &Record) -> String {
    let mut words = Writer::words(record);
    let mut tags = record.tags();
    tags.retain(|(name, value)| name != "Result" && !["?", "????.??.??"].contains(&&**value));
    // Only a tag makes sure that a comment is read as one.
    if tags.len() == 1 && !words.iter().any(|word| word.contains(['{', ';'])) {
        tags.clear();
    }
    if tags.is_empty() && words.is_empty() {
        words.push("startpos".into());
    }
    let result = record.result.map(|result| notation::result(Some(result)).to_owned());
    let tags = tags.iter().map(|(name, value)| tag(name, value));
    tags.chain(words).chain(result).collect::<Vec<_>>().join(" ")
}

struct Writer<'a> {
    tree: &'a GameTree,
    record: &'a Record,
    words: Vec<String>,
    /// Whether the last word is a move, after which O's needs no number.
    follows_move: bool,
}

impl<'a> Writer<'a> {
    fn words(record: &'a Record) -> Vec<String> {
        let tree = &record.tree;
        let mut writer = Self { tree, record, words: Vec::new(), follows_move: false };
        writer.annotate(0);
        writer.go_on(0, *tree.main_line().start());
        writer.words
    }

    /// Writes all that follows `node`, which has `position`.
    fn go_on(&mut self, node: usize, position: Position) {
        let mut children = self.tree.children(node);
        let Some((square, main)) = children.next() else { return };
        self.write_move(main, &position, square);
        for (square, child) in children {
            let first_word = self.words.len();
            self.follows_move = false;
            self.write_move(child, &position, square);
            self.go_on(child, position.after(square));
            self.words[first_word].insert(0, '(');
            self.words.last_mut().into_iter().for_each(|word| word.push(')'));
            self.follows_move = false;
        }
        self.go_on(main, position.after(square));
    }

    fn write_move(&mut self, node: usize, position: &Position, square: Square) {
        let annotation = self.tree.annotation(node);
        for comment in annotation.iter().flat_map(|own| &own.starting_comments) {
            self.comment(comment);
        }
        if !self.follows_move || position.side_to_move() == Mark::X {
            self.words.push(move_number(position));
        }
        self.words.push(square.to_string());
        self.follows_move = true;
        self.annotate(node);
    }

    fn annotate(&mut self, node: usize) {
        let annotation = self.tree.annotation(node);
        self.words
            .extend(annotation.iter().flat_map(|own| &own.glyphs).map(|glyph| format!("${glyph}")));
        if (1..=self.tree.end()).contains(&node) {
            remark::write(self.record, node - 1).for_each(|remark| self.comment(&remark));
        }
        annotation.iter().flat_map(|own| &own.comments).for_each(|comment| self.comment(comment));
    }

    /// Braces cannot hold a `}`, but the other kind of comment, which runs to the line's end, can.
    fn comment(&mut self, text: &str) {
        let lines: Vec<String> = text.lines().map(printable).collect();
        self.words.push(if text.contains('}') {
            format!("; {}\n", lines.join(" "))
        } else {
            format!("{{{}}}", lines.join("\n"))
        });
        self.follows_move = false;
    }
}

/// Joins `words` with spaces and line ends. A comment is one word, so its own lines stay as they are.
fn fill_lines(words: &[String]) -> String {
    let mut text = String::new();
    let mut column = 0;
    for word in words {
        if column > 0 {
            let fits = column + 1 + word.find('\n').unwrap_or(word.len()) <= LONGEST_LINE;
            text.push(if fits { ' ' } else { '\n' });
            column = if fits { column + 1 } else { 0 };
        }
        text += word;
        column = word.rfind('\n').map_or(column + word.len(), |end| word.len() - end - 1);
    }
    text
}
