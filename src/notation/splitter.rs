//! Telling where each game in a file begins and ends.
//!
//! A game with tags runs to its result, or to the next game's tags. Any other is one line, unless
//! later lines go on with its move numbers.

use std::collections::{HashMap, VecDeque};

use super::{
    Dialect, MAX_GAME_BYTES, NamedGame, Notation, ParseError, Problem, Token, excerpt,
    lexer::{self, Lexer},
    reader, title,
};

/// What a file is expected to hold, which decides what the end of a line means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Positions,
    /// Positions from a program that may be waiting for each answer, so no line is held back.
    LivePositions,
    /// Whole games, so lines of one move each belong together.
    Games,
}

/// What some lines turned out to be.
pub(crate) enum Item {
    Game(Result<NamedGame, ParseError>),
    /// A heading, made safe to print.
    Title(String),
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
    has_moves: bool,
    has_numbers: bool,
    has_result: bool,
    /// It has one move on each line.
    is_column: bool,
    variations: u32,
}

/// Takes a file line by line, and gives out each game as soon as it is whole.
pub(crate) struct Splitter {
    dialect: Dialect,
    contents: Contents,
    lexer: Lexer,
    draft: Draft,
    may_have_title: bool,
    /// Each with the number of its first line.
    ready: VecDeque<(usize, Item)>,
}

impl Splitter {
    pub fn new(dialect: Dialect, contents: Contents) -> Self {
        Self {
            dialect,
            contents,
            lexer: Lexer::default(),
            draft: Draft::default(),
            may_have_title: true,
            ready: VecDeque::new(),
        }
    }

    /// The next item that is whole, with the number of its first line.
    pub fn take(&mut self) -> Option<(usize, Item)> {
        self.ready.pop_front()
    }

    /// Ends the game that is being gathered, as at the end of the file.
    pub fn end_game(&mut self) {
        let fault = self.lexer.end_game();
        self.draft.tokens.extend(fault);
        self.finish_draft();
    }

    pub fn add_line(&mut self, number: usize, line: &str) {
        let is_pgn = self.lexer.is_open() || !self.draft.tags.is_empty();
        if self.draft.tokens.is_empty() && !self.lexer.is_open() {
            self.draft = Draft { first_line: number, ..Draft::default() };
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
        if self.may_have_title && title::is_title(line) {
            self.may_have_title = false;
            self.ready.push_back((number, Item::Title(excerpt(line))));
            return;
        }
        let left_open = self.lexer.end_game();
        self.draft.tokens.extend(left_open);
        let lone_move = self.lone_move(line);
        let tokens = self.lexer.line(lone_move.unwrap_or(line));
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
            self.draft.tokens.push(Token::Bad(Problem::GoesOn));
        }
        self.draft.is_column |= lone_move.is_some();
        self.add_tokens(number, tokens);
    }

    /// The move, if this is a file of games and `line` holds just one. After CodinGame's `row col`
    /// a bot may say what it likes, and `-1 -1` is the turn before the first.
    fn lone_move<'a>(&self, line: &'a str) -> Option<&'a str> {
        if self.contents != Contents::Games {
            return None;
        }
        let is_one_word =
            line.split(lexer::is_separator).filter(|word| !word.is_empty()).count() == 1;
        match (self.dialect.notation, line.as_bytes()) {
            (Notation::Codingame, b"-1 -1") => Some(""),
            (Notation::Codingame, [b'0'..=b'9', b' ' | b',' | b'\t', b'0'..=b'9', rest @ ..]) => {
                let has_more_moves = rest.iter().filter(|byte| byte.is_ascii_digit()).count() > 1
                    && !rest.iter().any(u8::is_ascii_alphabetic)
                    && !rest.windows(3).any(|three| three.iter().all(u8::is_ascii_digit));
                let is_message = rest.first().is_none_or(u8::is_ascii_whitespace);
                (is_message && (self.draft.is_column || !has_more_moves)).then(|| &line[..3])
            }
            _ => (is_one_word
                && line.len() <= 4
                && line.contains(|c: char| c.is_ascii_digit())
                && !line.starts_with('#')
                && !matches!(line, "1-0" | "0-1"))
            .then_some(line),
        }
    }

    fn add_tokens(&mut self, line: usize, tokens: Vec<Token>) {
        for token in tokens {
            self.may_have_title = false;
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
        let draft = std::mem::take(&mut self.draft);
        if draft.tokens.is_empty() {
            return;
        }
        let game = if draft.bytes > MAX_GAME_BYTES + 1 {
            Err(Problem::TooLong.into())
        } else {
            reader::read(self.dialect, &draft.tokens)
                .and_then(|game| game.ok_or_else(|| Problem::Nothing("this line".into()).into()))
        };
        self.ready.push_back((draft.first_line, Item::Game(game)));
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
            Token::Result if self.variations == 0 => self.has_result = true,
            _ => {}
        }
        self.has_moves |= !matches!(token, Token::Tag { .. } | Token::Bad(_));
        if is_kept || self.tokens.is_empty() {
            self.tokens.push(token);
        }
    }
}

/// Whether `tokens` have a tag, a move or a position of their own, outside any variation.
fn has_words(tokens: &[Token]) -> bool {
    reader::main_line(tokens).any(|token| !matches!(token, Token::Result))
}

/// Whether `tokens` have move numbers that begin beyond 1, and no position for them to begin from.
fn counts_on(tokens: &[Token]) -> bool {
    let first_number = reader::main_line(tokens).find_map(|token| match token {
        Token::Number { number, is_second } => Some(*number > 1 || *is_second),
        Token::Word(word) if reader::is_position(word) => Some(false),
        Token::Tag { .. } => Some(false),
        _ => None,
    });
    first_number == Some(true)
}
