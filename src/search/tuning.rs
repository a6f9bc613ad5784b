//! Every tunable number of the searches. Scores are in centipawns and depths in plies.

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) const fn $name() -> $type {
            $value
        }
    )*};
}

tunables! {
    /// The ply by which a clock should be nearly spent.
    horizon_ply: i32 = 44;
    /// The fewest moves that a clock is shared between.
    min_moves_left: i32 = 5;

    /// Half the width of the first aspiration window.
    aspiration: i32 = 35;
    /// A node fails high unsearched if it is above beta by this, plus the next for each ply.
    reverse_futility_base: i32 = 20;
    reverse_futility_slope: i32 = 28;
    /// Below this depth, searching a node costs less than waiting for the table.
    table_depth: i32 = 2;
    /// Up to this depth, a node may fail high on its evaluation before the table is even read.
    unprobed_depth: i32 = 4;
    /// Later quiet moves are skipped if a node is below alpha by this, plus the next for each ply.
    futility_base: i32 = 40;
    futility_slope: i32 = 35;
    /// Late moves are reduced by base + slope * ln(depth) * ln(number), in hundredths of a ply.
    reduction_base: i32 = 50;
    reduction_slope: i32 = 50;
    /// In move ordering, what winning a board is worth.
    capture_bonus: i32 = 5000;
    /// In move ordering, the cost of letting the opponent play anywhere.
    free_move_penalty: i32 = 12_000;
    /// In move ordering, the cost of sending the opponent to a board that it can win.
    gift_penalty: i32 = 3000;

    /// Quiescence tries no capture in a position that is this far below alpha.
    quiescence_margin: i32 = 150;
    /// The most that experience may add to an evaluation.
    max_correction: i32 = 200;
    /// How fast that experience is gathered.
    correction_rate: i32 = 2;

    /// In the solver's move ordering, the cost of each reply that a move leaves.
    reply_cost: i32 = 5;
    /// The cost of each square that it leaves open.
    square_cost: i32 = 12;
    /// For the defender, the cost of each line of boards that it leaves to the attacker.
    line_cost: i32 = 90;

    /// How strongly MCTS favours moves that it has visited little.
    exploration: f32 = 0.9;
    /// The weight of the best child in a node's value; the rest is the mean by visits.
    minimax_weight: f32 = 0.8;
    /// A child with n visits is given n >> this more before its parent chooses again.
    batch_shift: u32 = 4;
}
