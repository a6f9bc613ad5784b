//! Searching one position for a book: every move briefly, the best few well, and then the solver.

use std::sync::atomic::AtomicBool;

use crate::{
    book::{Bounds, Canonical, Edge, Entry, GRAIN},
    engine::{Engine, EngineError},
    eval::MAX_EVAL,
    game::{Outcome, Position, Square, Symmetry},
    search::{Limits, Line, Score, Value},
};

/// The moves that get most of the nodes: at most so many, and this near to the best.
const CANDIDATES: usize = 4;
const MARGIN: i32 = 60;
/// With no more open squares than this, the solver gets as many nodes again.
const LATE_SQUARES: u8 = 46;

/// Searches for a book, on one thread.
pub(super) struct Surveyor<'a> {
    searcher: Engine,
    /// An engine of its own. One that did both would allocate its tables anew for each position,
    /// and the entries that are kept in between would pin all the old ones in the heap.
    solver: Engine,
    network: u16,
    pub stop: &'a AtomicBool,
    /// All that it has spent.
    pub nodes: u64,
}

impl<'a> Surveyor<'a> {
    /// It has the network of `engine`, and tables for searches of this many `nodes`.
    pub fn new(engine: &Engine, nodes: u64, stop: &'a AtomicBool) -> Self {
        let worker = || engine.worker(engine.megabytes_for(&Limits::default().nodes(nodes)));
        let network = engine.network_digest();
        Self { searcher: worker(), solver: worker(), network, stop, nodes: 0 }
    }

    /// The entry of `position`. Under `limits` of nodes alone, it depends on nothing else.
    pub fn survey(&mut self, position: &Position, limits: &Limits) -> Result<Entry, EngineError> {
        let canonical = Canonical::of(position);
        let image = position.transformed(canonical.symmetry());
        let moves: Vec<Square> = canonical.key.moves(position.rules()).collect();
        let nodes = limits.nodes.unwrap_or(u64::MAX);

        self.searcher.new_game();
        let all = self.search(&image, moves.clone(), limits, nodes / 4)?;
        let least = all[0].score().centipawns() - MARGIN;
        let near = all.iter().take(CANDIDATES).filter(|line| line.score().centipawns() >= least);
        let best =
            self.search(&image, near.map(Line::first_move).collect(), limits, nodes / 4 * 3)?;

        // The other moves stay as far behind as the short search put them.
        let shift = match (all[0].score(), best[0].score()) {
            (Score::Centipawns(before), Score::Centipawns(after)) => after - before,
            _ => 0,
        };
        let edge = |square: Square| {
            let score_in = |lines: &[Line]| {
                lines.iter().find(|line| line.first_move() == square).map(Line::score)
            };
            let score = match (score_in(&all), score_in(&best)) {
                (Some(Score::Centipawns(score)), None) => Score::Centipawns(score + shift),
                (Some(Score::Centipawns(_)), Some(score)) | (Some(score), _) => score,
                (None, _) => unreachable!("there is a line for each move"),
            };
            new_edge(&image, square, score)
        };
        let mut edges: Box<[Edge]> = moves.into_iter().map(edge).collect();
        if image.open_squares() <= LATE_SQUARES {
            self.prove(&image, &mut edges, limits)?;
        }
        let effort = (8.0 * libm::log2(nodes as f64)) as u8;
        Ok(Entry { network: self.network, effort, edges })
    }

    /// The move that a player with no book makes in poll number `poll`. Each looks at another
    /// mirror image or takes other nodes, about a quarter of those of a survey.
    pub fn poll(
        &mut self,
        position: &Position,
        poll: u8,
        limits: &Limits,
    ) -> Result<Square, EngineError> {
        let symmetry = Symmetry::ALL[usize::from(poll) % Symmetry::ALL.len()];
        let nodes = limits.nodes.unwrap_or(u64::MAX) / 64 * (14 + u64::from(poll) % 7);
        let (image, limits) = (position.transformed(symmetry), limits.clone().nodes(nodes));
        self.searcher.new_game();
        let report = self.searcher.find_lines(&image, &limits, 1, self.stop, &mut |_| {})?;
        self.nodes += report.nodes();
        Ok(symmetry.inverse().square(report.lines[0].first_move(), position.rules()))
    }

    /// A line for each of `moves`, best first.
    fn search(
        &mut self,
        position: &Position,
        moves: Vec<Square>,
        limits: &Limits,
        nodes: u64,
    ) -> Result<Vec<Line>, EngineError> {
        // Lines of a depth that is cut short are thrown away, so none is begun that cannot end.
        let limits = limits.clone().nodes(nodes).soft_nodes(nodes / 4 * 3).moves(moves);
        let report =
            self.searcher.find_lines(position, &limits, usize::MAX, self.stop, &mut |_| {})?;
        self.nodes += report.nodes();
        Ok(report.lines)
    }

    fn prove(
        &mut self,
        position: &Position,
        edges: &mut [Edge],
        limits: &Limits,
    ) -> Result<(), EngineError> {
        let open = edges.iter().filter(|edge| edge.bounds.value().is_none());
        let limits = limits.clone().moves(open.map(|edge| edge.square));
        if limits.moves.is_empty() {
            return Ok(());
        }
        self.solver.forget_proofs();
        let solution = self.solver.solve_with(position, &limits, self.stop, |_| {})?;
        self.nodes += solution.nodes();
        let Some(value) = solution.value() else { return Ok(()) };
        let keeping = solution.line().first().map(|&square| Canonical::of(position).square(square));
        for edge in edges.iter_mut().filter(|edge| edge.bounds.value().is_none()) {
            let own = solution.moves().iter().find(|(square, _)| *square == edge.square);
            edge.bounds = match own.and_then(|&(_, own)| own) {
                Some(own) => Bounds::exact(own),
                None if keeping == Some(edge.square) => Bounds::exact(value),
                None => Bounds { lower: Value::Loss, upper: value },
            };
        }
        Ok(())
    }
}

fn new_edge(position: &Position, square: Square, score: Score) -> Edge {
    // Proofs lie beyond every estimate, and a quicker win beyond a slower.
    let beyond = |moves: u32| MAX_EVAL + i32::from(GRAIN) * (42 - moves.min(41) as i32);
    let (value, centipawns) = match (position.after(square).outcome(), score) {
        (Some(Outcome::Draw), _) | (None, Score::Draw) => (Some(Value::Draw), 0),
        (Some(Outcome::Win(mark)), _) if mark == position.side_to_move() => {
            (Some(Value::Win), beyond(1))
        }
        (Some(Outcome::Win(_)), _) => (Some(Value::Loss), -beyond(1)),
        (None, Score::Win(moves)) => (Some(Value::Win), beyond(moves)),
        (None, Score::Loss(moves)) => (Some(Value::Loss), -beyond(moves)),
        (None, Score::Centipawns(score)) => (None, score.clamp(1 - MAX_EVAL, MAX_EVAL - 1)),
    };
    let searched = centipawns as i16 / GRAIN * GRAIN;
    Edge::new(square, searched, value.map_or(Bounds::UNKNOWN, Bounds::exact))
}
