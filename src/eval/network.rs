//! A network's quantised parameters, and their bytes. `docs/network.md` has the format.

use std::{fmt, sync::Arc};

use bytemuck::Zeroable;

use super::{
    Logistic, VolatilityWeights, WdlModel,
    envelope::{Body, Envelope, FormatError},
    layout::{Layout, Shape, Tensor},
};

const ENVELOPE: Envelope = Envelope { kind: "network", magic: b"NINEFOLDNNUE", version: 4 };
/// The first version that states its encoder's layers.
const WITH_LAYERS: u32 = 4;
/// The first version whose parameters are packed.
const PACKED: u32 = 4;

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
    pub(crate) draws: [WdlModel; 2],
    /// One for each head.
    pub(crate) volatility: [VolatilityWeights; 2],
}

impl Network {
    /// No file of a shape that can be run is larger.
    #[cfg(feature = "cli")]
    pub(crate) const MAX_BYTES: u64 = 8 << 20;

    /// The network that is built into the program.
    pub fn embedded() -> Self {
        Self::from_bytes(include_bytes!("default.nnue")).expect("a test reads the embedded network")
    }

    /// Reads the contents of a network file, of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut body = ENVELOPE.open(bytes)?;
        let shape = Shape::read(&mut body, WITH_LAYERS)?;
        let draws = [read_chances(&mut body)?, read_chances(&mut body)?];
        let volatility = [read_volatility(&mut body)?, read_volatility(&mut body)?];
        let parameters = read_parameters(&mut body, Layout::new(shape).size)?;
        body.close_file()?;

        let network = Self { shape, parameters: parameters.into(), draws, volatility };
        let limit = VolatilityWeights::LIMIT;
        let is_sound = network.chances().all(|number| (0.0..100.0).contains(&number))
            && network.volatility_weights().all(|weight| (-limit..=limit).contains(&weight))
            && Self::quantise(shape, &network.to_floats(), draws).parameters == network.parameters;
        if is_sound { Ok(network) } else { Err(FormatError::OutOfRange) }
    }

    /// The contents of a file that holds this network.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = self.shape.to_bytes();
        body.extend(self.chances().flat_map(f32::to_le_bytes));
        body.extend(self.volatility_weights().flat_map(i16::to_le_bytes));
        for byte in 0..2 {
            body.extend(self.parameters.iter().map(|&parameter| pack(parameter)[byte]));
        }
        ENVELOPE.wrap(&body)
    }

    /// The numbers of both heads' chances, in the order of a file.
    fn chances(&self) -> impl Iterator<Item = f32> {
        self.draws.iter().flat_map(|model| model.0).flat_map(Logistic::to_array)
    }

    fn volatility_weights(&self) -> impl Iterator<Item = i16> {
        self.volatility.iter().flat_map(|weights| weights.0)
    }

    /// A network with no volatility yet.
    pub(crate) fn quantise(shape: Shape, floats: &[f32], draws: [WdlModel; 2]) -> Self {
        let integers = |tensor: Tensor| {
            let values = tensor.of(floats).iter();
            values.map(move |v| (v.clamp(-tensor.limit, tensor.limit) * tensor.one).round() as i16)
        };
        let parameters = Layout::new(shape).tensors().flat_map(integers).collect();
        Self { shape, parameters, draws, volatility: Zeroable::zeroed() }
    }

    pub(crate) fn to_floats(&self) -> Vec<f32> {
        let floats = |tensor: Tensor| {
            tensor.of(&self.parameters).iter().map(move |&value| f32::from(value) / tensor.one)
        };
        Layout::new(self.shape).tensors().flat_map(floats).collect()
    }
}

/// Reads one head's chances. In version 1 they are the same all through the game.
fn read_chances(body: &mut Body) -> Result<WdlModel, FormatError> {
    if body.version == 1 {
        let numbers = body.take_many(2, f32::from_le_bytes)?;
        let stage = Logistic { margin: numbers[0], slope: numbers[1], optimism: 0.0 };
        return Ok(WdlModel([stage; WdlModel::STAGES]));
    }
    let numbers = body.take_many(3 * WdlModel::STAGES, f32::from_le_bytes)?;
    let stages = numbers.as_chunks().0;
    Ok(WdlModel(std::array::from_fn(|stage| Logistic::from_array(stages[stage]))))
}

/// Reads one head's volatility. Before version 3 there is none.
fn read_volatility(body: &mut Body) -> Result<VolatilityWeights, FormatError> {
    let mut weights = VolatilityWeights::zeroed();
    if body.version >= 3 {
        weights.0.copy_from_slice(&body.take_many(VolatilityWeights::COUNT, i16::from_le_bytes)?);
    }
    Ok(weights)
}

/// A parameter's bytes in a file. Most are small multiples of 8, and then the second byte is zero.
/// Those bytes are kept together, so the file compresses to little more than half.
const fn pack(parameter: i16) -> [u8; 2] {
    parameter.wrapping_add(1024).rotate_right(3).to_le_bytes()
}

const fn unpack(bytes: [u8; 2]) -> i16 {
    i16::from_le_bytes(bytes).rotate_left(3).wrapping_sub(1024)
}

fn read_parameters(body: &mut Body, count: usize) -> Result<Vec<i16>, FormatError> {
    if body.version < PACKED {
        return body.take_many(count, i16::from_le_bytes);
    }
    let bytes = body.take_many(2 * count, u8::from_le_bytes)?;
    Ok((0..count).map(|index| unpack([bytes[index], bytes[count + index]])).collect())
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("shape", &self.shape).finish_non_exhaustive()
    }
}
