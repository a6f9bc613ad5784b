//! The kinds of position and of move by which a player's losses are told apart.

use crate::{
    game::{Mark, Phase, Position, Square},
    review::ReviewedMove,
    search::Score,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Phase(Phase),
    Side(Mark),
    /// It could play in any board.
    FreeMove,
    GivingFreeMove,
    /// It let the opponent win a board at once.
    GivingBoard,
    PassingUpBoard,
    TakingBoard,
    MissingWin,
}

fn gives_free_move(position: &Position, square: Square) -> bool {
    position.after(square).playable_boards().count_ones() > 1
}

fn gives_board(position: &Position, square: Square) -> bool {
    position.after(square).can_capture()
}

fn passes_up_board(position: &Position, square: Square) -> bool {
    !position.is_capture(square)
}

impl Topic {
    pub const ALL: [Self; 11] = [
        Self::Phase(Phase::Opening),
        Self::Phase(Phase::Middlegame),
        Self::Phase(Phase::Endgame),
        Self::Side(Mark::X),
        Self::Side(Mark::O),
        Self::FreeMove,
        Self::GivingFreeMove,
        Self::GivingBoard,
        Self::PassingUpBoard,
        Self::TakingBoard,
        Self::MissingWin,
    ];

    /// `None` if there was no occasion for this in the position. Else whether it is what happened.
    pub(super) fn judge(self, reviewed: &ReviewedMove) -> Option<bool> {
        let position = reviewed.position();
        // A kind of move is at issue where some move is of that kind, and the best one is not.
        let kind = |is_of_kind: fn(&Position, Square) -> bool| {
            let is_possible = position.legal_moves().any(|square| is_of_kind(position, square));
            let is_wrong = !is_of_kind(position, reviewed.best().first_move());
            (is_possible && is_wrong).then(|| is_of_kind(position, reviewed.played().first_move()))
        };
        match self {
            Self::Phase(phase) => (position.phase() == phase).then_some(true),
            Self::Side(mark) => (reviewed.mover() == mark).then_some(true),
            Self::FreeMove => position.forced_board().is_none().then_some(true),
            Self::GivingFreeMove => kind(gives_free_move),
            Self::GivingBoard => kind(gives_board),
            Self::PassingUpBoard => kind(passes_up_board),
            Self::TakingBoard => kind(Position::is_capture),
            Self::MissingWin => matches!(reviewed.best().score(), Score::Win(_)).then_some(true),
        }
    }

    pub(super) const fn is_kind_of_move(self) -> bool {
        matches!(
            self,
            Self::GivingFreeMove | Self::GivingBoard | Self::PassingUpBoard | Self::TakingBoard
        )
    }

    /// Words that follow "it loses points".
    pub fn words(self) -> String {
        match self {
            Self::Phase(phase) => format!("in the {} ({})", phase.name(), phase.moves()),
            Self::Side(mark) => format!("as {mark}"),
            Self::FreeMove => "on its free moves".into(),
            Self::GivingFreeMove => "by letting the opponent play anywhere".into(),
            Self::GivingBoard => "by letting the opponent win a board".into(),
            Self::PassingUpBoard => "by passing up a board".into(),
            Self::TakingBoard => "by taking a board too soon".into(),
            Self::MissingWin => "by missing a forced win".into(),
        }
    }
}
