//! Pieces: what each is (its kind), how it moves (its role), and who owns it.
//!
//! A *royal* is a king or a prince, which is a promoted elephant.

use std::fmt;

use crate::macros::{indexed, table};
use crate::{Color, Move};

indexed! {
    /// What a piece is, whoever owns it. Each of the first seven kinds promotes to the kind eight
    /// places after it.
    ///
    /// ```
    /// use taishi_core::Kind;
    ///
    /// assert_eq!(Kind::Elephant.promoted(), Some(Kind::Prince));
    /// assert_eq!(Kind::Gold.promoted(), None);
    /// assert_eq!(Kind::Dragon.unpromoted(), Kind::Rook);
    /// assert_eq!(Kind::Dragon.symbol(), "+R");
    /// ```
    Kind {
        Pawn,         Lance,         Knight,         Silver,         Bishop, Rook,   Elephant, Gold,
        PromotedPawn, PromotedLance, PromotedKnight, PromotedSilver, Horse,  Dragon, Prince,   King,
    }
}

indexed! {
    /// How a piece moves. Kinds that move alike share a role, and a bitboard: `Gold` is also a
    /// promoted pawn, lance, knight or silver, and `Royal` is a king or a prince.
    ///
    /// ```
    /// use taishi_core::{Kind, Role};
    ///
    /// assert_eq!(Kind::PromotedPawn.role(), Role::Gold);
    /// assert_eq!(Kind::Prince.role(), Kind::King.role());
    /// ```
    Role { Pawn, Lance, Knight, Silver, Bishop, Rook, Elephant, Gold, Horse, Dragon, Royal }
}

/// How far after a kind its promoted form comes in [`Kind::ALL`].
const PROMOTION_OFFSET: usize = 8;

impl Role {
    /// Whether pieces of this role can promote. The roles that can promote are those listed before `Gold`.
    #[inline(always)]
    pub(crate) const fn can_promote(self) -> bool {
        self.index() < Self::Gold.index()
    }
}

impl Kind {
    /// The kind's index, or 16 for `None`. It is for tables whose last entry stands for an empty square.
    /// It compiles without a branch.
    #[inline(always)]
    pub const fn index_or_last(kind: Option<Self>) -> usize {
        match kind {
            Some(kind) => kind.index(),
            None => Self::ALL.len(),
        }
    }

    /// How this kind moves.
    #[inline(always)]
    pub const fn role(self) -> Role {
        Self::role_or_pawn(Some(self))
    }

    /// The role of what stands on a square, or `Role::Pawn` for an empty square. It is one load, with no branch.
    #[inline(always)]
    pub(crate) const fn role_or_pawn(kind: Option<Self>) -> Role {
        use Role::{
            Bishop, Dragon, Elephant, Gold, Horse, Knight, Lance, Pawn, Rook, Royal, Silver,
        };
        const ROLES: [Role; 17] = [
            Pawn, Lance, Knight, Silver, Bishop, Rook, Elephant, Gold, Gold, Gold, Gold, Gold,
            Horse, Dragon, Royal, Royal, Pawn,
        ];
        ROLES[Self::index_or_last(kind)]
    }

    /// What this kind promotes to, if anything.
    #[inline(always)]
    pub const fn promoted(self) -> Option<Self> {
        if self.index() < Self::Gold.index() {
            Some(Self::ALL[self.index() + PROMOTION_OFFSET])
        } else {
            None
        }
    }

    /// What a piece of this kind is once it has made a move.
    #[inline(always)]
    pub fn after(self, mv: Move) -> Self {
        /// The result by kind, and by whether the move promotes.
        const AFTER: [[Kind; 2]; 16] = table!([Kind::Pawn; 2], |index| {
            let kind = Kind::ALL[index];
            [kind, if let Some(promoted) = kind.promoted() { promoted } else { kind }]
        });
        AFTER[self.index()][usize::from(mv.is_promotion())]
    }

    /// Whether this kind arises by promotion.
    pub const fn is_promoted(self) -> bool {
        self.index() > Self::Gold.index() && self.index() < Self::King.index()
    }

    /// The kind that this one started the game as.
    pub const fn unpromoted(self) -> Self {
        if self.is_promoted() { Self::ALL[self.index() - PROMOTION_OFFSET] } else { self }
    }

    /// The upper-case SFEN symbol, such as `E` or `+E`.
    pub const fn symbol(self) -> &'static str {
        ["P", "L", "N", "S", "B", "R", "E", "G", "+P", "+L", "+N", "+S", "+B", "+R", "+E", "K"]
            [self.index()]
    }

    /// The kind with this upper-case SFEN symbol.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        let piece = Piece::from_symbol(symbol)?;
        // Black's pieces are the ones in upper case.
        (piece.color == Color::Black).then_some(piece.kind)
    }

    /// The upper-case letter of the symbol, without any `+`.
    pub(crate) const fn letter(self) -> char {
        self.unpromoted().symbol().as_bytes()[0] as char
    }

    /// The English name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pawn => "pawn",
            Self::Lance => "lance",
            Self::Knight => "knight",
            Self::Silver => "silver",
            Self::Bishop => "bishop",
            Self::Rook => "rook",
            Self::Elephant => "elephant",
            Self::Gold => "gold",
            Self::PromotedPawn => "promoted pawn",
            Self::PromotedLance => "promoted lance",
            Self::PromotedKnight => "promoted knight",
            Self::PromotedSilver => "promoted silver",
            Self::Horse => "horse",
            Self::Dragon => "dragon",
            Self::Prince => "prince",
            Self::King => "king",
        }
    }
}

/// A kind displays as its [`symbol`](Kind::symbol).
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.symbol())
    }
}

/// A kind of piece with its owner. It displays and parses as in an SFEN, where Black is upper case.
///
/// ```
/// use taishi_core::{Color, Kind, Piece};
///
/// let prince = Piece { color: Color::Black, kind: Kind::Prince };
/// assert_eq!(prince.to_string(), "+E");
/// assert_eq!("r".parse(), Ok(Piece { color: Color::White, kind: Kind::Rook }));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The owner.
    pub color: Color,
    /// The kind of piece.
    pub kind: Kind,
}

impl Piece {
    /// The piece with this SFEN symbol, such as `E` or `+e`.
    pub(crate) fn from_symbol(symbol: &str) -> Option<Self> {
        match *symbol.as_bytes() {
            [letter] => Self::from_letter(letter.into(), false),
            [b'+', letter] => Self::from_letter(letter.into(), true),
            _ => None,
        }
    }

    /// The piece with this SFEN letter, which had a `+` before it if `is_promoted`.
    pub(crate) fn from_letter(letter: char, is_promoted: bool) -> Option<Self> {
        /// The unpromoted kind of each upper-case ASCII letter.
        static UNPROMOTED_BY_LETTER: [Option<Kind>; 128] = {
            let mut table = [None; 128];
            let mut index = 0;
            while index < Kind::ALL.len() {
                let kind = Kind::ALL[index];
                table[kind.letter() as usize] = Some(kind.unpromoted());
                index += 1;
            }
            table
        };
        let color = if letter.is_ascii_lowercase() { Color::White } else { Color::Black };
        let unpromoted = (*UNPROMOTED_BY_LETTER.get(letter.to_ascii_uppercase() as usize)?)?;
        let kind = if is_promoted { unpromoted.promoted()? } else { unpromoted };
        Some(Self { color, kind })
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.color {
            Color::Black => f.pad(self.kind.symbol()),
            Color::White => f.pad(&self.kind.symbol().to_ascii_lowercase()),
        }
    }
}
