//! The network's weights, and their file format.

use bytemuck::{Pod, Zeroable};

use super::features::FEATURES;
use super::kernels::Kernels;

/// Hidden units come in blocks of this many: one AVX-512 register.
pub const LANES: usize = 32;
/// The most hidden units in each side's view.
pub const MAX_WIDTH: usize = 256;
/// Each phase of the game has its own output layer.
pub const BUCKETS: usize = 4;
/// A hidden unit's 1.0, which is also where it is clipped.
pub const ACTIVATION_SCALE: i32 = 255;
/// An output weight's 1.0.
pub const OUTPUT_SCALE: i32 = 64;
/// The expected result of a game is the logistic function of score / `POINTS_PER_LOGIT`.
pub const POINTS_PER_LOGIT: i32 = 200;

const MAGIC: &[u8; 8] = b"TAISHINN";
const VERSION: u32 = 1;
const HEADER_SIZE: usize = 16;

/// The output layer for a position with so many pieces.
#[inline(always)]
pub fn bucket(pieces: u32) -> usize {
    (pieces.saturating_sub(4) as usize / 9).min(BUCKETS - 1)
}

/// Why some bytes are not a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum NetworkError {
    #[error("it is not a Taishi network. Networks of other engines cannot be used")]
    Foreign,
    #[error("it has format version {0}, and this Taishi reads only version {VERSION}")]
    Version(u32),
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

/// A network's numbers, in the order of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// The hidden units in each side's view: a multiple of [`LANES`].
    pub width: usize,
    /// `width` for each feature, then `width` biases.
    pub hidden: Vec<i16>,
    /// For each bucket, `width` for the mover's view and `width` for the other.
    pub output: Vec<i16>,
    /// In points, for each bucket.
    pub output_bias: [i16; BUCKETS],
    /// In points, for each role. It bypasses the hidden layer, so material always counts.
    pub material: [i16; 11],
}

impl Weights {
    /// The contents of a network file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.width as u32].iter().flat_map(|field| field.to_le_bytes()));
        for part in [&self.hidden, &self.output, &self.output_bias[..], &self.material[..]] {
            bytes.extend(part.iter().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the contents of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let cut_short = NetworkError::Damaged("its length does not fit its header");
        let header = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let [version, width, ..] = header.as_chunks().0 else { return Err(cut_short) };
        let (version, width) = (u32::from_le_bytes(*version), u32::from_le_bytes(*width) as usize);
        if version != VERSION {
            return Err(NetworkError::Version(version));
        }
        if !(1..=MAX_WIDTH).contains(&width) || width % LANES != 0 {
            return Err(NetworkError::Damaged("its width is impossible"));
        }
        let (hidden, output) = ((FEATURES + 1) * width, BUCKETS * 2 * width);
        let length = HEADER_SIZE + 2 * (hidden + output + BUCKETS + 11);
        let Some((body, checksum)) =
            bytes.split_last_chunk().filter(|(body, _)| body.len() == length)
        else {
            return Err(cut_short);
        };
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(NetworkError::Damaged("its checksum is wrong"));
        }
        let mut numbers =
            body[HEADER_SIZE..].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        let weights = Self {
            width,
            hidden: numbers.by_ref().take(hidden).collect(),
            output: numbers.by_ref().take(output).collect(),
            output_bias: std::array::from_fn(|_| numbers.next().unwrap_or(0)),
            material: std::array::from_fn(|_| numbers.next().unwrap_or(0)),
        };
        // The output layer multiplies a weight by an activation in 16 bits.
        if weights.output.iter().any(|&weight| i8::try_from(weight).is_err()) {
            return Err(NetworkError::Damaged("an output weight is out of range"));
        }
        Ok(weights)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [i16; LANES]);

/// Weights laid out for vector loads, with the code that suits this CPU.
pub(super) struct Network {
    pub(super) hidden: Vec<Block>,
    pub(super) output: Vec<Block>,
    pub(super) output_bias: [i16; BUCKETS],
    pub(super) material: [i16; 11],
    pub(super) kernels: Kernels,
}

impl Network {
    pub(super) fn new(weights: &Weights) -> Self {
        let aligned =
            |numbers: &[i16]| numbers.as_chunks().0.iter().map(|&lanes| Block(lanes)).collect();
        let blocks = weights.width / LANES;
        Self {
            hidden: aligned(&weights.hidden),
            output: aligned(&weights.output),
            output_bias: weights.output_bias,
            material: weights.material,
            kernels: Kernels::fastest(blocks),
        }
    }
}
