//! The material of an endgame, and its name.
//!
//! An *ending* is a set of material, such as `KRvKG`. Each side has one *royal* (a king or a prince) that counts
//! as its king. Its other pieces are its *spares*, which together are its *army*. A *role* is a way of moving,
//! which several kinds of piece may share.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::macros::table;
use crate::{Color, Kind, Position, Role, excerpt};

/// A *spare* is any piece other than the royal that counts as a side's king. These are the kinds
/// that stand for each role of spare, in the order in which the name of an ending lists them.
const SPARES: [Kind; 11] = [
    Kind::Dragon,
    Kind::Rook,
    Kind::Horse,
    Kind::Bishop,
    Kind::Prince,
    Kind::Elephant,
    Kind::Gold,
    Kind::Silver,
    Kind::Knight,
    Kind::Lance,
    Kind::Pawn,
];

/// The place of each role in `SPARES`.
const PLACE_IN_SPARES: [usize; Role::ALL.len()] = table!(0, |role| {
    let mut place = 0;
    while SPARES[place].role().index() != role {
        place += 1;
    }
    place
});

/// How many pieces of each of the `SPARES` a side has.
type Army = [u8; SPARES.len()];

/// The pieces of an ending, named in SFEN's letters: `K+RvKGG`.
///
/// Pieces that move alike count as one kind, and the side with the greatest piece comes first.
///
/// ```
/// use taishi_core::Material;
///
/// assert_eq!("+E+PvKR".parse::<Material>()?.to_string(), "KRvKG");
/// # Ok::<(), taishi_core::ParseMaterialError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Material(
    /// The first side's army, which never sorts below the second's.
    [Army; 2],
);

/// Text that names no ending.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{text}' is not an ending such as KGvK or K+RvKGG: {cause}")]
pub struct ParseMaterialError {
    text: String,
    cause: String,
}

impl Material {
    /// The most pieces, both kings included, of an ending that is solved or counted in statistics.
    pub const MAX_PIECES: usize = 5;

    /// Where a role comes in the name of an ending, from 0 for the dragon to 10 for the pawn.
    #[inline]
    pub const fn precedence(role: Role) -> usize {
        PLACE_IN_SPARES[role.index()]
    }

    /// The kind that stands for a role in a name: a gold for `Gold`, and a prince for `Royal`.
    pub const fn kind_of(role: Role) -> Kind {
        SPARES[Self::precedence(role)]
    }

    /// The ending with these pieces beside the two kings. The flag says that White has the greater
    /// army, so that the colours had to be exchanged to put it first.
    pub fn with_spares(spares: impl IntoIterator<Item = (Color, Role)>) -> (Self, bool) {
        let mut armies = [Army::default(); 2];
        for (color, role) in spares {
            let count = &mut armies[color.index()][Self::precedence(role)];
            *count = count.saturating_add(1);
        }
        let is_flipped = armies[0] < armies[1];
        if is_flipped {
            armies.swap(0, 1);
        }
        (Self(armies), is_flipped)
    }

    /// The ending with these spares, whichever side comes first in it.
    fn from_spares(spares: impl IntoIterator<Item = (Color, Role)>) -> Self {
        let (material, _) = Self::with_spares(spares);
        material
    }

    /// The material of a position, unless a side has no royal.
    pub fn of(position: &Position) -> Option<Self> {
        Self::with_first_side(position).map(|(material, _)| material)
    }

    /// The material of a position, and the side that its name starts with. That is Black if both sides have the
    /// same material.
    pub fn with_first_side(position: &Position) -> Option<(Self, Color)> {
        let king = |color| position.pieces(color, Role::Royal).first();
        let kings = [king(Color::Black)?, king(Color::White)?];
        let spares = position.placement().filter(|(square, _)| !kings.contains(square));
        let (material, is_flipped) =
            Self::with_spares(spares.map(|(_, piece)| (piece.color, piece.kind.role())));
        let first_side = if is_flipped { Color::White } else { Color::Black };
        Some((material, first_side))
    }

    /// Every ending with at most the given number of `pieces`. Each comes after the endings that it can turn
    /// into.
    pub fn all(pieces: usize) -> Vec<Self> {
        let bare_kings = Self([Army::default(); 2]);
        let mut endings = BTreeSet::from([bare_kings]);
        for _ in 2..pieces {
            let larger: Vec<_> = endings.iter().flat_map(|ending| ending.with_one_more()).collect();
            endings.extend(larger);
        }
        Self::with_successors(endings)
    }

    /// Each possible ending that has these pieces and one more.
    fn with_one_more(self) -> Vec<Self> {
        let mut endings = Vec::new();
        for color in Color::ALL {
            for role in Role::ALL {
                let larger = Self::from_spares(self.spares().chain([(color, role)]));
                if larger.kind_in_excess().is_none() {
                    endings.push(larger);
                }
            }
        }
        endings
    }

