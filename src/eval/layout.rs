//! The shape of the network: its tensors, where each lies in one flat array, and its fixed point.

use std::{iter, ops::Range};

use super::{
    envelope::{Body, FormatError},
    features::FEATURES,
    pattern::DESTINATIONS,
};
#[cfg(feature = "cli")]
use crate::game::Rules;

/// The width of one player's view. Its two halves are multiplied together.
pub(crate) const LANES: usize = 128;
/// The widths of a head's two hidden layers.
pub(crate) const HIDDEN: [usize; 2] = [16, 32];

/// The runs of rows: one for each board, and then one for each place in which a move can be owed.
#[cfg(feature = "cli")]
pub(crate) const RUNS: usize = 9 + DESTINATIONS;

/// One, in a row or an accumulator.
pub(super) const LANE_ONE: i16 = 510;
/// One, in a weight of a head's first layer. No weight is larger, so four products fit 16 bits.
pub(super) const FIRST_ONE: i32 = 64;
/// One, in a head's hidden values: the product of two lanes is at most 127.
pub(super) const HIDDEN_ONE: i32 = 127 * FIRST_ONE;
/// One, in a weight of a head's later layers, as a power of two.
pub(super) const LATER_SHIFT: i32 = 9;
/// Hidden values are clipped here, where 16 bits end.
#[cfg(feature = "cli")]
pub(crate) const HIDDEN_MAX: f32 = i16::MAX as f32 / HIDDEN_ONE as f32;

/// The rule sets that have a head, in the order of [`Layout::heads`].
#[cfg(feature = "cli")]
pub(crate) const RULE_SETS: [Rules; 2] = [Rules::Standard, Rules::Codingame];

/// The sizes that may differ from network to network. They cost nothing during a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// How many of a pattern's features the encoder reads.
    pub features: usize,
    /// The width of each of the encoder's hidden layers.
    pub encoder: usize,
    /// The number of those layers.
    pub layers: usize,
    /// The numbers that the encoder gives for a pattern.
    pub embedding: usize,
}

impl Shape {
    /// The shape of every file of version 1, which does not state it.
    pub const FIRST: Self = Self { features: 48, encoder: 96, layers: 1, embedding: 32 };
    /// The shape of a network that is trained from random weights.
    #[cfg(feature = "cli")]
    pub const USUAL: Self = Self { features: FEATURES, layers: 2, ..Self::FIRST };
    pub const MAX: Self = Self { features: FEATURES, encoder: 1024, layers: 4, embedding: 128 };
    /// Each width is a multiple of this.
    pub const UNIT: usize = 16;

    pub fn is_width(width: usize, max: usize) -> bool {
        width.is_multiple_of(Self::UNIT) && (1..=max).contains(&width)
    }

    fn is_valid(self) -> bool {
        let mut widths = self.widths().into_iter().zip(Self::MAX.widths());
        widths.all(|(width, max)| Self::is_width(width, max))
            && (1..=Self::MAX.layers).contains(&self.layers)
    }

    /// Whether no part of `other` is larger.
    #[cfg(feature = "cli")]
    pub const fn holds(self, other: Self) -> bool {
        self.features >= other.features
            && self.encoder >= other.encoder
            && self.layers >= other.layers
            && self.embedding >= other.embedding
    }

    /// The width of every stage, from the inputs to the last hidden layer.
    const fn widths(self) -> [usize; 6] {
        [self.features, self.encoder, self.embedding, LANES, HIDDEN[0], HIDDEN[1]]
    }

    pub fn to_bytes(self) -> Vec<u8> {
        let sizes = self.widths().into_iter().chain([self.layers]);
        sizes.flat_map(|size| (size as u16).to_le_bytes()).collect()
    }

    /// Reads a shape from a kind of file that states its layers from version `layers_since` on.
    pub fn read(body: &mut Body, layers_since: u32) -> Result<Self, FormatError> {
        if body.version == 1 {
            return Ok(Self::FIRST);
        }
        let size = |bytes| usize::from(u16::from_le_bytes(bytes));
        let widths = body.take_many(6, size)?;
        let layers = if body.version >= layers_since { body.take(size)? } else { 1 };
        let shape = Self { features: widths[0], encoder: widths[1], layers, embedding: widths[2] };
        let is_known = shape.is_valid() && widths == shape.widths();
        if is_known { Ok(shape) } else { Err(FormatError::UnknownShape) }
    }
}

/// A matrix with a row for each input and a column for each output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tensor {
    start: usize,
    pub rows: usize,
    pub cols: usize,
    /// The integer that stands for 1.
    pub one: f32,
    /// No value is further from zero than this, so that no sum can overflow.
    pub limit: f32,
}

impl Tensor {
    pub const fn range(self) -> Range<usize> {
        self.start..self.start + self.rows * self.cols
    }

