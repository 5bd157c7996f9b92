//! Training's whole state after an epoch. `docs/internals/formats.md` has the file's format.

use std::path::Path;

use crate::Error;
use crate::error::InFile;
use crate::optimizer::Optimizer;
use crate::parameters::{Parameters, is_valid_width};
use crate::recipe::{EPOCHS, Recipe};
use crate::settings::{Difference, Differences, StoredSettings};

const MAGIC: &[u8; 8] = b"TAISHICP";
/// Version 1 has no attack inputs and no settings.
const VERSION: u32 = 2;
const CHECKSUM_SIZE: usize = 4;

pub(crate) struct Checkpoint {
    pub(crate) weights: Parameters,
    pub(crate) optimizer: Optimizer,
    pub(crate) epochs_done: u32,
    /// The run's inputs: its games, its initial network and its recipe, which is its hyperparameters.
    pub(crate) settings: StoredSettings,
}

impl Checkpoint {
    /// Replaces the file atomically.
    pub(crate) fn save(&self, path: &Path) -> Result<(), Error> {
        let bytes = self.to_bytes();
        taishi_output::replace(path, |file| file.write_all(&bytes).in_file(path))
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        let header = [VERSION, self.weights.width() as u32, self.epochs_done, self.optimizer.steps];
        bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
        for array in [&self.weights, &self.optimizer.momentum, &self.optimizer.variance] {
            bytes.extend(array.in_file_order().flat_map(f32::to_le_bytes));
        }
        bytes.extend(format!("{}\n", self.settings).bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(crate) fn load(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).in_file(path)?;
        let Some(body) = bytes.strip_prefix(MAGIC) else {
            return Err(Error::in_file(path, "it is not a Taishi checkpoint"));
        };
        let (mut rest, checksum) =
            body.split_last_chunk::<CHECKSUM_SIZE>().ok_or_else(|| damaged(path))?;

        let mut next_u32 = || take_u32(&mut rest).ok_or_else(|| damaged(path));
        let version = next_u32()?;
        let width = next_u32()? as usize;
        let epochs_done = next_u32()?;
        let steps = next_u32()?;
        if !(1..=VERSION).contains(&version) {
            let cause = format!(
                "it has format version {version}, and this Taishi reads none above {VERSION}"
            );
            return Err(Error::in_file(path, cause));
        }
        let summed = &bytes[..bytes.len() - CHECKSUM_SIZE];
        if crc32fast::hash(summed) != u32::from_le_bytes(*checksum) || !is_valid_width(width) {
            return Err(damaged(path));
        }

        let count = match version {
            1 => Parameters::count_without_attacks(width),
            _ => Parameters::count(width),
        };
        let mut next_array = || take_array(&mut rest, width, count).ok_or_else(|| damaged(path));
        let weights = next_array()?;
        let momentum = next_array()?;
        let variance = next_array()?;
        let optimizer = Optimizer::resumed(momentum, variance, steps);
        let settings = StoredSettings::parse(&String::from_utf8_lossy(rest));
        Ok(Self { weights, optimizer, epochs_done, settings })
    }

    /// The differences that keep a run from resuming from this checkpoint. The run's `settings` include its
    /// `recipe`.
    pub(crate) fn differences(&self, recipe: &Recipe, settings: &StoredSettings) -> Differences {
        let Differences(mut differences) = self.settings.differences(settings);
        if self.weights.width() != recipe.width {
            let width = Difference::changed("the width", self.weights.width(), recipe.width);
            differences.insert(0, width);
        }
        // A resumed run may ask for a different number of epochs, but not for fewer than the checkpoint has
        // done.
        differences.retain(|difference| !difference.is_about(EPOCHS));
        if self.epochs_done > recipe.epochs {
            differences
                .push(Difference::TooManyEpochs { done: self.epochs_done, wanted: recipe.epochs });
        }
        Differences(differences)
    }
}

pub(crate) fn damaged(path: &Path) -> Error {
    Error::in_file(path, "the checkpoint is damaged. Delete it to train from the start")
}

/// Takes a number off the front of `bytes`.
fn take_u32(bytes: &mut &[u8]) -> Option<u32> {
    let (number, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(u32::from_le_bytes(*number))
}

/// Takes the first `count` parameters of a network off the front of `bytes`.
fn take_array(bytes: &mut &[u8], width: usize, count: usize) -> Option<Parameters> {
    let (numbers, _) = bytes.split_off(..count * size_of::<f32>())?.as_chunks();
    Some(Parameters::from_file_order(width, numbers.iter().copied().map(f32::from_le_bytes)))
}
