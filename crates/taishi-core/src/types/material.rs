//! The pieces of an ending, and its name.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::{Color, Kind, Position, Role, excerpt};

/// What a side can have beside its king, in the order in which names give it.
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
pub struct Material([Army; 2]);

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

    /// Where a role comes in a name.
    #[inline]
    pub const fn precedence(role: Role) -> usize {
        [10, 9, 8, 7, 3, 1, 5, 6, 2, 0, 4][role.index()]
    }

    /// The kind that stands for a role.
    pub const fn kind_of(role: Role) -> Kind {
        SPARES[Self::precedence(role)]
    }

    /// From the pieces beside the two kings, and whether that took an exchange of colours.
    pub fn with_spares(spares: impl IntoIterator<Item = (Color, Role)>) -> (Self, bool) {
        let mut armies = [Army::default(); 2];
        for (color, role) in spares {
            let count = &mut armies[color.index()][Self::precedence(role)];
            *count = count.saturating_add(1);
        }
        let is_flipped = armies[0] < armies[1];
        armies.rotate_left(is_flipped.into());
        (Self(armies), is_flipped)
    }

    /// The material of a position, unless a side has no royal.
    pub fn of(position: &Position) -> Option<Self> {
        Self::with_first_side(position).map(|(material, _)| material)
    }

    /// The same, with the side that its name starts with. That is Black if both have the same.
    pub fn with_first_side(position: &Position) -> Option<(Self, Color)> {
        let king = |color| position.pieces(color, Role::Royal).first();
        let kings = [king(Color::Black)?, king(Color::White)?];
        let spares = position.placement().filter(|(square, _)| !kings.contains(square));
        let (material, is_flipped) =
            Self::with_spares(spares.map(|(_, piece)| (piece.color, piece.kind.role())));
        Some((material, Color::ALL[usize::from(is_flipped)]))
    }

    /// Every ending of up to so many pieces, each after those that it leads to.
    pub fn all(pieces: usize) -> Vec<Self> {
        let mut all = BTreeSet::from([Self([Army::default(); 2])]);
        for _ in 2..pieces {
            let spares = Color::ALL.map(|color| Role::ALL.map(|role| (color, role)));
            let larger = all.iter().flat_map(|smaller| {
                let with = |&spare| Self::with_spares(smaller.spares().chain([spare])).0;
                spares.as_flattened().iter().map(with).collect::<Vec<_>>()
            });
            all.extend(larger.filter(|material| material.excess().is_none()).collect::<Vec<_>>());
        }
        Self::with_successors(all)
    }

    /// These endings and all that they lead to, each after those that it leads to. Two bare kings
    /// are a draw, and need no table.
    pub fn with_successors(endings: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let (mut found, mut queue) = (BTreeSet::new(), Vec::from_iter(endings));
        while let Some(material) = queue.pop() {
            if material.pieces() > 2 && found.insert(material) {
                queue.extend(material.successors());
            }
        }
        let unpromoted = |material: &Self| {
            material.spares().filter(|&(_, role)| Self::kind_of(role).promoted().is_some()).count()
        };
        let mut ordered: Vec<_> = found.into_iter().rev().collect();
        ordered.sort_by_key(|material| (material.pieces(), unpromoted(material)));
        ordered
    }

    /// What one capture or one promotion leaves.
    fn successors(self) -> impl Iterator<Item = Self> {
        self.spares().enumerate().flat_map(move |(index, (color, role))| {
            let others = move || self.spares().take(index).chain(self.spares().skip(index + 1));
            let promoted = Self::kind_of(role).promoted().map(|kind| (color, kind.role()));
            [None, promoted].map(|new| Self::with_spares(others().chain(new)).0)
        })
    }

    /// The number of pieces, both kings included.
    pub fn pieces(self) -> usize {
        2 + self.spares().count()
    }

    /// The pieces beside the kings, in the order of the name. The first side is Black.
    pub fn spares(self) -> impl Iterator<Item = (Color, Role)> {
        Color::ALL.into_iter().flat_map(move |color| {
            let counts = SPARES.into_iter().zip(self.0[color.index()]);
            counts.flat_map(move |(kind, n)| std::iter::repeat_n((color, kind.role()), n.into()))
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

    /// A kind of which a side has more than it starts with. Golds also come from promotion.
    fn excess(self) -> Option<Kind> {
        let limit = |kind| match kind {
            Kind::Gold => 17,
            Kind::Pawn => 9,
            Kind::Silver | Kind::Knight | Kind::Lance => 2,
            _ => 1,
        };
        let is_exceeded = |&kind: &Kind, army: &Army| {
            let alike = SPARES.iter().zip(army).filter(|(spare, _)| spare.unpromoted() == kind);
            alike.map(|(_, &count)| u32::from(count)).sum::<u32>() > limit(kind)
        };
        SPARES.into_iter().find(|kind| self.0.iter().any(|army| is_exceeded(kind, army)))
    }
}

/// One side's roles, less the royal that counts as its king.
fn read_army(mut letters: &str) -> Result<Vec<Role>, String> {
    let mut roles = Vec::new();
    if letters.matches('K').count() > 1 {
        return Err("a side has one king, and a prince is +E".into());
    }
    while !letters.is_empty() {
        let kind = Kind::ALL.into_iter().find(|kind| letters.starts_with(kind.symbol()));
        let kind = kind.ok_or_else(|| format!("'{}' starts with no piece", excerpt(letters)))?;
        letters = &letters[kind.symbol().len()..];
        roles.push(kind.role());
    }
    let king = roles.iter().position(|&role| role == Role::Royal);
    roles.swap_remove(king.ok_or("each side needs a king")?);
    Ok(roles)
}

impl FromStr for Material {
    type Err = ParseMaterialError;

    fn from_str(text: &str) -> Result<Self, ParseMaterialError> {
        let read = || -> Result<Self, String> {
            let letters = text.trim().to_ascii_uppercase();
            let (black, white) = letters.split_once('V').ok_or("a v must part the two sides")?;
            let black = read_army(black)?.into_iter().map(|role| (Color::Black, role));
            let white = read_army(white)?.into_iter().map(|role| (Color::White, role));
            let material = Self::with_spares(black.chain(white)).0;
            material.excess().map_or(Ok(material), |kind| {
                Err(format!("a side has more {}s than it starts with", kind.name()))
            })
        };
        read().map_err(|cause| ParseMaterialError { text: excerpt(text), cause })
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name_from(Color::Black))
    }
}
