//! A network's quantised parameters, and their bytes. `docs/network.md` has the format.

use std::{fmt, sync::Arc};

use super::{
    DrawModel, Logistic,
    envelope::{Envelope, FormatError},
    layout::{Layout, Shape, Tensor},
};

const ENVELOPE: Envelope = Envelope { kind: "network", magic: b"NINEFOLDNNUE", version: 2 };

/// The weights that positions are scored with. A clone shares them.
///
/// ```
/// use ninefold::{Engine, FormatError, Network};
///
/// let bytes = Network::embedded().to_bytes(); // or a file that `ninefold train` wrote
/// Engine::new().use_network(&Network::from_bytes(&bytes)?)?;
/// assert_eq!(Network::from_bytes(&bytes[..1000]), Err(FormatError::CutOff));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Network {
    pub(crate) shape: Shape,
    /// Laid out as [`Layout`] says, and within its limits.
    pub(crate) parameters: Arc<[i16]>,
    /// One for each head.
    pub(crate) draws: [DrawModel; 2],
}

impl Network {
    /// No file of a shape that can be run is larger.
    pub(crate) const MAX_BYTES: u64 = 4 << 20;

    /// The network that is built into the program.
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("default.nnue")).expect("a test reads the embedded network")
    }

    /// Reads the contents of a network file, of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut body = ENVELOPE.open(bytes)?;
        let shape = if body.version == 1 { Shape::FIRST } else { Shape::read(&mut body)? };
        // Version 1 has the same chances all through the game.
        let stages = if body.version == 1 { 1 } else { DrawModel::STAGES };
        let chances = body.take_many(2 * stages * 2, f32::from_le_bytes)?;
        let parameters = body.take_many(Layout::new(shape).size, i16::from_le_bytes)?;
        body.close_file()?;

        let stage_of = |head: usize, stage: usize| {
            let [margin, slope] = chances.as_chunks().0[head * stages + stage % stages];
            Logistic { margin, slope }
        };
        let draws =
            [0, 1].map(|head| DrawModel(std::array::from_fn(|stage| stage_of(head, stage))));
        let network = Self { shape, parameters: parameters.into(), draws };
        let is_sound = chances.iter().all(|number| (0.0..100.0).contains(number))
            && Self::quantise(shape, &network.to_floats(), draws) == network;
        if is_sound { Ok(network) } else { Err(FormatError::OutOfRange) }
    }

    /// The contents of a file that holds this network.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = self.shape.to_bytes();
        for stage in self.draws.iter().flat_map(|model| model.0) {
            body.extend(stage.margin.to_le_bytes());
            body.extend(stage.slope.to_le_bytes());
        }
        body.extend(self.parameters.iter().copied().flat_map(i16::to_le_bytes));
        ENVELOPE.wrap(&body)
    }

    pub(crate) fn quantise(shape: Shape, floats: &[f32], draws: [DrawModel; 2]) -> Self {
        let integers = |tensor: Tensor| {
            let values = tensor.of(floats).iter();
            values.map(move |v| (v.clamp(-tensor.limit, tensor.limit) * tensor.one).round() as i16)
        };
        Self { shape, parameters: Layout::new(shape).tensors().flat_map(integers).collect(), draws }
    }

    pub(crate) fn to_floats(&self) -> Vec<f32> {
        let floats = |tensor: Tensor| {
            tensor.of(&self.parameters).iter().map(move |&value| f32::from(value) / tensor.one)
        };
        Layout::new(self.shape).tensors().flat_map(floats).collect()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("shape", &self.shape).finish_non_exhaustive()
    }
}
