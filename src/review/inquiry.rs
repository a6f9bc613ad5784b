//! Finding what one move was worth, beside the best that there was.
//!
//! The work starts from a clean table, on the canonical image of the position, so its result
//! depends on nothing but the position, the move and the limits.

use std::sync::{Arc, atomic::AtomicBool};

use super::verdict::{self, INACCURACY, ReviewedMove, Stake};
use crate::{
    engine::{Engine, EngineError},
    eval::Evaluator,
    game::{Position, Square, Symmetry},
    search::{Limits, Line, Score, Value},
};

/// The images in which an error must show again. The search is noisy in another way in each.
const SECOND_OPINIONS: [Symmetry; 2] = [Symmetry::ALL[3], Symmetry::ALL[5]];
/// The other steps are measured in the first search's nodes. One that ended sooner than this, and
/// than its limit, counts as so many.
const LEAST_NODES: u64 = 20_000;

/// With no more open squares than this, the solver gets as many nodes as a search took.
const HOPEFUL_SQUARES: u8 = 54;
/// With no more than this it usually succeeds, so it gets twice those.
const LATE_SQUARES: u8 = 42;
/// Nearly all such proofs take fewer nodes than this. To reach it, it gets up to 32 times a search's.
const PROOF_NODES: u64 = 400_000;
/// It gets so many times that again where the move before has shown that there is a proof.
const PERSISTENCE: u64 = 8;
const PROOF_MEGABYTES: usize = 4;
/// The lines of an error are at least this long, unless the game ends first.
const SHOWN_PLIES: usize = 6;

impl Engine {
    /// Judges the move `square`. The engine forgets what it had learned.
    pub(crate) fn review_move(
        &mut self,
        position: Position,
        square: Square,
        limits: &Limits,
        stop: &AtomicBool,
    ) -> Result<ReviewedMove, EngineError> {
        self.inquire(position, square, limits, stop, false)
    }

    /// `reviewed` with a proof, if it lacks one though the move `before` it had one.
    pub(super) fn keep_proof(
        &self,
        before: &ReviewedMove,
        reviewed: ReviewedMove,
        limits: &Limits,
        stop: &AtomicBool,
    ) -> Result<ReviewedMove, EngineError> {
        if !before.played.score().is_proven() || reviewed.is_proven() {
            return Ok(reviewed);
        }
        let (position, square) = (reviewed.position, reviewed.played.first_move());
        let mut worker = self.worker(self.megabytes_for(limits));
        let Score::Win(moves) = before.played.score() else {
            return worker.inquire(position, square, limits, stop, true);
        };
        let lost = Line::new(Score::Loss(moves), vec![square], &*worker.evaluator()?, &position);
        Ok(ReviewedMove { position, played: lost.clone(), best: lost, stake: Stake::default() })
    }

    fn inquire(
        &mut self,
        position: Position,
        square: Square,
        limits: &Limits,
        stop: &AtomicBool,
        has_proof: bool,
    ) -> Result<ReviewedMove, EngineError> {
        let symmetry = position.canonical_symmetry(square);
        let evaluator = self.evaluator()?;
        let inquiry = Inquiry {
            position: position.transformed(symmetry),
            square: symmetry.square(square, position.rules()),
            limits: limits.clone().moves([]),
            has_proof,
            evaluator: evaluator.clone(),
            solver: self.worker(PROOF_MEGABYTES),
            engine: self,
            stop,
        };
        let ReviewedMove { played, best, stake, .. } = inquiry.run()?;
        let [played, best] =
            [played, best].map(|line| line.transformed(symmetry.inverse(), &evaluator, &position));
        Ok(ReviewedMove { position, played, best, stake })
    }
}

struct Inquiry<'a> {
    position: Position,
    /// The move that was played.
    square: Square,
    limits: Limits,
    /// Whether the position's value has been proven before.
    has_proof: bool,
    evaluator: Arc<Evaluator>,
    engine: &'a mut Engine,
    solver: Engine,
    stop: &'a AtomicBool,
}

