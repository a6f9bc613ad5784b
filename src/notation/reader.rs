//! One game from its tokens: the tags, a position to start from in any notation, and the moves.

use super::{
    Dialect, NamedGame, ParseError, Problem, Token, excerpt, fen, foreign, lexer::Lexer, moves,
    variations,
};
use crate::game::{ByMark, Mark, Position, Rules};

/// Stands among the words for any result.
pub(super) const RESULT: &str = "*";

/// The tokens outside all variations.
pub(super) fn main_line(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let mut depth = 0_u32;
    tokens.iter().filter(move |token| {
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => return depth == 0,
        }
        false
    })
}

/// Whether a word is meant as a whole board, rightly written or not.
pub(super) fn is_position(word: &str) -> bool {
    word.contains('/') || foreign::is_utttai_state(word)
}

/// The tags that matter here.
#[derive(Default)]
struct Tags {
    /// Whether there was any tag at all.
    any: bool,
    fen: Vec<Token>,
    rules: Option<Rules>,
    players: ByMark<Option<String>>,
}

impl Tags {
    fn note(&mut self, name: &str, value: &str) -> Result<(), ParseError> {
        let rules = || value.trim_matches(|c: char| !c.is_alphabetic()).parse();
        match name.to_ascii_lowercase().as_str() {
            "white" | "x" => self.players[Mark::X] = Some(value.into()),
            "black" | "o" => self.players[Mark::O] = Some(value.into()),
            "fen" => self.fen = Lexer::default().line(value),
            "rules" => self.rules = Some(rules()?),
            // Other programs put the name of the game here.
            "variant" => self.rules = self.rules.or(rules().ok()),
            _ => {}
        }
        self.any = true;
        Ok(())
    }
}

/// The game that `tokens` give, or `None` if they name no position and no move.
pub(super) fn read(dialect: Dialect, tokens: &[Token]) -> Result<Option<NamedGame>, ParseError> {
    let mut tags = Tags::default();
    for token in tokens {
        match token {
            Token::Tag { name, value } => tags.note(name, value)?,
            Token::Bad(problem) => return Err(problem.clone().into()),
            _ => {}
        }
    }
    let words = words(tags.fen.iter().chain(main_line(tokens)))?;
    if !tags.any && words.iter().all(|&word| matches!(word, "position" | "fen" | "moves" | RESULT))
    {
        return Ok(None);
    }

    let rules = dialect.rules.or(tags.rules);
    let mut words = words.into_iter().peekable();
    while words.next_if(|word| matches!(*word, "position" | "fen" | "startpos")).is_some() {}
    let start = match words.next_if(|word| is_position(word)) {
        Some(word) if foreign::begins_ultimattt(word) => foreign::read_ultimattt(word, rules)?,
        Some(word) if foreign::is_utttai_state(word) => foreign::read_utttai(word, rules)?,
        Some(rows) => fen::read(rows, &mut words, rules)?,
        None => Position::new(rules.unwrap_or(dialect.usual_rules)),
    };
    let start = start.with_rules(rules.unwrap_or(dialect.usual_rules)).unwrap_or(start);
    let words: Vec<&str> = words.filter(|&word| word != "moves").collect();
    let game = moves::read(start, &words, dialect.notation)?;
    let mut named = NamedGame { game, players: tags.players.clone(), variations: Vec::new() };
    if dialect.keeps_variations {
        named.variations = variations::read(dialect, tokens)?;
    }
    Ok(Some(named))
}

/// The words among `tokens`. A link to a position stands for all of them.
pub(super) fn words<'a>(tokens: impl Iterator<Item = &'a Token>) -> Result<Vec<&'a str>, Problem> {
    let word = |token: &'a Token| match token {
        Token::Word(word) => Some(word.as_str()),
        Token::Result => Some(RESULT),
        _ => None,
    };
    let words: Vec<&str> = tokens.filter_map(word).collect();
    let Some(link) = words.iter().find(|word| foreign::is_link(word)) else { return Ok(words) };
    words.iter().find_map(|word| foreign::unlink(word)).ok_or_else(|| Problem::Link(excerpt(link)))
}