    /// These endings and all that they can turn into, in an order in which they can be solved: each
    /// comes after its successors. Two bare kings are left out, as they are a draw and need no table.
    pub fn with_successors(endings: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut found = BTreeSet::new();
        let mut to_visit = Vec::from_iter(endings);
        while let Some(material) = to_visit.pop() {
            if material.pieces() > 2 && found.insert(material) {
                to_visit.extend(material.successors());
            }
        }
        // A capture lowers the first part of the sort key, and a promotion lowers the second.
        let mut ordered: Vec<_> = found.into_iter().rev().collect();
        ordered.sort_by_key(|material| (material.pieces(), material.promotable_pieces()));
        ordered
    }

    /// The endings that one capture or one promotion turns this one into.
    fn successors(self) -> Vec<Self> {
        let mut successors = Vec::new();
        for (index, (color, role)) in self.spares().enumerate() {
            let others = || self.spares().take(index).chain(self.spares().skip(index + 1));
            successors.push(Self::from_spares(others()));
            if let Some(promoted) = Self::kind_of(role).promoted() {
                successors.push(Self::from_spares(others().chain([(color, promoted.role())])));
            }
        }
        successors
    }

    fn promotable_pieces(self) -> usize {
        self.spares().filter(|&(_, role)| role.can_promote()).count()
    }

    /// The number of pieces, both kings included.
    pub fn pieces(self) -> usize {
        2 + self.spares().count()
    }

    /// The pieces beside the kings, in the order of the name. The first side's pieces are given as Black's.
    pub fn spares(self) -> impl Iterator<Item = (Color, Role)> {
        Color::ALL.into_iter().flat_map(move |color| {
            let counts = SPARES.into_iter().zip(self.0[color.index()]);
            counts.flat_map(move |(kind, count)| {
                std::iter::repeat_n((color, kind.role()), count.into())
            })
        })
    }

    /// The name with `first`'s pieces first.
    pub fn name_from(self, first: Color) -> String {
        let army = |side| {
            let spares = self.spares().filter(|&(color, _)| color == side);
            spares.map(|(_, role)| Self::kind_of(role).symbol()).collect::<String>()
        };
        format!("K{}vK{}", army(first), army(!first))
    }

    /// A kind of which a side has more, promoted or not, than any game could give it.
    fn kind_in_excess(self) -> Option<Kind> {
        SPARES
            .into_iter()
            .find(|&kind| self.0.iter().any(|army| count_of(army, kind) > most_of(kind)))
    }
}

/// How many of an army's pieces are of an unpromoted kind, or are that kind's promoted form.
fn count_of(army: &Army, kind: Kind) -> u32 {
    let alike = SPARES.iter().zip(army).filter(|(spare, _)| spare.unpromoted() == kind);
    alike.map(|(_, &count)| u32::from(count)).sum()
}

/// The most pieces of an unpromoted kind that one side can have.
const fn most_of(kind: Kind) -> u32 {
    match kind {
        // Beside its two golds, a side may have promoted 9 pawns and 2 each of lances, knights and silvers.
        Kind::Gold => 17,
        Kind::Pawn => 9,
        Kind::Silver | Kind::Knight | Kind::Lance => 2,
        _ => 1,
    }
}

/// Reads one side's part of a name, such as `K+RG`, and returns its spares or the cause of failure.
fn read_army(mut letters: &str) -> Result<Vec<Role>, String> {
    if letters.matches('K').count() > 1 {
        return Err("a side has one king, and a prince is +E".into());
    }
    let mut roles = Vec::new();
    while !letters.is_empty() {
        let Some(kind) = Kind::ALL.into_iter().find(|kind| letters.starts_with(kind.symbol()))
        else {
            return Err(format!("'{}' starts with no piece", excerpt(letters)));
        };
        letters = &letters[kind.symbol().len()..];
        roles.push(kind.role());
    }
    let Some(king) = roles.iter().position(|&role| role == Role::Royal) else {
        return Err("each side needs a king".into());
    };
    roles.swap_remove(king);
    Ok(roles)
}

/// Reads the name of an ending, and returns it or the cause of failure.
fn read_material(text: &str) -> Result<Material, String> {
    let letters = text.trim().to_ascii_uppercase();
    let (black, white) = letters.split_once('V').ok_or("a v must part the two sides")?;
    let black = read_army(black)?.into_iter().map(|role| (Color::Black, role));
    let white = read_army(white)?.into_iter().map(|role| (Color::White, role));
    let material = Material::from_spares(black.chain(white));
    match material.kind_in_excess() {
        Some(kind) => Err(format!("a side has more {}s than it starts with", kind.name())),
        None => Ok(material),
    }
}

impl FromStr for Material {
    type Err = ParseMaterialError;

    fn from_str(text: &str) -> Result<Self, ParseMaterialError> {
        read_material(text).map_err(|cause| ParseMaterialError { text: excerpt(text), cause })
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name_from(Color::Black))
    }
}
