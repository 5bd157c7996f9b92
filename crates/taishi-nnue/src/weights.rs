//! The network's weights, and their file format.

use crate::attack_inputs::{ATTACK_INPUTS, MAX_READINGS};
use crate::features::FEATURES;
use crate::move_inputs::MOVE_INPUTS;
use crate::policy::{MAX_POLICY_WEIGHT, POLICY_WIDTH};

/// A network's width is a multiple of this.
pub const LANES: usize = 32;
/// The most hidden units in each side's view.
pub const MAX_WIDTH: usize = 256;
/// Attack inputs are read afresh at each position, so they reach only this many of the hidden units.
pub const ATTACK_WIDTH: usize = 64;
/// Each phase of the game has its own output layer.
pub const BUCKETS: usize = 4;
/// A hidden unit's 1.0, which is also where it is clipped.
pub const ACTIVATION_SCALE: i32 = 255;
/// An output weight's 1.0.
pub const OUTPUT_SCALE: i32 = 64;
/// The expected result of a game is the logistic function of score / `POINTS_PER_LOGIT`.
pub const POINTS_PER_LOGIT: i32 = 200;
/// A hidden unit sums a bias, two inputs for each of 42 pieces, and the attack inputs. With no weight
/// larger than this, the sum fits 16 bits in every position.
pub const MAX_HIDDEN_WEIGHT: i16 = i16::MAX / (1 + 2 * 42 + MAX_READINGS as i16);

const MAGIC: &[u8; 8] = b"TAISHINN";
const WITHOUT_ATTACKS: u32 = 1;
const WITH_ATTACKS: u32 = 2;
const WITH_POLICY: u32 = 3;
const HEADER_SIZE: usize = 16;

/// The output layer for a position with so many pieces.
#[inline(always)]
pub fn bucket(pieces: u32) -> usize {
    (pieces.saturating_sub(4) as usize / 9).min(BUCKETS - 1)
}

/// Why some bytes are not a network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum NetworkError {
    #[error("it is not a Taishi network. Networks of other engines cannot be used")]
    Foreign,
    #[error("it has format version {0}, which cannot be read here")]
    Version(u32),
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
}

/// All the numbers of a network, in the order of its file.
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
    /// For each attack input, a weight for each unit up to [`ATTACK_WIDTH`]. Version 1 has none.
    pub attacks: Vec<i16>,
    /// [`POLICY_WIDTH`] for each of the policy's inputs. Versions 1 and 2 have none.
    pub policy: Vec<i16>,
}

impl Weights {
    /// The contents of the file. Checkpoints know their first network by a checksum of these bytes,
    /// so a network that has been read must be written as it always was.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { width, hidden, output, output_bias, material, attacks, policy } = self;
        let version = match (attacks.is_empty(), policy.is_empty()) {
            (true, true) => WITHOUT_ATTACKS,
            (false, true) => WITH_ATTACKS,
            (_, false) => WITH_POLICY,
        };
        let mut bytes = MAGIC.to_vec();
        bytes.extend([version, *width as u32].iter().flat_map(|field| field.to_le_bytes()));
        for part in [hidden, output, &output_bias[..], &material[..], attacks, policy] {
            bytes.extend(part.iter().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let cut_short = NetworkError::Damaged("its length does not fit its header");
        let header = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let [version, width, ..] = header.as_chunks().0 else { return Err(cut_short) };
        let (version, width) = (u32::from_le_bytes(*version), u32::from_le_bytes(*width) as usize);
        let attacks = ATTACK_INPUTS * width.min(ATTACK_WIDTH);
        let (attacks, policy) = match version {
            WITHOUT_ATTACKS => (0, 0),
            WITH_ATTACKS => (attacks, 0),
            WITH_POLICY => (attacks, MOVE_INPUTS * POLICY_WIDTH),
            _ => return Err(NetworkError::Version(version)),
        };
        if !(1..=MAX_WIDTH).contains(&width) || width % LANES != 0 {
            return Err(NetworkError::Damaged("its width is impossible"));
        }
        let (hidden, output) = ((FEATURES + 1) * width, BUCKETS * 2 * width);
        let length = HEADER_SIZE + 2 * (hidden + output + BUCKETS + 11 + attacks + policy);
        let Some((body, checksum)) =
            bytes.split_last_chunk().filter(|(body, _)| body.len() == length)
        else {
            return Err(cut_short);
        };
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(NetworkError::Damaged("its checksum is wrong"));
        }
        let mut numbers = body[HEADER_SIZE..].as_chunks().0;
        let mut take = |count| -> Vec<i16> {
            let pairs = numbers.split_off(..count).unwrap_or_default();
            pairs.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
        };
        let weights = Self {
            width,
            hidden: take(hidden),
            output: take(output),
            output_bias: std::array::from_fn(|_| take(1)[0]),
            material: std::array::from_fn(|_| take(1)[0]),
            attacks: take(attacks),
            policy: take(policy),
        };
        weights.within_bounds()
    }

    fn within_bounds(self) -> Result<Self, NetworkError> {
        // The output layer multiplies a weight by an activation in 16 bits.
        if self.output.iter().any(|&weight| i8::try_from(weight).is_err()) {
            return Err(NetworkError::Damaged("an output weight is out of range"));
        }
        let largest = |part: &[i16]| part.iter().map(|weight| weight.unsigned_abs()).max();
        if largest(&self.policy) > Some(MAX_POLICY_WEIGHT.unsigned_abs()) {
            return Err(NetworkError::Damaged("a weight of the policy is out of range"));
        }
        // Version 1 had no bound on these, and its sums wrap around as they always did.
        let largest = largest(&self.hidden).max(largest(&self.attacks));
        if !self.attacks.is_empty() && largest > Some(MAX_HIDDEN_WEIGHT.unsigned_abs()) {
            return Err(NetworkError::Damaged("a hidden weight is out of range"));
        }
        Ok(self)
    }
}
