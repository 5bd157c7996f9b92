//! Adaptive binary arithmetic coding (a range coder), which spends a small part of a bit on a
//! choice that was expected. Deflate makes the same tables 1.6 times as large.

/// The estimated probability that one kind of bit is `true`. It adapts to the bits that are coded with it.
#[derive(Clone, Copy)]
pub(crate) struct Probability {
    /// The probability, in units of 1/65,536. It never reaches 0 or 1, so that either bit can
    /// always be coded.
    of_true: u16,
    /// How many bits have been coded with this probability, up to 31.
    seen: u8,
}

impl Probability {
    pub(crate) const EVEN: Self = Self { of_true: 1 << 15, seen: 0 };

    /// The lower part of a range, which stands for `true`.
    #[inline(always)]
    fn share_of(self, range: u64) -> u64 {
        (range >> 16) * u64::from(self.of_true)
    }

    /// Moves the estimate 1 / 2^shift of the way towards the bit.
    #[inline(always)]
    fn update(&mut self, bit: bool) {
        /// The shift for each value of `seen`. A block is short, so its first bits must move the
        /// estimate far.
        const SHIFTS: [u8; 32] = [
            1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5, 5,
            5, 5, 5,
        ];
        /// The estimate stays this far from 0 and from 65,536.
        const MARGIN: i32 = 16;
        let goal = if bit { (1 << 16) - MARGIN } else { MARGIN };
        // `% 32` changes nothing, but saves a bounds check.
        let shift = SHIFTS[usize::from(self.seen % 32)];
        let change = (goal - i32::from(self.of_true)) >> shift;
        self.of_true = (i32::from(self.of_true) + change) as u16;
        self.seen += u8::from(self.seen < 31);
    }
}

/// Packing and unpacking go through the same steps, so the model is written once, against this trait.
pub(crate) trait Coder {
    /// An encoder stores `bit` and returns it. A decoder ignores `bit`, and returns what was stored.
    fn code(&mut self, probability: &mut Probability, bit: bool) -> bool;

    /// Codes a bit that is as likely to be `true` as `false`, and so needs no adaptive probability.
    #[inline(always)]
    fn code_raw(&mut self, bit: bool) -> bool {
        let mut even = Probability::EVEN;
        self.code(&mut even, bit)
    }
}

/// When the range falls below this, the coder renormalises: it shifts one word of 32 bits out or in.
const MIN_RANGE: u64 = 1 << 32;

/// The output is one long binary fraction. Its leading digits are `words`, and the next 64 are known
/// to lie in `low..low + range`. Each bit that is coded narrows that range.
pub(crate) struct Encoder {
    words: Vec<u32>,
    low: u64,
    range: u64,
}

impl Encoder {
    pub(crate) const fn new() -> Self {
        Self { words: Vec::new(), low: 0, range: u64::MAX }
    }

    /// Adds to `low`, and carries any overflow into the words that have been shifted out.
    #[inline(always)]
    fn add_to_low(&mut self, amount: u64) {
        let (low, mut carry) = self.low.overflowing_add(amount);
        self.low = low;
        let mut earlier_words = self.words.iter_mut().rev();
        while carry && let Some(word) = earlier_words.next() {
            (*word, carry) = word.overflowing_add(1);
        }
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        // The decoder reads zeros past the end. So `low`, rounded up to a whole word, is in the range.
        self.add_to_low(MIN_RANGE - 1);
        self.words.push((self.low >> 32) as u32);
        self.words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

impl Coder for Encoder {
    #[inline(always)]
    fn code(&mut self, probability: &mut Probability, bit: bool) -> bool {
        let share = probability.share_of(self.range);
        self.add_to_low(if bit { 0 } else { share });
        self.range = if bit { share } else { self.range - share };
        if self.range < MIN_RANGE {
            self.words.push((self.low >> 32) as u32);
            self.low <<= 32;
            self.range <<= 32;
        }
        probability.update(bit);
        bit
    }
}

/// Follows the encoder's ranges, and sees in which part of each the fraction lies.
pub(crate) struct Decoder<'a> {
    words: std::slice::Iter<'a, [u8; 4]>,
    /// How far the fraction lies above the bottom of the range.
    offset: u64,
    range: u64,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let (words, _) = bytes.as_chunks();
        let mut decoder = Self { words: words.iter(), offset: 0, range: u64::MAX };
        decoder.read_word();
        decoder.read_word();
        decoder
    }

    #[inline(always)]
    fn read_word(&mut self) {
        let word = self.words.next().map_or(0, |&word| u32::from_le_bytes(word));
        self.offset = self.offset << 32 | u64::from(word);
    }
}

impl Coder for Decoder<'_> {
    #[inline(always)]
    fn code(&mut self, probability: &mut Probability, _: bool) -> bool {
        let share = probability.share_of(self.range);
        let bit = self.offset < share;
        self.offset -= if bit { 0 } else { share };
        self.range = if bit { share } else { self.range - share };
        if self.range < MIN_RANGE {
            self.range <<= 32;
            self.read_word();
        }
        probability.update(bit);
        bit
    }
}
