//! A proof in parts. The solver gets a few seconds for each; one that it cannot settle is searched,
//! and its moves become parts. All of that is in the book, so it can be stopped and taken up again.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use super::{
    GrowError, change,
    parts::{self, Part, Question},
    survey::Surveyor,
};
use crate::{
    book::{Bounds, Canonical},
    engine::Engine,
    files::book::BookFile,
    game::{Mark, Position, Square},
    search::{Limits, Solution, Value},
    shard::Shard,
};

/// What the solver may spend on one part, for each thread. In between, it gets as much as the run
/// has spent, so that runs which are all cut short still get further.
const PART_NODES: [u64; 2] = [2_000_000, 20_000_000];
/// With more open squares than this, a part is split without a try.
const HOPELESS_SQUARES: u8 = 62;
/// The search that orders the moves of a part that was too hard.
const SPLIT_NODES: u64 = 1_000_000;
/// What the solver may spend to take the book's line on to the end of the game.
const LINE_NODES: u64 = 2_000_000;

/// How a proof is getting on.
#[derive(Clone, Copy)]
pub(crate) struct ProofProgress {
    /// The question is whether this side can force a win,
    pub attacker: Mark,
    /// after this move, if it is not about the position.
    pub after: Option<Square>,
    /// An estimate of how much of the answer is proven, from 0 to 1.
    pub share: f32,
    /// The parts that this run has settled.
    pub parts: u64,
    pub nodes: u64,
}

/// One run at a proof.
pub(crate) struct Proof<'a> {
    root: Position,
    limits: &'a Limits,
    shard: Shard,
    engine: &'a mut Engine,
    surveyor: Surveyor<'a>,
    file: &'a mut BookFile,
    began: Instant,
    solver_nodes: u64,
    parts: u64,
}

impl<'a> Proof<'a> {
    /// `limits` are for the whole run, and name the moves to prove after the position.
    pub fn new(
        root: Position,
        limits: &'a Limits,
        shard: Shard,
        engine: &'a mut Engine,
        file: &'a mut BookFile,
        stop: &'a AtomicBool,
    ) -> Self {
        let surveyor = Surveyor::new(engine, SPLIT_NODES, stop);
        let began = Instant::now();
        Self { root, limits, shard, engine, surveyor, file, began, solver_nodes: 0, parts: 0 }
    }

    /// Works until all is proven, a limit is reached, or this shard has no part left.
    pub fn run(mut self, progress: &mut dyn FnMut(ProofProgress)) -> Result<Solution, GrowError> {
        if self.root.is_over() {
            return Ok(self.engine.solve(&self.root, self.limits)?);
        }
        if self.file.graph.get(Canonical::of(&self.root).key).is_none() {
            self.split(self.root)?;
        }
        let mut moves = self.root.sorted_moves();
        moves.retain(|square| self.limits.moves.contains(square));
        for only in [None].into_iter().chain(moves.iter().copied().map(Some)) {
            while !self.is_over() {
                let Some((part, state)) = self.next_part(only)? else { break };
                self.attempt(&part, state, progress)?;
            }
        }
        let moves = moves.into_iter().map(|square| (square, self.bounds(Some(square)).value()));
        let moves = moves.collect();
        let line = self.line()?;
        let value = self.bounds(None).value();
        Ok(Solution { value, line, moves, nodes: self.nodes(), time: self.began.elapsed() })
    }

    const fn nodes(&self) -> u64 {
        self.solver_nodes + self.surveyor.nodes
    }

    /// What is left of the run's limits, but no more than `nodes`.
    fn limits_within(&self, nodes: u64) -> Limits {
        let left = self.limits.nodes.map_or(nodes, |all| all.saturating_sub(self.nodes()));
        let time = self.limits.time.map(|all| all.saturating_sub(self.began.elapsed()));
        Limits { time, ..Limits::default().nodes(nodes.min(left)) }
    }

    fn is_over(&self) -> bool {
        let left = self.limits_within(1);
        self.surveyor.stop.load(Relaxed)
            || left.nodes == Some(0)
            || left.time == Some(Duration::ZERO)
    }

    /// What is proven of the root, or of `only` one of its moves.
    fn bounds(&self, only: Option<Square>) -> Bounds {
        let canonical = Canonical::of(&self.root);
        let bounds = self.file.graph.get(canonical.key).and_then(|entry| match only {
            Some(square) => entry.edge(canonical.square(square)).map(|edge| edge.bounds),
            None => Some(entry.bounds()),
        });
        bounds.unwrap_or(Bounds::UNKNOWN)
    }

