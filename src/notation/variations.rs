//! The variations of a PGN game. Each takes the place of the move before it.

use super::{Dialect, MoveTree, ParseError, Problem, Token, moves, reader};
use crate::game::Game;

/// A line that is being read.
struct OpenLine {
    /// The game up to its first move, and its place among the variations. The main line has none.
    branch: Option<(Game, usize)>,
    tokens: Vec<Token>,
}

impl OpenLine {
    fn game(&self, dialect: Dialect) -> Result<Game, ParseError> {
        let Some((base, _)) = &self.branch else {
            let main = reader::read(Dialect { keeps_variations: false, ..dialect }, &self.tokens)?;
            return Ok(main.map(|named| named.game).unwrap_or_default());
        };
        let words = reader::words(self.tokens.iter())?;
        let further = moves::read(*base.position(), &words, dialect.notation)
            .map_err(|error| Problem::Malformed("variation", error.problem().to_string()))?;
        let mut game = base.clone();
        further.moves().iter().try_for_each(|&square| game.play(square).map_err(Problem::from))?;
        Ok(game)
    }
}

/// Each variation as a whole game, in the order in which they begin.
pub(super) fn read(dialect: Dialect, tokens: &[Token]) -> Result<Vec<Game>, ParseError> {
    let mut variations = Vec::new();
    let mut line = OpenLine { branch: None, tokens: Vec::new() };
    let mut outer = Vec::new();
    for token in tokens {
        match token {
            Token::Open if variations.len() == MoveTree::MAX_MOVES => {
                return Err(Problem::TooManyMoves.into());
            }
            Token::Open => {
                let mut base = line.game(dialect)?;
                base.undo();
                variations.push(base.clone());
                let inner =
                    OpenLine { branch: Some((base, variations.len() - 1)), tokens: Vec::new() };
                outer.push(std::mem::replace(&mut line, inner));
            }
            Token::Close => {
                if let (Some((_, place)), Some(parent)) = (&line.branch, outer.pop()) {
                    variations[*place] = line.game(dialect)?;
                    line = parent;
                }
            }
            Token::Number { .. } => {}
            _ => line.tokens.push(token.clone()),
        }
    }
    Ok(variations)
}
