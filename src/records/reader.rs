//! The games in a file of any kind, as a stream. Its first lines say which kind it is.

use std::vec;

use super::{
    Contents, ReadError, Record, Text,
    codingame::{console, replay},
    format::may_begin_with,
    game_log::{self, GameLog},
    pgn::splitter::Splitter,
    suite::{self, SuiteReader},
    title::is_title,
};
use crate::{
    lines::MAX_JSON,
    notation::{Dialect, excerpt},
};

/// A console shows one of its headings within this many lines.
const CONSOLE_LINES: usize = 500;

enum Source<'a> {
    /// PGN, links, or positions in any notation.
    Lines(Box<Splitter<'a>>),
    Log(GameLog<'a>),
    Suite(SuiteReader<'a>),
    /// Games that were read at once.
    Whole(vec::IntoIter<Result<Record, ReadError>>),
}

/// A game that cannot be read is an error in its place, and the games after it still come.
pub(crate) struct Reader<'a> {
    source: Source<'a>,
    /// The note that a title was skipped, until it is taken.
    title: Option<ReadError>,
}

impl<'a> Reader<'a> {
    pub fn new(
        mut text: Text<'a>,
        dialect: Dialect,
        contents: Contents,
    ) -> Result<Self, ReadError> {
        let title = skip_title(&mut text, dialect);
        let first = match text.peek_content() {
            Some(Ok((_, line))) => line.chars().take(1 << 10).collect(),
            _ => String::new(),
        };
        let is_named =
            |name: &str| first.starts_with('{') && first.contains(&format!("\"{name}\""));
        let is_torn_header = first.len() > 2 && may_begin_with(&game_log::MATCH.start(), &first);
        let log = game_log::FORMATS.into_iter().find(|format| is_named(format.name));
        // A program at the other end of a pipe may send no more until it has its answer.
        let lines = if contents == Contents::LivePositions { 1 } else { CONSOLE_LINES };

        let source = if let Some(format) = log.or(is_torn_header.then_some(game_log::MATCH)) {
            Source::Log(GameLog::new(text, format)?)
        } else if is_named(suite::FORMAT.name) {
            Source::Suite(SuiteReader::new(text)?)
        } else if is_json(&start_of(&mut text, if first.len() < 3 { 3.min(lines) } else { 1 })) {
            Source::Whole(replays(&text.rest(MAX_JSON)?, dialect).into_iter())
        } else if console::is_console(&start_of(&mut text, lines)) {
            let record = console::read(&text.rest(MAX_JSON)?, dialect.rules);
            Source::Whole(vec![record.map_err(ReadError::new)].into_iter())
        } else {
            Source::Lines(Box::new(Splitter::new(text, dialect, contents)))
        };
        Ok(Self { source, title })
    }

    /// Where the latest game began, if games have lines of their own.
    #[cfg(feature = "cli")]
    pub fn line(&self) -> Option<usize> {
        match &self.source {
            Source::Lines(splitter) => Some(splitter.line),
            Source::Log(log) => Some(log.line),
            Source::Suite(suite) => Some(suite.line),
            Source::Whole(_) => None,
        }
    }

    /// What has been passed over or assumed since this was last asked.
    pub fn take_notes(&mut self) -> Vec<ReadError> {
        let notes = match &mut self.source {
            Source::Lines(splitter) => std::mem::take(&mut splitter.notes),
            Source::Log(log) => std::mem::take(&mut log.notes),
            Source::Suite(_) | Source::Whole(_) => Vec::new(),
        };
        self.title.take().into_iter().chain(notes).collect()
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.source {
            Source::Lines(splitter) => splitter.next(),
            Source::Log(log) => {
                log.headers.clear();
                log.next()
            }
            Source::Suite(suite) => suite.next().map(|puzzle| puzzle.map(Record::from)),
            Source::Whole(games) => games.next(),
        }
    }
}

/// Takes a heading off the top of `text`, and gives the note for it.
fn skip_title(text: &mut Text, dialect: Dialect) -> Option<ReadError> {
    let (number, line) = text.peek_content()?.as_ref().ok()?;
    let is_title = !is_json(line) && !console::is_console(line) && is_title(line, dialect.notation);
    let note =
        is_title.then(|| ReadError::at(*number, format!("skipped the title {}", excerpt(line))))?;
    text.next();
    Some(note)
}

/// The beginnings of the next `count` lines.
fn start_of(text: &mut Text, count: usize) -> String {
    let mut start = String::new();
    for skipped in 0..count {
        let Some(Ok((_, line))) = text.peek(skipped) else { break };
        start.extend(line.chars().take(100).chain(['\n']));
    }
    start
}

/// Whether `start` is that of a JSON object, or of a list of them, and not of a comment of PGN.
fn is_json(start: &str) -> bool {
    let object = start.trim_start_matches(['[', ' ', '\n']).strip_prefix('{');
    let key = object.and_then(|object| object.trim_start().strip_prefix('"'));
    key.is_some_and(|key| {
        key.split_once('"').is_none_or(|(_, rest)| rest.trim_start().starts_with(':'))
    })
}

/// The games of one replay, of a list of them, or of several in a row.
fn replays(json: &str, dialect: Dialect) -> Vec<Result<Record, ReadError>> {
    let mut games = Vec::new();
    for value in serde_json::Deserializer::from_str(json).into_iter::<serde_json::Value>() {
        match value {
            Ok(value) => {
                let replays = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice);
                let read = |json| replay::read(json, dialect.rules).map_err(ReadError::new);
                games.extend(replays.iter().map(read));
            }
            Err(error) => games.push(Err(ReadError::new(format!("its JSON is damaged: {error}")))),
        }
    }
    games
}
