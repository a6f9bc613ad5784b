//! Telling where each game in a file begins and ends.
//!
//! A game with tags runs to its result, or to the next game's tags. Any other is one line, unless
//! later lines go on with its move numbers.

use std::collections::{HashMap, VecDeque};

use super::{read, remark};
use crate::{
    notation::{
        Dialect, MAX_GAME_BYTES, Notation, Problem, Token,
        lexer::{self, Lexer},
        printable, start,
    },
    records::{ReadError, Reading, Record, Text},
};

/// What a file is expected to hold, which decides what the end of a line means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Positions,
    /// Positions from a program that may be waiting for each answer, so no line is held back.
    LivePositions,
    /// Whole games, so lines of one move each belong together.
    Games,
}

/// The tokens of the game that is being gathered.
#[derive(Default)]
struct Draft {
    first_line: usize,
    bytes: usize,
    tokens: Vec<Token>,
    /// Where each tag is among the tokens, by its name.
    tags: HashMap<String, usize>,
    /// The number of tokens before the latest blank line, and the number of the line after it.
    gap: Option<(usize, usize)>,
    /// It has more than comments.
    has_begun: bool,
    has_moves: bool,
    has_numbers: bool,
    has_result: bool,
    /// It has one move on each line.
    is_column: bool,
    variations: u32,
}

/// Reads a file line by line, and gives out each game as soon as it is whole.
pub(in crate::records) struct Splitter<'a> {
    text: Text<'a>,
    dialect: Dialect,
    contents: Contents,
    lexer: Lexer,
    draft: Draft,
    /// Each with the number of its first line.
    ready: VecDeque<(usize, Result<Record, ReadError>)>,
    /// The first line of the latest game.
    pub line: usize,
    pub notes: Vec<ReadError>,
}

impl Iterator for Splitter<'_> {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.text.next() {
                Some(Ok((number, line))) => self.add_line(number, &line),
                Some(Err(error)) => {
                    self.end_game();
                    self.ready.push_back((self.line, Err(error)));
                }
                None => {
                    self.end_game();
                    break;
                }
            }
        }
        let (line, game) = self.ready.pop_front()?;
        self.line = line;
        Some(game)
    }
}

impl<'a> Splitter<'a> {
    pub fn new(text: Text<'a>, dialect: Dialect, contents: Contents) -> Self {
        Self {
            text,
            dialect,
            contents,
            lexer: Lexer::default(),
            draft: Draft::default(),
            ready: VecDeque::new(),
            line: 0,
            notes: Vec::new(),
        }
    }

    /// Ends the game that is being gathered, as at the end of the file.
    fn end_game(&mut self) {
        let fault = self.lexer.end_game();
        fault.into_iter().for_each(|fault| self.draft.push(fault));
        self.finish_draft();
    }

    fn add_line(&mut self, number: usize, line: &str) {
        let is_pgn = self.lexer.is_open() || !self.draft.tags.is_empty();
        if self.draft.tokens.is_empty() && !self.draft.has_begun && !self.lexer.is_open() {
            self.draft = Draft { first_line: number, ..Draft::default() };
        } else if !self.draft.has_begun && !self.lexer.is_open() {
            self.draft.first_line = number;
        }
        if is_pgn {
            if line.is_empty() && !self.lexer.is_open() {
                self.draft.gap = Some((self.draft.tokens.len(), number + 1));
            }
            let tokens = self.lexer.line(line);
            self.add_tokens(number, tokens);
        } else {
            self.add_fresh_line(number, line);
        }

        self.draft.bytes += line.len() + 1;
        let is_waiting = self.draft.is_column
            || self.draft.has_numbers && self.contents != Contents::LivePositions
            || !self.draft.tags.is_empty();
        if !self.lexer.is_open() && (self.draft.has_result || !is_waiting) {
            self.end_game();
        }
    }

    /// Adds a line that nothing before it has a claim on.
    fn add_fresh_line(&mut self, number: usize, line: &str) {
        let left_open = self.lexer.end_game();
        left_open.into_iter().for_each(|fault| self.draft.push(fault));
        let lone_move = self.lone_move(line);
        let (played, message) = lone_move.unwrap_or((line, ""));
        let mut tokens = self.lexer.line(played);
        if !message.is_empty() {
            tokens.push(Token::Comment(remark::of_message(&printable(message))));
        }
        let counts_on = counts_on(&tokens);
        let goes_on = match lone_move {
            Some(_) => self.draft.is_column,
            None if self.draft.is_column => !line.is_empty() && !has_words(&tokens),
            None => counts_on || !has_words(&tokens),
        };
        if !goes_on {
            self.begin_game(number);
        }
        if counts_on && self.contents == Contents::LivePositions {
            self.draft.push(Token::Bad(Problem::GoesOn));
        }
        self.draft.is_column |= lone_move.is_some();
        self.add_tokens(number, tokens);
    }

