//! One game, with all that is known of it.

use std::collections::BTreeMap;

use super::{GameTree, Reason};
use crate::game::{ByMark, Game, Mark, Outcome, Position};

/// A game with its players, result, tags, comments and variations. It is displayed as PGN.
///
/// ```
/// use ninefold::{Mark, Outcome, Record};
///
/// let record: Record = "[White \"Ada\"] 1. e5 {the centre} d6?! (1... e4) 1-0".parse()?;
/// assert_eq!(record.player(Mark::X), Some("Ada"));
/// assert_eq!(record.result(), Some(Outcome::Win(Mark::X)));
/// assert_eq!(record.comments(1), ["the centre"]);
/// assert!(record.to_string().ends_with("1. e5 {the centre} 1... d6 $6 (1... e4) 1-0\n"));
/// # Ok::<(), ninefold::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub(crate) tree: GameTree,
    pub(crate) players: ByMark<Option<String>>,
    pub(crate) result: Option<Outcome>,
    pub(crate) reason: Reason,
    /// What exactly went wrong, after a forfeit.
    pub(crate) detail: Option<String>,
    /// The number of its opening in a match, from 0.
    pub(crate) round: Option<u32>,
    /// The moves at its start that neither player chose.
    pub(crate) opening_plies: Option<usize>,
    /// For each move of the main line, or else empty: the time that it took,
    pub(crate) times_ms: Vec<u64>,
    /// its player's score in centipawns,
    pub(crate) scores: Vec<Option<i32>>,
    /// and what a CodinGame bot wrote after it.
    pub(crate) messages: Vec<Option<String>>,
    /// Those that no other field stands for.
    pub(crate) other_tags: BTreeMap<String, String>,
    /// The node that its link points at.
    pub(crate) focus: Option<usize>,
}

impl Record {
    /// The main line.
    pub const fn game(&self) -> &Game {
        self.tree.main_line()
    }

    /// The position that it is about: the one that its link points at, or else the last.
    pub fn position(&self) -> Position {
        self.tree.position(self.focus.unwrap_or(self.tree.end()))
    }

    /// The name of whoever played `mark`, if it is known.
    pub fn player(&self, mark: Mark) -> Option<&str> {
        self.players[mark].as_deref()
    }

    /// How it ended, if it has: by its moves, or else by resignation, agreement or forfeit.
    pub const fn result(&self) -> Option<Outcome> {
        self.result
    }

    /// The comments after `plies` moves of the main line.
    pub fn comments(&self, plies: usize) -> &[String] {
        let annotation = self.tree.annotation(plies).filter(|_| plies <= self.tree.end());
        annotation.map_or(&[], |annotation| &annotation.comments)
    }
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self { result: game.position().outcome(), tree: GameTree::new(game), ..Self::default() }
    }
}

#[cfg(feature = "page")]
impl Record {
    /// The player that resigned or forfeited, if one did.
    pub(crate) fn quitter(&self) -> Option<Mark> {
        let has_quit = self.reason.is_forfeit() || self.reason == Reason::Resignation;
        match self.result {
            Some(Outcome::Win(winner)) if has_quit => Some(!winner),
            _ => None,
        }
    }

    /// A sentence on how it ended, if its moves do not show that.
    pub(crate) fn ending(&self) -> Option<String> {
        let result = self.result.filter(|_| self.reason != Reason::Normal)?;
        let how = match (self.quitter(), self.reason) {
            (Some(mark), Reason::Resignation) => format!(": {mark} resigned"),
            (Some(mark), Reason::Crash) => format!(": {mark} crashed"),
            (Some(mark), Reason::Illegal) => format!(": {mark} made an illegal move"),
            (Some(mark), Reason::Time) => format!(": {mark} ran out of time"),
            (Some(mark), Reason::Hang) => format!(": {mark} stopped answering"),
            (Some(mark), _) => format!(": {mark} forfeited"),
            (None, Reason::Agreement | Reason::Adjudication) => {
                format!(" by {}", self.reason.name())
            }
            (None, _) => String::new(),
        };
        Some(match result {
            Outcome::Win(winner) => format!("{winner} has won{how}."),
            Outcome::Draw => format!("The game is drawn{how}."),
        })
    }
}

#[cfg(feature = "cli")]
impl Record {
    /// The players' names, with `?` for one that is not known.
    pub(crate) fn names(&self) -> ByMark<&str> {
        ByMark::from_fn(|mark| self.player(mark).unwrap_or("?"))
    }

    /// The game as it stood after `plies` moves, which it must have.
    pub(crate) fn truncated(mut self, plies: usize) -> Self {
        self.focus = None;
        if plies == self.tree.end() {
            return self;
        }
        self.times_ms.truncate(plies);
        self.scores.truncate(plies);
        self.messages.truncate(plies);
        self.other_tags.remove("Termination");
        Self {
            tree: self.tree.truncated(plies),
            result: None,
            reason: Reason::Normal,
            detail: None,
            opening_plies: self.opening_plies.map(|opening| opening.min(plies)),
            ..self
        }
    }

    /// The name of the player that forfeited, if one did.
    pub(crate) fn forfeiter(&self) -> Option<&str> {
        self.quitter().filter(|_| self.reason.is_forfeit()).map(|mark| self.names()[mark])
    }

    /// What `mark` scored: 2 for a win, 1 for a draw and 0 for a loss. `None` if it has not ended.
    pub(crate) fn half_points(&self, mark: Mark) -> Option<usize> {
        self.result.map(|result| (2.0 * result.points(mark)) as usize)
    }

    /// Its opening is no longer than this. Where the record does not say, as none did before
    /// there was a field for it, these are the moves before the first that has a time or a score.
    pub(crate) fn most_opening_plies(&self) -> usize {
        let was_instant = |&ply: &usize| {
            self.times_ms.get(ply).is_none_or(|&time| time == 0)
                && self.scores.get(ply).is_none_or(Option::is_none)
        };
        self.opening_plies.unwrap_or_else(|| (0..self.tree.end()).take_while(was_instant).count())
    }

    /// A number that is the same for two games between the same players that went the same way.
    pub(crate) fn digest(&self) -> u64 {
        use std::hash::{DefaultHasher, Hash, Hasher};
        let mut hasher = DefaultHasher::new();
        (&self.players, self.game(), self.result).hash(&mut hasher);
        hasher.finish()
    }
}
