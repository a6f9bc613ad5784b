//! The optimiser's state as bytes, so that an interrupted training can go on.

use super::optimiser::Optimiser;
use crate::eval::{
    FormatError, Network,
    envelope::Envelope,
    layout::{Layout, Shape},
};

const ENVELOPE: Envelope = Envelope { kind: "checkpoint", magic: b"NINEFOLDCKPT", version: 3 };

pub(super) struct Checkpoint {
    pub version: u32,
    /// Tells its run from one with other data or other settings.
    pub fingerprint: u32,
    pub optimiser: Optimiser,
}

impl Checkpoint {
    /// It has three numbers for each of a network's, and each is twice as long.
    pub const MAX_BYTES: u64 = 6 * Network::MAX_BYTES;
    /// The first version that states its encoder's layers.
    const WITH_LAYERS: u32 = 3;

    pub fn write(fingerprint: u32, optimiser: &Optimiser) -> Vec<u8> {
        let mut body = optimiser.layout.shape.to_bytes();
        body.extend(fingerprint.to_le_bytes());
        body.extend(optimiser.steps.to_le_bytes());
        for numbers in [&optimiser.parameters, &optimiser.momentum, &optimiser.variance] {
            body.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        }
        ENVELOPE.wrap(&body)
    }

    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut body = ENVELOPE.open(bytes)?;
        let version = body.version;
        let layout = Layout::new(Shape::read(&mut body, Self::WITH_LAYERS)?);
        let fingerprint = body.take(u32::from_le_bytes)?;
        let optimiser = Optimiser {
            steps: body.take(u64::from_le_bytes)?,
            parameters: body.take_many(layout.size, f32::from_le_bytes)?,
            momentum: body.take_many(layout.size, f32::from_le_bytes)?,
            variance: body.take_many(layout.size, f32::from_le_bytes)?,
            layout,
        };
        body.close_file()?;

        let mut signed = optimiser.parameters.iter().chain(&optimiser.momentum);
        let is_sound = signed.all(|number| number.is_finite())
            && optimiser.variance.iter().all(|number| (0.0..f32::INFINITY).contains(number));
        if is_sound {
            Ok(Self { version, fingerprint, optimiser })
        } else {
            Err(FormatError::OutOfRange)
        }
    }
}