    /// The move and its message, if this is a file of games and `line` holds just one. After
    /// CodinGame's `row col` a bot may say what it likes, and `-1 -1` is the turn before the first.
    fn lone_move<'l>(&self, line: &'l str) -> Option<(&'l str, &'l str)> {
        if self.contents != Contents::Games {
            return None;
        }
        if self.dialect.notation != Notation::Codingame {
            let is_move = line.len() <= 4
                && line.split(lexer::is_separator).filter(|word| !word.is_empty()).count() == 1
                && line.contains(|c: char| c.is_ascii_digit())
                && !line.starts_with('#')
                && !matches!(line, "1-0" | "0-1");
            return is_move.then_some((line, ""));
        }
        if line == "-1 -1" {
            return Some(("", ""));
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let col = line.strip_prefix(is_digit)?.trim_start_matches([' ', ',', '\t']);
        let rest = col.strip_prefix(is_digit)?;
        let has_more_moves = rest.matches(is_digit).count() > 1
            && rest.chars().all(|c| is_digit(c) || lexer::is_separator(c) || "()-*/".contains(c))
            && rest.split(|c| !is_digit(c)).all(|digits| digits.len() < 3);
        let is_message = rest.chars().next().is_none_or(char::is_whitespace);
        let is_lone = is_message && (self.draft.is_column || !has_more_moves);
        is_lone.then(|| (&line[..line.len() - rest.len()], rest.trim()))
    }

    fn add_tokens(&mut self, line: usize, tokens: Vec<Token>) {
        for token in tokens {
            match &token {
                Token::Tag { name, .. } => self.make_way_for_tag(line, name),
                Token::Number { number: 1, .. } if self.draft.has_result => self.begin_game(line),
                _ => {}
            }
            self.draft.push(token);
        }
    }

    /// Begins a new game if a tag of this `name` cannot belong to the one so far.
    fn make_way_for_tag(&mut self, line: usize, name: &str) {
        if self.draft.has_moves {
            return self.begin_game(line);
        }
        // A game may be tags alone. Then a blank line ends it, which only a later tag can show.
        let earlier = self.draft.tags.get(name).copied();
        match self.draft.gap {
            Some((gap, line)) if earlier.map_or(name == "Event", |earlier| earlier < gap) => {
                let later = self.draft.tokens.split_off(gap);
                self.begin_game(line);
                later.into_iter().for_each(|token| self.draft.push(token));
            }
            _ if earlier.is_some() && matches!(name, "Event" | "FEN" | "White") => {
                self.begin_game(line)
            }
            _ => {}
        }
    }

    fn begin_game(&mut self, line: usize) {
        self.finish_draft();
        self.draft.first_line = line;
    }

    fn finish_draft(&mut self) {
        // Comments that stand between games belong to the next.
        if !self.draft.has_begun {
            return;
        }
        let draft = std::mem::take(&mut self.draft);
        let line = draft.first_line;
        let reading = if draft.bytes > MAX_GAME_BYTES + 1 {
            Err(Problem::TooLong.into())
        } else {
            read(self.dialect, &draft.tokens)
                .and_then(|game| game.ok_or_else(|| Problem::Nothing("this line".into()).into()))
        };
        if let Ok(Reading { record, note: Some(note) }) = &reading {
            // The games of one file are most likely under one rule set.
            self.dialect.usual_rules = record.game().start().rules();
            self.notes.push(ReadError::at(line, note.clone()));
        }
        let game = reading.map(|reading| reading.record);
        self.ready.push_back((line, game.map_err(|error| ReadError::at(line, error))));
    }
}

impl Draft {
    fn push(&mut self, token: Token) {
        let is_kept = self.bytes <= MAX_GAME_BYTES;
        match &token {
            Token::Tag { name, .. } if is_kept => {
                self.tags.insert(name.clone(), self.tokens.len());
            }
            Token::Open => self.variations += 1,
            Token::Close => self.variations = self.variations.saturating_sub(1),
            Token::Number { .. } => self.has_numbers = true,
            Token::Result(_) if self.variations == 0 => self.has_result = true,
            _ => {}
        }
        self.has_moves |=
            !matches!(token, Token::Tag { .. } | Token::Bad(_)) && !token.is_annotation();
        self.has_begun |= !token.is_annotation();
        if is_kept {
            self.tokens.push(token);
        }
    }
}

/// Whether `tokens` have a tag, a move or a position of their own, outside any variation.
fn has_words(tokens: &[Token]) -> bool {
    read::main_line(tokens)
        .any(|token| !matches!(token, Token::Result(_)) && !token.is_annotation())
}

/// Whether `tokens` have move numbers that begin beyond 1, and no position for them to begin from.
fn counts_on(tokens: &[Token]) -> bool {
    let first_number = read::main_line(tokens).find_map(|token| match token {
        Token::Number { number, is_second } => Some(*number > 1 || *is_second),
        Token::Word(word) if start::is_position(word) => Some(false),
        Token::Tag { .. } | Token::Link(_) => Some(false),
        _ => None,
    });
    first_number == Some(true)
}
