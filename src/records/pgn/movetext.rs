//! A game's tokens sorted into its main line and its variations, and then played into a tree.

use super::remark;
use crate::{
    game::{Game, Position},
    notation::{Notation, ParseError, Problem, Token, moves},
    records::Record,
};

/// No game needs variations within variations deeper than it has moves.
const MAX_DEPTH: usize = 100;

/// The words of one line of play, and what stands between them.
#[derive(Default)]
pub(super) struct Movetext<'a> {
    pub words: Vec<&'a str>,
    /// Each after the number of words before it.
    asides: Vec<(usize, Aside<'a>)>,
}

enum Aside<'a> {
    Comment(&'a str),
    Glyph(u16),
    Variation(Movetext<'a>),
}

/// A line that has been played.
pub(super) struct Played {
    pub game: Game,
    /// The number of moves after each word of them.
    plies: Vec<usize>,
    /// The words before those.
    skipped: usize,
}

impl Played {
    /// The moves that come before an aside that has so many `words` before it.
    fn plies_before(&self, words: usize) -> usize {
        let last_word = words.checked_sub(self.skipped + 1);
        last_word.map_or(0, |last| self.plies.get(last).copied().unwrap_or(self.game.moves().len()))
    }
}

impl<'a> Movetext<'a> {
    /// The main line of `tokens`, without the keywords of a `position` command.
    pub fn new(tokens: &'a [Token], keeps_variations: bool) -> Result<Self, Problem> {
        let mut line = Self::default();
        let mut outer = Vec::new();
        for token in tokens {
            match token {
                Token::Comment(text) => line.push(Aside::Comment(text)),
                Token::Glyph(glyph) => line.push(Aside::Glyph(*glyph)),
                Token::Open if outer.len() == MAX_DEPTH => {
                    let why = format!("it lies within {MAX_DEPTH} others");
                    return Err(Problem::Malformed("variation", why));
                }
                Token::Open => outer.push(std::mem::take(&mut line)),
                Token::Close => {
                    let variation = std::mem::replace(&mut line, outer.pop().unwrap_or_default());
                    if keeps_variations {
                        line.push(Aside::Variation(variation));
                    }
                }
                _ => line.words.extend(token.word().filter(|word| !is_keyword(word))),
            }
        }
        Ok(line)
    }

    fn push(&mut self, aside: Aside<'a>) {
        self.asides.push((self.words.len(), aside));
    }

    /// Plays all but the first `skipped` words from `start`.
    pub fn play(
        &self,
        start: Position,
        skipped: usize,
        notation: Notation,
    ) -> Result<Played, ParseError> {
        let mut plies = Vec::new();
        let note = |ply| plies.extend((!self.asides.is_empty()).then_some(ply));
        let game = moves::read(start, &self.words[skipped..], notation, note)?;
        Ok(Played { game, plies, skipped })
    }

    /// Adds the asides to `record`. `nodes` are those of this line, after the one that it leaves from.
    pub fn annotate(
        &self,
        played: &Played,
        nodes: &[usize],
        notation: Notation,
        record: &mut Record,
    ) -> Result<(), ParseError> {
        let is_variation = nodes.last() > Some(&record.tree.end());
        for (words, aside) in &self.asides {
            let ply = played.plies_before(*words);
            let node = nodes[if is_variation { ply.max(1) } else { ply }];
            match *aside {
                Aside::Glyph(glyph) => record.tree.annotate(node).glyphs.push(glyph),
                Aside::Comment(text) if is_variation && ply == 0 => {
                    record.tree.annotate(node).starting_comments.push(text.into());
                }
                Aside::Comment(text)
                    if !is_variation && ply > 0 && remark::read(record, ply - 1, text) => {}
                Aside::Comment(text) => record.tree.annotate(node).comments.push(text.into()),
                Aside::Variation(ref line) => {
                    line.branch(nodes[ply.saturating_sub(1)], node, notation, record)?;
                }
            }
        }
        Ok(())
    }

    /// Adds this variation at `parent`. If it has no moves, what it says is said of `rival`.
    fn branch(
        &self,
        parent: usize,
        rival: usize,
        notation: Notation,
        record: &mut Record,
    ) -> Result<(), ParseError> {
        let played = self.play(record.tree.position(parent), 0, notation);
        let played =
            played.map_err(|error| Problem::Malformed("variation", error.problem().to_string()))?;
        let mut nodes = vec![parent];
        for &square in played.game.moves() {
            nodes.push(record.tree.add(nodes[nodes.len() - 1], square)?);
        }
        if played.game.moves().is_empty() {
            for (_, aside) in &self.asides {
                match *aside {
                    Aside::Comment(text) => record.tree.annotate(rival).comments.push(text.into()),
                    Aside::Glyph(glyph) => record.tree.annotate(rival).glyphs.push(glyph),
                    Aside::Variation(ref line) => line.branch(parent, rival, notation, record)?,
                }
            }
            return Ok(());
        }
        self.annotate(&played, &nodes, notation, record)
    }
}

fn is_keyword(word: &str) -> bool {
    matches!(word, "position" | "fen" | "startpos" | "moves")
}
