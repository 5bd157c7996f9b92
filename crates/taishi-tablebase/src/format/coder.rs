//! Binary arithmetic coding, which spends a small part of a bit on a choice that was expected.
//! Deflate makes the same tables 1.6 times as large.

/// How likely a kind of choice is to be yes, as learned from those so far.
#[derive(Clone, Copy)]
pub(crate) struct Odds {
    /// In 65,536ths. It never reaches 0 or 1.
    yes: u16,
    seen: u8,
}

impl Odds {
    pub(crate) const EVEN: Self = Self { yes: 1 << 15, seen: 0 };

    /// The part of a range that stands for yes.
    #[inline(always)]
    fn share(self, range: u64) -> u64 {
        (range >> 16) * u64::from(self.yes)
    }

    /// A block is short, so the first few choices move the odds most.
    #[inline(always)]
    fn learn(&mut self, choice: bool) {
        const SHIFTS: [u8; 32] = [
            1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 5, 5,
            5, 5, 5,
        ];
        let goal = if choice { 65_520 } else { 16 };
        let change = (goal - i32::from(self.yes)) >> SHIFTS[usize::from(self.seen % 32)];
        self.yes = (i32::from(self.yes) + change) as u16;
        self.seen += u8::from(self.seen < 31);
    }
}

/// Packing and unpacking go through the same steps, so a model is written once for both.
pub(crate) trait Coder {
    /// An encoder stores `choice` and returns it. A decoder ignores it, and returns what was stored.
    fn choose(&mut self, odds: &mut Odds, choice: bool) -> bool;
}

/// The range is topped up 32 bits at a time, when it falls below this.
const LEAST_RANGE: u64 = 1 << 32;

/// The output is a fraction, known to lie within `range` above `low`.
pub(crate) struct Encoder {
    words: Vec<u32>,
    low: u64,
    range: u64,
}

impl Encoder {
    pub(crate) const fn new() -> Self {
        Self { words: Vec::new(), low: 0, range: u64::MAX }
    }

    #[inline(always)]
    fn raise(&mut self, amount: u64) {
        let mut carry;
        (self.low, carry) = self.low.overflowing_add(amount);
        let mut earlier = self.words.iter_mut().rev();
        while carry && let Some(word) = earlier.next() {
            (*word, carry) = word.overflowing_add(1);
        }
    }

    pub(crate) fn finish(mut self) -> Vec<u8> {
        // The decoder reads zeros past the end.
        self.raise(LEAST_RANGE - 1);
        self.words.push((self.low >> 32) as u32);
        self.words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}

impl Coder for Encoder {
    #[inline(always)]
    fn choose(&mut self, odds: &mut Odds, choice: bool) -> bool {
        let share = odds.share(self.range);
        self.raise(if choice { 0 } else { share });
        self.range = if choice { share } else { self.range - share };
        if self.range < LEAST_RANGE {
            self.words.push((self.low >> 32) as u32);
            (self.low, self.range) = (self.low << 32, self.range << 32);
        }
        odds.learn(choice);
        choice
    }
}

pub(crate) struct Decoder<'a> {
    words: std::slice::Iter<'a, [u8; 4]>,
    /// How far the fraction lies above the bottom of the range.
    offset: u64,
    range: u64,
}

impl<'a> Decoder<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let mut decoder = Self { words: bytes.as_chunks().0.iter(), offset: 0, range: u64::MAX };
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
    fn choose(&mut self, odds: &mut Odds, _: bool) -> bool {
        let share = odds.share(self.range);
        let choice = self.offset < share;
        self.offset -= if choice { 0 } else { share };
        self.range = if choice { share } else { self.range - share };
        if self.range < LEAST_RANGE {
            self.range <<= 32;
            self.read_word();
        }
        odds.learn(choice);
        choice
    }
}
