//! Every tunable number of the searches. Scores are in centipawns and depths in plies.
//!
//! In a normal build each is a constant. With the `tunable` feature each engine has its own values,
//! which are UGI options.

/// A number, with the range in which it is safe and a change that should be felt in games.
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
    pub fn find(name: &str) -> Option<&'static Tunable> {
        Self::ALL.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
    }

    /// Words for the end of a message that an engine has no option `name`.
    pub fn advice(name: &str) -> &'static str {
        Self::find(name).map_or("", |_| "; Ninefold has it when built with its `tunable` feature")
    }
}

tunables! {
    /// The ply by which a clock should be nearly spent.
    horizon_ply = 42, 20..=81 by 4;
    /// Before this ply a move gets less than its share of the clock, by the square of its ply,
    full_share_ply = 20, 1..=40 by 3;
    /// but no less than this percentage.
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
    /// The same for MCTS, by the best move's percentage of the visits.
    mcts_effort = 170, 100..=300 by 10;

    /// Half the width of the first aspiration window.
    aspiration = 35, 5..=300 by 8;
    /// Beyond this, a window opens all the way.
    max_aspiration = 1000, 100..=4000 by 200;
    /// Below this depth, searching a node costs less than waiting for the table.
    table_depth = 2, 1..=6 by 1;
    /// Below this one, it costs less than waiting for the part of the table that is not cached.
    deep_table_depth = 6, 1..=12 by 1;
    /// Up to this depth, a node may fail high on its evaluation before the table is even read.
    unprobed_depth = 8, 0..=16 by 1;
    /// A node fails high unsearched if it is above beta by this for each ply,
    cutoff_slope = 10, 0..=200 by 3;
    /// plus this many sixteenths for the square of its depth,
    cutoff_curve = 13, 0..=100 by 4;
    /// less this if it may play in any board.
    free_move_bonus = 30, 0..=300 by 12;
    /// Later quiet moves are skipped if a node is below alpha by this,
    futility_base = -28, -300..=300 by 10;
    /// plus this for each ply.
    futility_slope = 26, 0..=200 by 5;
    /// Margins and reductions have their nominal size with this many squares open.
    midgame_squares = 50, 20..=81 by 4;
    /// Both margins grow by this many 128ths for each 32 squares that close,
    margin_per_square = 195, 0..=500 by 25;
    /// and by this many for each 256 centipawns of either side's lead,
    margin_per_lead = 18, 0..=200 by 12;
    /// counted from this lead,
    nominal_lead = 100, 0..=400 by 30;
    /// and up to this one.
    max_lead = 600, 100..=2000 by 80;
    /// Quiescence tries no capture in a position that is this far below alpha.
    quiescence_margin = 173, 0..=800 by 30;

    /// Late moves are reduced by this many hundredths of a ply,
    reduction_base = -12, -200..=400 by 15;
    /// plus this times ln(depth) times ln(number),
    reduction_slope = 69, 0..=300 by 8;
    /// plus this for each 128 centipawns that their node is below alpha,
    reduction_per_shortfall = 50, 0..=200 by 12;
    /// counted up to this many,
    max_shortfall = 200, 0..=800 by 40;
    /// plus this for each 32 open squares,
    reduction_per_square = 106, 0..=300 by 20;
    /// less this for each 16,384 of their rank in move ordering,
    reduction_per_rank = 134, 0..=400 by 20;
    /// less this on the principal variation,
    pv_relief = 71, 0..=300 by 20;
    /// and less this if they win a board.
    capture_relief = 98, 0..=300 by 20;
    /// From this depth, the table's move may get another ply,
    singular_depth = 4, 3..=16 by 1;
    /// if its entry is at most this much shallower,
    singular_staleness = 3, 0..=8 by 1;
    /// and it beats the next so many moves
    singular_rivals = 2, 1..=8 by 1;
    /// by this much,
    singular_margin = 16, 1..=200 by 5;
    /// or two plies if by this much more.
    double_margin = 75, 1..=400 by 10;

    /// In move ordering, what winning a board is worth.
    capture_bonus = 2800, 0..=20_000 by 800;
    /// In move ordering, the cost of letting the opponent play anywhere.
    free_move_penalty = 16_500, 0..=40_000 by 2000;
    /// In move ordering, what a cutoff earns for each ply of its depth,
    history_bonus = 280, 1..=1000 by 35;
    /// up to this much.
    max_history_bonus = 1200, 100..=4000 by 200;

    /// The most that experience may add to an evaluation: by the big board,
    big_board_correction = 229, 0..=600 by 30;
    /// by the board that must be played,
    next_board_correction = 220, 0..=600 by 30;
    /// and by the one last played.
    last_board_correction = 71, 0..=600 by 25;
    /// How fast that experience is gathered, in sixteenths.
    correction_rate = 45, 0..=200 by 5;

    /// The solver expects the nodes of a proof to double this many hundredths of a time for each
    /// open square,
    square_cost = 15, 0..=100 by 3;
    /// for each doubling of the replies,
    reply_cost = 50, 0..=200 by 12;
    /// and, if it defends, for each line of boards that is left to the attacker.
    line_cost = 40, 0..=400 by 12;
    /// They halve this many hundredths of a time for each 200 centipawns in its favour.
    lead_relief = 36, 0..=200 by 10;
    /// A move counts as this many hundredths of a doubling dearer for each log-odds against it.
    doubt_cost = 200, 0..=600 by 40;
    /// The thousandths of its error that each feature learns about the work,
    work_rate = 8, 0..=50 by 2;
    /// and about the answer.
    odds_rate = 4, 0..=50 by 2;
    /// Both grow by this percentage with each doubling of a proof's nodes.
    large_proof_weight = 60, 0..=200 by 15;
    /// With fewer open squares than this, the solver ranks moves without the network.
    evaluated_squares = 14, 0..=40 by 2;
    /// With fewer than this, it does not rank them at all
    ranked_squares = 22, 0..=60 by 3;
    /// if the log-odds of finding a good one are below this many hundredths.
    least_hope = -150, -600..=0 by 40;
    /// It looks ahead before a proof that should take two to the power of this many nodes,
    lookahead_work = 11, 6..=60 by 1;
    /// at the moves that cost up to this many hundredths of a doubling more than the cheapest,
    lookahead_margin = 200, 1..=800 by 50;
    /// and further on at those that cost up to this many more.
    sketch_margin = 100, 0..=300 by 30;
    /// A sketch goes down to half as many doublings as the proof's, plus this many hundredths,
    sketch_edge = 150, 0..=600 by 50;
    /// plus this many for each ply.
    sketch_rise = 115, 80..=300 by 15;
    /// What `doubt_cost` is after a sketch, whose odds are surer.
    sketch_doubt_cost = 350, 0..=800 by 50;

    /// MCTS hands a position to alpha-beta once no more than this many squares are open.
    handover_squares = 48, 0..=60 by 3;
    /// How strongly MCTS favours moves that it has visited little, in ten-thousandths: this,
    exploration_base = 350, 1..=5000 by 80;
    /// plus this for each square that has closed, as the values of moves draw apart.
    exploration_per_square = 90, 0..=500 by 15;
    /// The root explores only this percentage as much.
    root_exploration = 20, 5..=200 by 8;
    /// A prior follows this many sixteenths of a move's score,
    prior_sharpness = 14, 1..=15 by 1;
    /// less this if the opponent may then play anywhere.
    free_move_prior_cost = 100, 0..=250 by 20;
    /// It is divided by one plus this many hundredths for each reply,
    reply_prior_cost = 42, 0..=200 by 10;
    /// and this many thousandths are added, so that a move that looks bad is still tried.
    least_prior = 16, 0..=200 by 4;
    /// The percentage of a node's value that is its best child's; the rest is the mean by visits.
    minimax_weight = 78, 0..=100 by 6;
    /// The percentage that a node's own evaluation keeps when it first gets children.
    evaluation_weight = 49, 0..=100 by 8;
    /// When a move is chosen, one with n visits counts this many hundredths / sqrt(n) less.
    doubt = 86, 0..=400 by 20;
    /// The largest error of an evaluation that MCTS learns from in full,
    max_mcts_error = 510, 0..=2000 by 70;
    /// and the weight of its errors beside those of alpha-beta, in sixteenths.
    mcts_error_weight = 18, 0..=100 by 5;
}
