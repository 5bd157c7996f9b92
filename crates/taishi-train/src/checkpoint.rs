//! Training's whole state after an epoch. See `docs/internals/formats.md`.

use std::path::Path;

use taishi_nnue::{LANES, MAX_WIDTH};

use crate::Error;
use crate::error::InFile;
use crate::optimizer::Optimizer;
use crate::parameters::Parameters;
use crate::settings::{self, EPOCHS};

const MAGIC: &[u8; 8] = b"TAISHICP";
/// Version 1 has no attack inputs and no settings.
const VERSION: u32 = 2;

pub(crate) struct Checkpoint {
    pub(crate) weights: Parameters,
    pub(crate) optimizer: Optimizer,
    pub(crate) epochs_done: u32,
    /// What the run was given, a `NAME: VALUE` line for each.
    pub(crate) settings: String,
}

pub(crate) fn not_written(error: &impl std::fmt::Display) -> Error {
    Error::Setup(format!("{error:#}"))
}

fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let written = taishi_output::replace(path, |file| Ok(file.write_all(bytes).in_file(path)?));
    written.map_err(|error| not_written(&error))
}

impl Checkpoint {
    pub(crate) fn save(&self, path: &Path) -> Result<(), Error> {
        let header = [VERSION, self.weights.width() as u32, self.epochs_done, self.optimizer.steps];
        let numbers = [&self.weights, &self.optimizer.momentum, &self.optimizer.variance];
        let words = header
            .into_iter()
            .chain(numbers.into_iter().flat_map(Parameters::in_file_order).map(f32::to_bits));
        let mut bytes: Vec<u8> =
            MAGIC.iter().copied().chain(words.flat_map(u32::to_le_bytes)).collect();
        bytes.extend(self.settings.bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        replace_file(path, &bytes)
    }

    pub(crate) fn load(path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).in_file(path)?;
        let refuse = |cause: &str| Error::in_file(path, cause);
        let damaged = || refuse("the checkpoint is damaged. Delete it to train from the start");
        let body =
            bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("it is not a Taishi checkpoint"))?;
        let (body, checksum) = body.split_last_chunk().ok_or_else(damaged)?;
        let (header, words) = body.as_chunks().0.split_first_chunk().ok_or_else(damaged)?;
        let [version, width, epochs_done, steps] = header.map(u32::from_le_bytes);
        if !(1..=VERSION).contains(&version) {
            return Err(refuse(&format!(
                "it has format version {version}, and this Taishi reads none above {VERSION}"
            )));
        }
        let width = width as usize;
        let is_whole = crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
        if !(is_whole && (1..=MAX_WIDTH).contains(&width) && width.is_multiple_of(LANES)) {
            return Err(damaged());
        }
        let (all, before_attacks) = Parameters::counts(width);
        let length = if version == 1 { before_attacks } else { all };
        let settings = body.get(size_of_val(header) + 3 * 4 * length..).ok_or_else(damaged)?;
        let [weights, momentum, variance] = [0, 1, 2].map(|part| {
            let numbers = words[part * length..][..length].iter().copied().map(f32::from_le_bytes);
            Parameters::from_file_order(width, numbers)
        });
        let (optimizer, settings) = (
            Optimizer::resumed(momentum, variance, steps),
            String::from_utf8_lossy(settings).into(),
        );
        Ok(Self { weights, optimizer, epochs_done, settings })
    }

    /// How it was made otherwise than a run with these settings and so many epochs would make it.
    pub(crate) fn differences(&self, width: usize, epochs: u32, settings: &str) -> Vec<String> {
        let then = format!("the width: {}\n{}", self.weights.width(), self.settings);
        let now = format!("the width: {width}\n{settings}");
        let done = self.epochs_done;
        let too_far = (done > epochs)
            .then(|| format!("it has had {done} epochs, and {epochs} are asked for"));
        // A run may go on for more epochs than it set out to.
        let differences = settings::differences(&then, &now).into_iter();
        differences.filter(|difference| !difference.starts_with(EPOCHS)).chain(too_far).collect()
    }
}