impl Inquiry<'_> {
    fn run(mut self) -> Result<ReviewedMove, EngineError> {
        let position = self.position;

        // 1. Find the best move, and what a random one would give up.
        self.engine.new_game();
        let report = self.engine.find_lines(&position, &self.limits, 1, self.stop, &mut |_| {})?;
        let least = self.limits.nodes.map_or(LEAST_NODES, |limit| limit.min(LEAST_NODES));
        let nodes = report.nodes().max(least);
        let mut best = report.lines()[0].clone();
        let stake = self.survey(nodes)?;

        // 2. The solver may settle the position.
        if !best.score().is_proven() {
            best = self.prove(None, nodes)?.unwrap_or(best);
        }
        let is_lost = matches!(best.score(), Score::Loss(_));
        let stake = if is_lost { Stake::default() } else { stake };
        let is_image =
            |own: &Symmetry| own.square(best.first_move(), position.rules()) == self.square;
        if let Some(symmetry) = position.own_symmetries().find(is_image) {
            let played = best.transformed(symmetry, &self.evaluator, &position);
            return Ok(ReviewedMove { position, best: played.clone(), played, stake });
        }

        // 3. Search the two moves side by side, and prove the played one if that matters.
        let is_settled = best.score().is_proven();
        let [rival, mut played] = self.compare(best.first_move(), Symmetry::ALL[0], 1)?;
        if !is_settled {
            best = rival;
        }
        if is_lost && !played.score().is_proven() {
            played = self.proven_line(Value::Loss, vec![self.square]);
        }
        let is_suspect = |best: &Line, played: &Line| verdict::loss(best, played) >= INACCURACY;
        if !played.score().is_proven() && (is_settled || is_suspect(&best, &played)) {
            played = self.prove(Some(self.square), nodes)?.unwrap_or(played);
        }

        // 4. What looks like an error is searched again, and the estimates are averaged.
        for (symmetry, earlier) in SECOND_OPINIONS.into_iter().zip(1..) {
            let is_proven = best.score().is_proven() && played.score().is_proven();
            if is_proven || !is_suspect(&best, &played) {
                break;
            }
            self.engine.new_game();
            let [rival, again] = self.compare(best.first_move(), symmetry, 2)?;
            best = self.average(best, earlier, rival);
            played = self.average(played, earlier, again);
        }

        if is_as_good(played.score(), best.score()) {
            best = played.clone();
        } else if is_suspect(&best, &played) {
            played = self.lengthen(played, nodes)?;
            best = self.lengthen(best, nodes)?;
        }
        Ok(ReviewedMove { position, played, best, stake })
    }

    /// A search leaves out moves that it need not make, such as one that wins at once. This adds
    /// them, so that an error can be shown with its refutation. The main search took `nodes`.
    fn lengthen(&mut self, line: Line, nodes: u64) -> Result<Line, EngineError> {
        let mut pv = line.pv().to_vec();
        let mut end = pv.iter().fold(self.position, |position, &square| position.after(square));
        let limits = Limits::default().nodes(nodes / 8);
        while pv.len() < SHOWN_PLIES {
            let report = self.engine.find_lines(&end, &limits, 1, self.stop, &mut |_| {})?;
            let Some(rest) = report.lines().first() else { break };
            pv.extend(rest.pv());
            rest.pv().iter().for_each(|&square| end.make(square));
        }
        Ok(Line::new(line.score(), pv, &self.evaluator, &self.position))
    }

    /// What is at stake, by a short search of every move. The main search took `nodes`.
    fn survey(&mut self, nodes: u64) -> Result<Stake, EngineError> {
        if self.position.move_count() == 1 {
            return Ok(Stake::default());
        }
        let limits = self.limits.clone().nodes(nodes / 4);
        let all =
            self.engine.find_lines(&self.position, &limits, usize::MAX, self.stop, &mut |_| {})?;
        Ok(Stake::of(all.lines()))
    }

    /// The lines of `rival` and of the played move, from one search of both to the same depth. It
    /// is of an image of the position, and has `effort` times the limits.
    fn compare(
        &mut self,
        rival: Square,
        symmetry: Symmetry,
        effort: u32,
    ) -> Result<[Line; 2], EngineError> {
        let image = self.position.transformed(symmetry);
        let moves = [rival, self.square].map(|square| symmetry.square(square, image.rules()));
        let limits = Limits {
            time: self.limits.time.map(|time| time.saturating_mul(effort)),
            nodes: self.limits.nodes.map(|nodes| nodes.saturating_mul(effort.into())),
            ..self.limits.clone().moves(moves)
        };
        let report = self.engine.find_lines(&image, &limits, 2, self.stop, &mut |_| {})?;
        Ok(moves.map(|square| {
            let line = report.lines().iter().find(|line| line.first_move() == square);
            let line = line.expect("there is a line for each move");
            line.transformed(symmetry.inverse(), &self.evaluator, &self.position)
        }))
    }

    /// Adds the line of one more search to `mean`, which is that of `earlier` ones.
    fn average(&self, mean: Line, earlier: i32, latest: Line) -> Line {
        match (mean.score(), latest.score()) {
            (Score::Centipawns(old), Score::Centipawns(new)) => {
                let score = Score::Centipawns((earlier * old + new) / (earlier + 1));
                Line::new(score, latest.pv().to_vec(), &self.evaluator, &self.position)
            }
            (Score::Centipawns(_), _) => latest,
            _ => mean,
        }
    }

    /// What the solver may spend here, if a search took `nodes`.
    fn proof_nodes(&self, nodes: u64) -> u64 {
        let late = PROOF_NODES.clamp(2 * nodes, 32 * nodes);
        match self.position.open_squares() {
            _ if self.has_proof => PERSISTENCE * late,
            open if open <= LATE_SQUARES => late,
            open if open <= HOPEFUL_SQUARES => nodes,
            _ => 0,
        }
    }

    /// The proven line of `square`, or else of the best move, if the solver soon finds it. A
    /// search took `nodes`.
    fn prove(&mut self, square: Option<Square>, nodes: u64) -> Result<Option<Line>, EngineError> {
        let nodes = self.proof_nodes(nodes);
        if nodes == 0 {
            return Ok(None);
        }
        let subject = square.map_or(self.position, |square| self.position.after(square));
        let limits = Limits::default().nodes(nodes);
        let solution = self.solver.solve_with(&subject, &limits, self.stop, |_| {})?;
        let pv: Vec<Square> = square.into_iter().chain(solution.line().iter().copied()).collect();
        let value = solution.value().filter(|_| !pv.is_empty()).map(|value| match value {
            Value::Win if square.is_some() => Value::Loss,
            Value::Loss if square.is_some() => Value::Win,
            same => same,
        });
        Ok(value.map(|value| self.proven_line(value, pv)))
    }

    /// The solver does not count moves, but no game outlasts the open squares.
    fn proven_line(&self, value: Value, pv: Vec<Square>) -> Line {
        let plies = self.position.open_squares().into();
        let score = match value {
            Value::Win => Score::win_in(plies),
            Value::Draw => Score::Draw,
            Value::Loss => Score::loss_in(plies),
        };
        Line::new(score, pv, &self.evaluator, &self.position)
    }
}

/// Whether the played move may take the place of the best. No estimate takes that of a proof that
/// the position is worth no more.
fn is_as_good(played: Score, best: Score) -> bool {
    match (played, best) {
        (Score::Loss(_), Score::Loss(_)) => true,
        (Score::Centipawns(_), Score::Draw) => false,
        _ => played.centipawns() >= best.centipawns(),
    }
}