    fn next_part(
        &mut self,
        only: Option<Square>,
    ) -> Result<Option<(Part, ProofProgress)>, GrowError> {
        let (graph, root) = (&self.file.graph, &self.root);
        let canonical = Canonical::of(root);
        let Some(entry) = graph.get(canonical.key) else { return Ok(None) };
        let edge = only.and_then(|square| entry.edge(canonical.square(square)));
        let score = edge.map_or(entry.searched(), |edge| edge.searched).into();
        let chances = self.engine.evaluator()?.wdl(score, root);

        // Ask first about the side that looks better: a yes saves the second question.
        let mover = root.side_to_move();
        let mut attackers = [(mover, chances.win), (!mover, chances.loss)];
        attackers.rotate_left(usize::from(score < 0));
        let is_open = |&(attacker, _): &(Mark, u16)| {
            parts::answer(attacker, mover, self.bounds(only)).is_none()
        };
        for (attacker, chance) in attackers.into_iter().filter(is_open) {
            let favourite = if chance > 500 { attacker } else { !attacker };
            let question = Question { graph, attacker, favourite, shard: self.shard };
            if let Some(part) = question.next_part(root, only, 0) {
                let share = question.progress(root, only);
                let (parts, nodes) = (self.parts, self.nodes());
                return Ok(Some((
                    part,
                    ProofProgress { attacker, after: only, share, parts, nodes },
                )));
            }
            if favourite == attacker {
                break;
            }
        }
        Ok(None)
    }

    fn attempt(
        &mut self,
        &Part { position, square, is_trunk }: &Part,
        state: ProofProgress,
        progress: &mut dyn FnMut(ProofProgress),
    ) -> Result<(), GrowError> {
        progress(state);
        let after = position.after(square);
        if is_trunk || after.open_squares() > HOPELESS_SQUARES {
            return self.split(after);
        }
        let [least, most] = PART_NODES.map(|nodes| nodes * self.engine.pool.size() as u64);
        let limits = self.limits_within(self.nodes().clamp(least, most));
        let clock = Instant::now();
        let mut follow = |so_far: &Solution| {
            progress(ProofProgress { nodes: state.nodes + so_far.nodes(), ..state });
        };
        let stop = self.surveyor.stop;
        let (wins, nodes) =
            self.engine.can_win(&after, state.attacker, &limits, stop, &mut follow)?;
        self.solver_nodes += nodes;
        let Some(wins) = wins else { return self.split(after) };
        self.parts += 1;
        let bounds = parts::bounds(state.attacker, position.side_to_move(), wins);
        Ok(change(self.file, clock.elapsed(), |graph| graph.prove(&position, square, bounds))?)
    }

    /// Puts `position` in the book, so that its moves become parts.
    fn split(&mut self, position: Position) -> Result<(), GrowError> {
        let nodes = self.limits.nodes.map_or(SPLIT_NODES, |all| SPLIT_NODES.min(all / 8));
        let entry = self.surveyor.survey(&position, &Limits::default().nodes(nodes))?;
        if self.surveyor.stop.load(Relaxed) {
            return Ok(());
        }
        // It stands for the attempt that failed too, and so is saved at once.
        Ok(change(self.file, Duration::from_secs(1), |graph| graph.insert(&position, entry))?)
    }

    /// Moves that keep the root's value: those of the book, and then the solver's.
    fn line(&mut self) -> Result<Vec<Square>, GrowError> {
        let mut line = Vec::new();
        let mut position = self.root;
        let mut value: Option<Value> = self.bounds(None).value();
        while value.is_some() {
            let canonical = Canonical::of(&position);
            let entry = self.file.graph.get(canonical.key);
            let Some(entry) = entry.filter(|entry| entry.bounds().value() == value) else {
                let limits = Limits::default().nodes(LINE_NODES);
                let rest =
                    self.engine.solve_with(&position, &limits, self.surveyor.stop, |_| {})?;
                line.extend(rest.line());
                break;
            };
            let square = canonical.original(entry.best().square);
            line.push(square);
            position.make(square);
            value = value.map(Value::for_opponent);
        }
        Ok(line)
    }
}