    pub fn of<T>(self, all: &[T]) -> &[T] {
        &all[self.range()]
    }

    #[cfg(feature = "cli")]
    pub fn of_mut<T>(self, all: &mut [T]) -> &mut [T] {
        &mut all[self.range()]
    }

    /// Block number `index`, of those that have this many `rows` each.
    const fn block(self, index: usize, rows: usize) -> Self {
        Self { start: self.start + index * rows * self.cols, rows, ..self }
    }

    const fn then(self, rows: usize, cols: usize, (one, limit): (i32, f32)) -> Self {
        Self { start: self.range().end, rows, cols, one: one as f32, limit }
    }
}

/// A fully connected layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    pub weights: Tensor,
    pub bias: Tensor,
}

impl Layer {
    const fn after(previous: Tensor, inputs: usize, outputs: usize, format: (i32, f32)) -> Self {
        let weights = previous.then(inputs, outputs, format);
        Self { weights, bias: weights.then(1, outputs, (HIDDEN_ONE, 4.0)) }
    }
}

/// What differs between the rule sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeadLayout {
    /// Where the accumulator starts.
    pub lanes: Tensor,
    pub layers: [Layer; 3],
}

impl HeadLayout {
    const fn after(previous: Tensor) -> Self {
        let lanes = previous.then(1, LANES, (LANE_ONE as i32, 8.0));
        let first = Layer::after(lanes, LANES, HIDDEN[0], (FIRST_ONE, 1.0));
        let second = Layer::after(first.bias, HIDDEN[0], HIDDEN[1], (1 << LATER_SHIFT, 3.5));
        let output = Layer::after(second.bias, HIDDEN[1], 1, (1 << LATER_SHIFT, 3.5));
        Self { lanes, layers: [first, second, output] }
    }
}

/// Where each tensor of a network lies.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub shape: Shape,
    /// The encoder's hidden layers, of which the first reads a pattern's features.
    pub encoder: Vec<Layer>,
    /// From the last of those to the pattern's embedding.
    pub embedding: Layer,
    /// From each board's embedding to its row.
    pub boards: Tensor,
    /// From the embedding of the board that must be played in to a further row.
    pub forced: Tensor,
    pub heads: [HeadLayout; 2],
    /// The number of parameters.
    pub size: usize,
}

impl Layout {
    pub fn new(shape: Shape) -> Self {
        const FINE: (i32, f32) = (4096, 7.5);
        const START: Tensor = Tensor { start: 0, rows: 0, cols: 0, one: 0.0, limit: 0.0 };
        let first = Layer::after(START, shape.features, shape.encoder, FINE);
        let next = |last: &Layer| Some(Layer::after(last.bias, shape.encoder, shape.encoder, FINE));
        let encoder: Vec<Layer> = iter::successors(Some(first), next).take(shape.layers).collect();
        let last = encoder[shape.layers - 1];
        let embedding = Layer::after(last.bias, shape.encoder, shape.embedding, FINE);
        let boards = embedding.bias.then(9 * shape.embedding, LANES, FINE);
        let forced = boards.then(DESTINATIONS * shape.embedding, LANES, FINE);
        let standard = HeadLayout::after(forced);
        let codingame = HeadLayout::after(standard.layers[2].bias);
        Self {
            shape,
            encoder,
            embedding,
            boards,
            forced,
            heads: [standard, codingame],
            size: codingame.layers[2].bias.range().end,
        }
    }

    /// The part of [`Self::boards`] or of [`Self::forced`] that makes one of the [`RUNS`] of rows.
    pub const fn projection(&self, run: usize) -> Tensor {
        match run.checked_sub(9) {
            None => self.boards.block(run, self.shape.embedding),
            Some(destination) => self.forced.block(destination, self.shape.embedding),
        }
    }

    /// As [`Self::tensors`], but with one for each board and one for each destination.
    #[cfg(feature = "cli")]
    pub fn blocks(&self) -> impl Iterator<Item = Tensor> {
        self.tensors().flat_map(|tensor| {
            let has_blocks = [self.boards.start, self.forced.start].contains(&tensor.start);
            let rows = if has_blocks { self.shape.embedding } else { tensor.rows };
            (0..tensor.rows / rows).map(move |index| tensor.block(index, rows))
        })
    }

    /// Every tensor, in order.
    pub fn tensors(&self) -> impl Iterator<Item = Tensor> {
        let of_layer = |layer: Layer| [layer.weights, layer.bias];
        let of_head = move |head: HeadLayout| {
            [head.lanes].into_iter().chain(head.layers.into_iter().flat_map(of_layer))
        };
        let encoder = self.encoder.iter().copied().chain([self.embedding]).flat_map(of_layer);
        encoder.chain([self.boards, self.forced]).chain(self.heads.into_iter().flat_map(of_head))
    }
}
