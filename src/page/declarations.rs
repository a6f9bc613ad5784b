//! The test that keeps the page's types the same as the library's.

use ts_rs::{Config, TS};

use super::{
    game::{Annotation, GameData},
    note::{Hint, Note, ReviewReply, Verdict},
    opening::{Opening, OpeningMove},
    position::{PositionReply, Positions},
    puzzle::{Attempt, Collection, Puzzle},
    reading::Found,
    reply::{Analysis, Answer, Checked, ErrorKind, LineReply, Reply},
    request::{Message, Request},
};
use crate::render::{
    page::declarations as of_reports,
    reason::ReasonView,
    view::{BoardView, Labels, MoveNote},
};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web/src/messages.d.ts");
const HOW: &str = "UPDATE_TYPES=1 cargo test --lib declarations";

#[test]
#[allow(clippy::disallowed_methods, reason = "it writes a source file, when it is asked to")]
fn the_committed_declarations_are_current() {
    let config = &Config::new().with_large_int("number");
    let of_board = [
        Message::decl,
        Request::decl,
        Answer::decl,
        ErrorKind::decl,
        Reply::decl,
        PositionReply::decl,
        Positions::decl,
        GameData::decl,
        Annotation::decl,
        Found::decl,
        Checked::decl,
        Opening::decl,
        OpeningMove::decl,
        Hint::decl,
        Note::decl,
        ReasonView::decl,
        Verdict::decl,
        Collection::decl,
        Puzzle::decl,
        Attempt::decl,
        Analysis::decl,
        LineReply::decl,
        ReviewReply::decl,
        BoardView::decl,
        Labels::decl,
        MoveNote::decl,
    ];
    let all = of_board.map(|declare| declare(config)).into_iter().chain(of_reports(config));
    let mut text = format!("// Written from the library's own types, by: {HOW}\n");
    for declaration in all {
        text += "\nexport ";
        text.extend(declaration.lines().flat_map(|line| [line.trim_end(), "\n"]));
    }
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    let committed = std::fs::read_to_string(PATH).unwrap();
    assert!(committed.lines().eq(text.lines()), "the page's types have changed, so run: {HOW}");
}
