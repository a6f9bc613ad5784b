//! What a puzzle is about.

#[cfg(feature = "cli")]
use crate::{
    game::{Position, Square},
    review::reasons::deed::{self, Deed},
    search::Value,
};

/// Packed puzzles know a theme by its place here, so a new one goes at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Theme {
    Win,
    SaveTheDraw,
    WinInTwo,
    TakeTheBoard,
    LeaveTheBoard,
    Sacrifice,
    GiveAFreeMove,
    UseAFreeMove,
    Block,
    Tempo,
    LastLine,
    BoardCount,
    QuietMove,
}

/// Each theme with its name, and a sentence for the player.
const THEMES: [(Theme, &str, &str); 13] = [
    (Theme::Win, "win", "Only one move wins."),
    (Theme::SaveTheDraw, "save-the-draw", "Only one move does not lose."),
    (Theme::WinInTwo, "win-in-two", "Whatever the reply, your next move wins the game."),
    (Theme::TakeTheBoard, "take-the-board", "The answer wins a small board."),
    (Theme::LeaveTheBoard, "leave-the-board", "You could win a small board, but must not."),
    (Theme::Sacrifice, "sacrifice", "The answer lets your opponent win a small board."),
    (Theme::GiveAFreeMove, "give-a-free-move", "The answer lets your opponent play anywhere."),
    (Theme::UseAFreeMove, "use-a-free-move", "You may play anywhere, and one square is right."),
    (Theme::Block, "block", "The answer blocks two in a row."),
    (Theme::Tempo, "tempo", "Every reply gives you a free move, or lets you win a board."),
    (Theme::LastLine, "last-line", "The answer spoils your opponent's last line of boards."),
    (Theme::BoardCount, "board-count", "No line can be forced, but the count of boards wins."),
    (Theme::QuietMove, "quiet-move", "The answer takes, blocks, threatens and gives nothing."),
];

impl Theme {
    pub const ALL: [Self; THEMES.len()] = {
        let mut all = [Self::Win; THEMES.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = THEMES[index].0;
            assert!(all[index] as usize == index);
            index += 1;
        }
        all
    };

    pub const fn name(self) -> &'static str {
        THEMES[self as usize].1
    }

    pub const fn description(self) -> &'static str {
        THEMES[self as usize].2
    }

    /// The themes of a puzzle. `needs_count` is whether it is a win only by the count of boards.
    #[cfg(feature = "cli")]
    pub(super) fn of(
        position: &Position,
        answer: Square,
        value: Value,
        needs_count: bool,
    ) -> Vec<Self> {
        let deeds = Deed::all(position, answer);
        let gives_board = |square| position.after(square).can_capture();
        let gives_free_move = |square| deed::gives_free_move(position, square);
        // What every move does is not what the puzzle is about.
        let is_chosen =
            |does: &dyn Fn(Square) -> bool| does(answer) && !position.legal_moves().all(does);
        let is_capture = position.is_capture(answer);
        let applies = |theme: &Self| match theme {
            Self::Win => value == Value::Win,
            Self::SaveTheDraw => value == Value::Draw,
            Self::WinInTwo => deeds.contains(&Deed::Traps),
            Self::TakeTheBoard => is_capture,
            Self::LeaveTheBoard => position.can_capture() && !is_capture,
            Self::Sacrifice => is_chosen(&gives_board),
            Self::GiveAFreeMove => is_chosen(&gives_free_move),
            Self::UseAFreeMove => position.forced_board().is_none(),
            Self::Block => deeds.contains(&Deed::Blocks(answer.board())),
            Self::Tempo => deeds.contains(&Deed::Squeezes),
            Self::LastLine => deeds.contains(&Deed::SpoilsLastLine),
            Self::BoardCount => needs_count,
            Self::QuietMove => {
                deeds.is_empty() && !is_capture && !gives_board(answer) && !gives_free_move(answer)
            }
        };
        Self::ALL.into_iter().filter(applies).collect()
    }
}
