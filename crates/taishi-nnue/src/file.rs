//! The network's file. Every number in it is little-endian.
//!
//! ```text
//! "TAISHINN", version: u32, width: u32, the fields of `Weights` in order: i16…, CRC-32 of all that: u32
//! ```

use taishi_core::Role;

use crate::attack_inputs::ATTACK_INPUTS;
use crate::features::FEATURES;
use crate::move_inputs::MOVE_INPUTS;
use crate::policy::{MAX_POLICY_WEIGHT, POLICY_WIDTH};
use crate::weights::{ATTACK_WIDTH, LANES, MAX_HIDDEN_WEIGHT, MAX_WIDTH, OUTPUT_BUCKETS, Weights};

const MAGIC: &[u8; 8] = b"TAISHINN";
const HEADER_SIZE: usize = MAGIC.len() + 2 * size_of::<u32>();

// Each version of the format adds one field to the end of the weights.
const VERSION_WITHOUT_ATTACKS: u32 = 1;
const VERSION_WITH_ATTACKS: u32 = 2;
const VERSION_WITH_POLICY: u32 = 3;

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

const WRONG_LENGTH: NetworkError = NetworkError::Damaged("its length does not fit its header");

/// The sizes that a file's header implies: the width, and how many weights each list of [`Weights`] has.
struct Layout {
    width: usize,
    hidden: usize,
    output: usize,
    attacks: usize,
    policy: usize,
}

impl Layout {
    fn from_header(file: &[u8]) -> Result<Self, NetworkError> {
        let after_magic = file.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let ([version, width, ..], _) = after_magic.as_chunks() else {
            return Err(WRONG_LENGTH);
        };
        let version = u32::from_le_bytes(*version);
        let width = u32::from_le_bytes(*width) as usize;
        if !(VERSION_WITHOUT_ATTACKS..=VERSION_WITH_POLICY).contains(&version) {
            return Err(NetworkError::Version(version));
        }
        if !(1..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(LANES) {
            return Err(NetworkError::Damaged("its width is impossible"));
        }
        let has_attacks = version >= VERSION_WITH_ATTACKS;
        let has_policy = version >= VERSION_WITH_POLICY;
        Ok(Self {
            width,
            hidden: (FEATURES + 1) * width,
            output: OUTPUT_BUCKETS * 2 * width,
            attacks: if has_attacks { ATTACK_INPUTS * width.min(ATTACK_WIDTH) } else { 0 },
            policy: if has_policy { MOVE_INPUTS * POLICY_WIDTH } else { 0 },
        })
    }

    /// The bytes of the file before its checksum.
    fn body_size(&self) -> usize {
        let weights = self.hidden
            + self.output
            + OUTPUT_BUCKETS
            + Role::ALL.len()
            + self.attacks
            + self.policy;
        HEADER_SIZE + weights * size_of::<i16>()
    }
}

impl Weights {
    /// The contents of the file. A training checkpoint identifies its initial network by a checksum of these
    /// bytes. So reading a network and writing it again must give the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { width, hidden, output, output_bias, material, attacks, policy } = self;
        let mut bytes = MAGIC.to_vec();
        bytes.extend(self.version().to_le_bytes());
        bytes.extend((*width as u32).to_le_bytes());
        for field in [hidden, output, &output_bias[..], &material[..], attacks, policy] {
            bytes.extend(field.iter().flat_map(|weight| weight.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The oldest version of the format that can hold these weights.
    fn version(&self) -> u32 {
        if !self.policy.is_empty() {
            VERSION_WITH_POLICY
        } else if !self.attacks.is_empty() {
            VERSION_WITH_ATTACKS
        } else {
            VERSION_WITHOUT_ATTACKS
        }
    }

    /// Reads the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let layout = Layout::from_header(bytes)?;
        let (body, checksum) = bytes.split_last_chunk().ok_or(WRONG_LENGTH)?;
        if body.len() != layout.body_size() {
            return Err(WRONG_LENGTH);
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(NetworkError::Damaged("its checksum is wrong"));
        }

        // The length has been checked, so the numbers do not run out.
        let (mut unread, _) = body[HEADER_SIZE..].as_chunks();
        let mut read_next = |count| -> Vec<i16> {
            let byte_pairs = unread.split_off(..count).unwrap_or_default();
            byte_pairs.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
        };
        let weights = Self {
            width: layout.width,
            hidden: read_next(layout.hidden),
            output: read_next(layout.output),
            output_bias: std::array::from_fn(|_| read_next(1)[0]),
            material: std::array::from_fn(|_| read_next(1)[0]),
            attacks: read_next(layout.attacks),
            policy: read_next(layout.policy),
        };
        weights.check_bounds()?;
        Ok(weights)
    }

    /// Refuses weights that are large enough for the 16-bit arithmetic to overflow.
    fn check_bounds(&self) -> Result<(), NetworkError> {
        // The output layer multiplies a weight by an activation of eight bits.
        if self.output.iter().any(|&weight| i8::try_from(weight).is_err()) {
            return Err(NetworkError::Damaged("an output weight is out of range"));
        }
        if largest_magnitude(&self.policy) > MAX_POLICY_WEIGHT.unsigned_abs() {
            return Err(NetworkError::Damaged("a weight of the policy is out of range"));
        }
        // Version 1 sets no bound on hidden weights, and its accumulators may wrap around.
        let is_bounded = self.version() != VERSION_WITHOUT_ATTACKS;
        let largest_hidden = largest_magnitude(&self.hidden).max(largest_magnitude(&self.attacks));
        if is_bounded && largest_hidden > MAX_HIDDEN_WEIGHT.unsigned_abs() {
            return Err(NetworkError::Damaged("a hidden weight is out of range"));
        }
        Ok(())
    }
}

fn largest_magnitude(weights: &[i16]) -> u16 {
    weights.iter().map(|weight| weight.unsigned_abs()).max().unwrap_or(0)
}
