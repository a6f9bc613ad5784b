//! A network's quantised parameters, and their file.

use std::path::Path;

use super::{
    DrawModel,
    layout::{self, PARAMETERS},
};
use crate::envelope::{Envelope, EnvelopeError};

const ENVELOPE: Envelope =
    Envelope { kind: "network", magic: b"NINEFOLDNNUE", version: 1, size: 16 + 2 * PARAMETERS };

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    /// Laid out as [`layout`] says, and within its limits.
    parameters: Vec<i16>,
    /// One for each head.
    pub draws: [DrawModel; 2],
}

impl Network {
    /// The network that is built into the program.
    pub fn embedded() -> Self {
        let body = ENVELOPE.unwrap(include_bytes!("default.nnue"));
        body.and_then(Self::decode).expect("a test reads the embedded network")
    }

    pub fn load(path: &Path) -> Result<Self, EnvelopeError> {
        Self::decode(&ENVELOPE.read(path)?)
    }

    fn decode(body: &[u8]) -> Result<Self, EnvelopeError> {
        let (draws, parameters) = body.split_at(16);
        let number = |index: usize| f32::from_le_bytes(draws.as_chunks().0[index]);
        let network = Self {
            parameters: parameters.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect(),
            draws: [0, 2]
                .map(|index| DrawModel { margin: number(index), slope: number(index + 1) }),
        };
        let is_sound = (0..4).all(|index| (0.0..100.0).contains(&number(index)))
            && Self::quantise(&network.to_floats(), network.draws) == network;
        if is_sound { Ok(network) } else { Err(EnvelopeError::OutOfRange) }
    }

    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        let draws = self
            .draws
            .iter()
            .flat_map(|model| [model.margin, model.slope])
            .flat_map(f32::to_le_bytes);
        let parameters = self.parameters.iter().copied().flat_map(i16::to_le_bytes);
        ENVELOPE.write(path, &draws.chain(parameters).collect::<Vec<u8>>())
    }

    pub fn quantise(floats: &[f32], draws: [DrawModel; 2]) -> Self {
        let parameters = layout::tensors().flat_map(|tensor| {
            let round = move |value: &f32| {
                (value.clamp(-tensor.limit, tensor.limit) * tensor.one).round() as i16
            };
            tensor.of(floats).iter().map(round)
        });
        Self { parameters: parameters.collect(), draws }
    }

    pub fn to_floats(&self) -> Vec<f32> {
        let floats = |tensor: layout::Tensor| {
            tensor.of(&self.parameters).iter().map(move |&p| f32::from(p) / tensor.one)
        };
        layout::tensors().flat_map(floats).collect()
    }

    pub fn parameters(&self) -> &[i16] {
        &self.parameters
    }
}
