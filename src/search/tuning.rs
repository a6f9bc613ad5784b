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
    aspiration: i32 = 45;
    /// Below this depth, searching a node costs less than waiting for the table.
    table_depth: i32 = 2;
    /// Below this one, it costs less than waiting for the part of the table that is not cached.
    deep_table_depth: i32 = 6;
    /// Up to this depth, a node may fail high on its evaluation before the table is even read.
    unprobed_depth: i32 = 4;
    /// A node fails high unsearched if it is above beta by this for each ply,
    cutoff_slope: i32 = 15;
    /// plus this many sixteenths for the square of its depth,
    cutoff_curve: i32 = 13;
    /// less this if it may play in any board.
    free_move_bonus: i32 = 47;
    /// Later quiet moves are skipped if a node is below alpha by this, plus the next for each ply.
    futility_base: i32 = -10;
    futility_slope: i32 = 26;
    /// Both margins grow by this many 128ths for each 32 squares that close,
    margin_per_square: i32 = 202;
    /// and by this many for each 256 centipawns of either side's lead.
    margin_per_lead: i32 = 30;
    /// Quiescence tries no capture in a position that is this far below alpha.
    quiescence_margin: i32 = 173;

    /// Late moves are reduced by base + slope * ln(depth) * ln(number), in hundredths of a ply,
    reduction_base: i32 = -12;
    reduction_slope: i32 = 69;
    /// plus this for each 128 centipawns that their node is below alpha,
    reduction_per_shortfall: i32 = 25;
    /// plus this for each 32 open squares,
    reduction_per_square: i32 = 106;
    /// less this for each 16,384 of their rank in move ordering,
    reduction_per_rank: i32 = 134;
    /// less this on the principal variation,
    pv_relief: i32 = 71;
    /// and less this if they win a board.
    capture_relief: i32 = 98;
    /// From this depth, the table's move gets another ply if it is the best by the next margin.
    singular_depth: i32 = 6;
    singular_margin: i32 = 20;

    /// In move ordering, what winning a board is worth.
    capture_bonus: i32 = 2800;
    /// In move ordering, the cost of letting the opponent play anywhere.
    free_move_penalty: i32 = 16_500;
    /// In move ordering, what a cutoff earns for each ply of its depth.
    history_bonus: i32 = 205;

    /// The most that experience may add to an evaluation: by the big board, by the board that
    /// must be played, and by the one last played.
    max_corrections: [i32; 3] = [229, 172, 71];
    /// How fast that experience is gathered, in sixteenths.
    correction_rate: i32 = 29;

    /// In the solver's move ordering, the cost of each reply that a move leaves.
    reply_cost: i32 = 5;
    /// The cost of each square that it leaves open.
    square_cost: i32 = 12;
    /// For the defender, the cost of each line of boards that it leaves to the attacker.
    line_cost: i32 = 90;

    /// How strongly MCTS favours moves that it has visited little: this on an empty board,
    exploration_base: f32 = 0.035;
    /// plus this for each square that has closed, as the values of moves draw apart.
    exploration_per_square: f32 = 0.0105;
    /// A prior follows this many sixteenths of a move's score,
    prior_sharpness: i32 = 14;
    /// less this if the opponent may then play anywhere.
    free_move_prior_cost: i32 = 100;
    /// It is divided by one plus this for each reply,
    reply_prior_cost: f32 = 0.46;
    /// and this is added in the end, so that a move that looks bad is still tried.
    least_prior: f32 = 0.018;
    /// The weight of the best child in a node's value; the rest is the mean by visits.
    minimax_weight: f32 = 0.78;
    /// The weight that a node's own evaluation keeps when it first gets children.
    guess_weight: f32 = 0.4;
    /// When a move is chosen, one with n visits counts this / sqrt(n) below its value.
    doubt: f32 = 1.0;
    /// The largest error of an evaluation that MCTS learns from in full,
    max_lesson: i32 = 510;
    /// and the weight of its lessons beside those of alpha-beta, in sixteenths.
    lesson_weight: i32 = 26;
}
