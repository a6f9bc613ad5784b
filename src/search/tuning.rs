//! The searches' constants that matches can tune. Scores are in centipawns and depths in plies.
//! The sizes of tables, and other limits that no match chose, stand beside the code that uses them.
//!
//! In a normal build each is a constant. With the `tunable` feature each engine has its own values,
//! which are UGI options.

/// A number, with the range in which it is safe and a change that should be felt in games.
#[cfg(feature = "cli")]
pub(crate) struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub step: i32,
    #[cfg(feature = "tunable")]
    pub set: fn(&mut Tuning, i32),
}

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $min:literal ..= $max:literal by $step:literal;)*) => {
        $(const _: () = assert!($min <= $value && $value <= $max && $step > 0);)*

        #[derive(Clone, Debug)]
        pub(crate) struct Tuning {
            $(#[cfg(feature = "tunable")] $name: i32,)*
        }

        impl Tuning {
            pub const DEFAULT: Self = Self { $(#[cfg(feature = "tunable")] $name: $value,)* };

            #[cfg(feature = "cli")]
            pub const ALL: &[Tunable] = &[$(Tunable {
                name: stringify!($name),
                default: $value,
                min: $min,
                max: $max,
                step: $step,
                #[cfg(feature = "tunable")]
                set: |tuning, value| tuning.$name = value,
            }),*];

            $(
                $(#[$doc])*
                #[inline(always)]
                pub(super) const fn $name(&self) -> i32 {
                    #[cfg(feature = "tunable")]
                    return self.$name;
                    #[cfg(not(feature = "tunable"))]
                    return $value;
                }
            )*
        }
    };
}

impl Tuning {
    #[cfg(feature = "cli")]
    pub fn find(name: &str) -> Option<&'static Tunable> {
        Self::ALL.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
    }

    /// Words for the end of a message that an engine has no option `name`.
    #[cfg(feature = "cli")]
    pub fn advice(name: &str) -> &'static str {
        Self::find(name).map_or("", |_| "; Ninefold has it when built with its `tunable` feature")
    }
}

tunables! {
    /// The ply by which a clock should be nearly spent.
    horizon_ply = 42, 20..=81 by 4;
    /// Before this ply a move gets less than its share of the clock, by the square of its ply.
    full_share_ply = 20, 1..=40 by 3;
    /// The least percentage of its share of the clock that an early move gets.
    least_share = 10, 1..=100 by 5;
    /// The fewest moves that a clock is shared between.
    min_moves_left = 5, 2..=20 by 1;
    /// The percentage of the increment that a move usually gets.
    increment_share = 75, 0..=100 by 10;
    /// The most that a move may take, as a percentage of its usual time.
    max_stretch = 300, 100..=800 by 40;
    /// The percentage of its usual time after which alpha-beta begins no new depth, less the best
    /// move's percentage of the nodes.
    alphabeta_effort = 142, 100..=300 by 10;
    /// The percentage of its usual time after which MCTS stops, less the best move's percentage of
    /// the visits.
    mcts_effort = 170, 100..=300 by 10;

    /// Half the width of the first aspiration window.
    aspiration = 35, 5..=300 by 8;
    /// The half-width beyond which an aspiration window opens all the way.
    max_aspiration = 1000, 100..=4000 by 200;
    /// The least depth at which the transposition table is used. Below it, a search is quicker.
    table_depth = 2, 1..=6 by 1;
    /// The least depth at which the table's large part is used, which is not in the cache.
    deep_table_depth = 7, 1..=12 by 1;
    /// The least depth at which threads share out a node's late moves.
    shared_depth = 4, 2..=20 by 1;
    /// Reverse futility pruning: the margin for each ply of depth.
    cutoff_slope = 8, 0..=200 by 3;
    /// Reverse futility pruning: the margin for the square of the depth, in sixteenths.
    cutoff_curve = 17, 0..=100 by 4;
    /// Reverse futility pruning: what comes off the margin if the mover may play in any board.
    free_move_bonus = 40, 0..=300 by 12;
    /// Reverse futility pruning: the margin for a volatility of 1.
    volatile_margin = 12, 0..=100 by 8;
    /// Reverse futility pruning: the whole margin grows by e to the volatility times this, in 128ths.
    volatile_growth = 140, 0..=256 by 30;
    /// Reverse futility pruning: what a board to win adds to the volatility, in 32nds.
    capture_volatility = 7, 0..=32 by 4;
    /// Reverse futility pruning: the eighths of a table entry's depth that need no margin.
    searched_share = 3, 0..=8 by 1;
    /// The 64ths by which a score grows with a volatility of 1. A dead position's lead counts for less.
    volatile_stretch = 13, 0..=48 by 6;
    /// Futility pruning of later quiet moves: the margin at no depth.
    futility_base = -28, -300..=300 by 10;
    /// Futility pruning: the margin for each ply of depth.
    futility_slope = 26, 0..=200 by 5;
    /// History pruning: how far below zero the rank of a skipped move is, at no depth.
    poor_rank_base = 3500, -20_000..=40_000 by 2000;
    /// History pruning: how much further below it is for each ply of depth.
    poor_rank_slope = 3000, 0..=20_000 by 1000;
    /// History pruning: what comes off that for each centipawn that the node is below alpha.
    poor_rank_per_shortfall = 40, 0..=200 by 20;
    /// How far below alpha its evaluation puts a late move that is skipped, at no depth.
    hopeless_base = 45, -100..=400 by 20;
    /// How much further below for each ply of depth.
    hopeless_slope = 18, 0..=100 by 6;
    /// How much further below if the move's volatility is 1.
    hope_per_volatility = 72, 0..=300 by 20;
    /// How much further below for each 16,384 of the move's rank in move ordering.
    hope_per_rank = 32, 0..=200 by 20;
    /// With no more open squares than this, a node takes nothing from its own evaluation.
    unblended_squares = 30, 0..=81 by 4;
    /// The 64ths of its value that a node at depth 1 takes from it, for each 16 more open squares.
    blend_per_square = 16, 0..=64 by 4;
    /// What alpha-beta adds to the network's score for the mover.
    tempo = 8, -50..=50 by 5;
    /// Margins and reductions have their nominal size with this many squares open.
    midgame_squares = 50, 20..=81 by 4;
    /// The 128ths by which the margins grow for each 32 squares that close.
    margin_per_square = 195, 0..=500 by 25;
    /// The 128ths of their nominal size that the margins keep in the opening.
    least_margin = 60, 8..=128 by 15;
    /// Delta pruning: quiescence tries no capture in a position that is this far below alpha.
    quiescence_margin = 173, 0..=800 by 30;

    /// Late move reductions, which are all in hundredths of a ply: the constant part.
    reduction_base = 5, -200..=400 by 15;
    /// Late move reductions: the factor of ln(depth) times ln(the move's number).
    reduction_slope = 69, 0..=300 by 8;
    /// Late move reductions: the part for each 128 centipawns that the node is below alpha.
    reduction_per_shortfall = 50, 0..=200 by 12;
    /// Late move reductions: the largest distance from alpha that counts. History pruning counts
    /// half as far above alpha.
    max_shortfall = 200, 0..=800 by 40;
    /// Late move reductions: the part for each 32 open squares.
    reduction_per_square = 80, 0..=300 by 20;
    /// Late move reductions: what comes off for each 16,384 of the move's rank in move ordering.
    reduction_per_rank = 134, 0..=400 by 20;
    /// Late move reductions: what comes off on the principal variation.
    pv_relief = 71, 0..=300 by 20;
    /// Late move reductions: what comes off for a move that wins a board.
    capture_relief = 98, 0..=300 by 20;
    /// Late move reductions: what comes off for a move that leaves the opponent one quiet reply.
    forcing_relief = 80, 0..=300 by 30;
    /// Singular extensions: the least depth at which the table's move may be extended.
    singular_depth = 5, 3..=16 by 1;
    /// Singular extensions: how much shallower than the node its table entry may be.
    singular_staleness = 3, 0..=8 by 1;
    /// Singular extensions: how far it must beat the likeliest other move to gain a ply.
    singular_margin = 16, 1..=200 by 5;
    /// Singular extensions: how much further it must beat that move to gain two plies.
    double_margin = 75, 1..=400 by 10;

    /// In move ordering, what winning a board is worth.
    capture_bonus = 4200, 0..=20_000 by 800;
    /// In move ordering, the cost of letting the opponent play anywhere.
    free_move_penalty = 16_500, 0..=32_000 by 2000;
    /// In move ordering, the history that a cutoff earns for each ply of its depth.
    history_bonus = 280, 1..=1000 by 35;
    /// In move ordering, the most history that one cutoff earns.
    max_history_bonus = 1200, 100..=4000 by 200;
    /// In move ordering, the loss of evaluation that is expected of a late move.
    usual_loss = 30, -100..=400 by 25;
    /// In move ordering, what a late move's evaluation is worth, for each centipawn that it does better.
    gain_weight = 50, 0..=200 by 10;

    /// Correction history: the most that the big board may add to an evaluation.
    big_board_correction = 229, 0..=600 by 30;
    /// Correction history: the most that the board that must be played may add.
    next_board_correction = 220, 0..=600 by 30;
    /// Correction history: the most that the board last played may add.
    last_board_correction = 71, 0..=600 by 25;
    /// Correction history: alpha-beta takes it in full once 32 squares fewer than this are open.
    /// Earlier it fades to an eighth, as the errors are then mostly the search's own noise.
    uncorrected_squares = 72, 50..=113 by 6;
    /// Correction history: how fast it follows the errors, in sixteenths.
    correction_rate = 45, 0..=200 by 5;

    /// Solver: the hundredths of a doubling that each open square adds to a proof's expected nodes.
    square_cost = 15, 0..=100 by 3;
    /// Solver: the hundredths of a doubling that each doubling of the replies adds to them.
    reply_cost = 50, 0..=200 by 12;
    /// Solver: the hundredths of a doubling that each of the attacker's lines adds to a defence.
    line_cost = 40, 0..=400 by 12;
    /// Solver: the hundredths of a doubling that each 200 centipawns of a lead take off a proof.
    lead_relief = 36, 0..=200 by 10;
    /// Solver: the hundredths of a doubling that a move costs for each log-odds against it.
    doubt_cost = 200, 0..=600 by 40;
    /// Solver: the thousandths of its error that each feature learns about a proof's work.
    work_rate = 8, 0..=50 by 2;
    /// Solver: the thousandths of its error that each feature learns about a proof's answer.
    odds_rate = 4, 0..=50 by 2;
    /// Solver: the percentage by which both rates of learning grow as a proof's nodes double.
    large_proof_weight = 60, 0..=200 by 15;
    /// Solver: with fewer open squares than this, it ranks moves without the network.
    evaluated_squares = 14, 0..=40 by 2;
    /// Solver: with fewer open squares than this, it does not rank a hopeless position's moves.
    ranked_squares = 22, 0..=60 by 3;
    /// Solver: the log-odds of a good move, in hundredths, below which a position is hopeless.
    least_hope = -150, -600..=0 by 40;
    /// Solver: it looks ahead before a proof that should take two to the power of this many nodes.
    lookahead_work = 11, 6..=60 by 1;
    /// Solver: it looks ahead at moves within this many hundredths of a doubling of the cheapest.
    lookahead_margin = 200, 1..=800 by 50;
    /// Solver: a sketch follows moves within this many hundredths of a doubling of the cheapest.
    sketch_margin = 100, 0..=300 by 30;
    /// Solver: a sketch ends at half the doublings of its proof, plus this many hundredths.
    sketch_edge = 150, 0..=600 by 50;
    /// Solver: the hundredths of a doubling by which the end of a sketch rises with each ply.
    sketch_rise = 115, 80..=300 by 15;
    /// Solver: what `doubt_cost` is after a sketch, whose odds are surer.
    sketch_doubt_cost = 350, 0..=800 by 50;

    /// MCTS hands a position to alpha-beta once no more than this many squares are open.
    handover_squares = 52, 0..=60 by 3;
    /// MCTS: PUCT's exploration constant on the empty board, in ten-thousandths.
    exploration_base = 350, 1..=5000 by 80;
    /// MCTS: what each closed square adds to the exploration constant, as values draw apart.
    exploration_per_square = 90, 0..=500 by 15;
    /// MCTS: the percentage of the usual exploration that the root has.
    root_exploration = 20, 5..=200 by 8;
    /// MCTS: the sixteenths of a move's score that its prior follows.
    prior_sharpness = 14, 1..=15 by 1;
    /// MCTS: what comes off the score behind a prior if the opponent may then play anywhere.
    free_move_prior_cost = 100, 0..=250 by 20;
    /// MCTS: a prior is divided by one plus this many hundredths for each reply.
    reply_prior_cost = 42, 0..=200 by 10;
    /// MCTS: the thousandths added to each prior, so that a move that looks bad is still tried.
    least_prior = 16, 0..=200 by 4;
    /// MCTS: the percentage of a node's value that is its best child's. The rest is the mean.
    minimax_weight = 78, 0..=100 by 6;
    /// MCTS: the percentage that a node's own evaluation keeps when it first gets children.
    evaluation_weight = 49, 0..=100 by 8;
    /// MCTS: a move's lower confidence bound is this many hundredths / sqrt(visits) below its value.
    doubt = 86, 0..=400 by 20;
    /// MCTS: the largest error of an evaluation that the correction history learns from in full.
    max_mcts_error = 510, 0..=2000 by 70;
    /// MCTS: the weight of its errors in the correction history, in sixteenths of alpha-beta's.
    mcts_error_weight = 18, 0..=100 by 5;
}
