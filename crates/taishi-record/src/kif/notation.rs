//! Moves in Japanese: `７六歩(77)`, `同　象成(44)`.

use taishi_core::{Color, Kind, Move, Position, Rules, Square, excerpt};

use crate::record::drop_refusal;
use crate::{Message, message};

pub(super) const FILES: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];
pub(super) const RANKS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// The one character that stands for a kind on a board.
pub fn kanji(kind: Kind) -> char {
    ['歩', '香', '桂', '銀', '角', '飛', '象', '金', 'と', '杏', '圭', '全', '馬', '龍', '太', '玉']
        [kind.index()]
}

const OTHER_NAMES: [(&str, Kind); 11] = [
    ("成香", Kind::PromotedLance),
    ("成桂", Kind::PromotedKnight),
    ("成銀", Kind::PromotedSilver),
    ("酔象", Kind::Elephant),
    ("醉象", Kind::Elephant),
    ("酔", Kind::Elephant),
    ("醉", Kind::Elephant),
    ("太子", Kind::Prince),
    ("と金", Kind::PromotedPawn),
    ("竜", Kind::Dragon),
    ("王", Kind::King),
];

/// Reads a piece's name from the start of a text.
pub(super) fn take_kind(text: &str) -> Option<(Kind, &str)> {
    let mut letters = text.chars();
    let first = letters.next().filter(|letter| !letter.is_ascii())?;
    // Every line is tried for a move several times, and letters compare faster than texts.
    let mut alike = OTHER_NAMES.iter().filter(|(name, _)| name.chars().take(1).eq([first]));
    alike.find_map(|&(name, kind)| Some((kind, text.strip_prefix(name)?))).or_else(|| {
        Kind::ALL
            .into_iter()
            .find(|&kind| kanji(kind) == first)
            .map(|kind| (kind, letters.as_str()))
    })
}

/// A move without its origin. `previous` is the move before it.
pub fn to_japanese(position: &Position, mv: Move, previous: Option<Move>) -> String {
    let kind = position.kind_at(mv.from()).unwrap_or(Kind::Pawn);
    let name = OTHER_NAMES[..3]
        .iter()
        .find(|name| name.1 == kind)
        .map_or(kanji(kind).into(), |name| name.0.to_owned());
    let to = if previous.is_some_and(|previous| previous.to() == mv.to()) {
        "同　".into()
    } else {
        String::from_iter([FILES[mv.to().file().index()], RANKS[mv.to().rank().index()]])
    };
    format!("{to}{name}{}", if mv.is_promotion() { "成" } else { "" })
}

/// Reads one move as KIF or KI2 write it. It may leave a royal hanging. `previous` is the move before it.
pub fn from_japanese(
    text: &str,
    position: &Position,
    previous: Option<Move>,
) -> Result<Move, Message> {
    let narrowed = crate::text::narrow(text);
    match take_move(narrowed.trim().trim_start_matches(['▲', '△', '☗', '☖']), position, previous)?
    {
        (mv, "") => Ok(mv),
        _ => Err(message!("not-a-move", "'{}' is not a move", excerpt(text))),
    }
}

fn take_square(text: &str) -> Option<(Square, &str)> {
    let mut letters = text.chars();
    let mut index = || {
        let letter = letters.find(|&letter| letter != ' ')?;
        RANKS
            .iter()
            .position(|&rank| rank == letter)
            .or_else(|| (letter.to_digit(10)? as usize).checked_sub(1))
    };
    Some((Square::new(index()?, index()?)?, letters.as_str().trim_start()))
}

/// A move as written, before the position is consulted.
struct Written<'a> {
    /// None for 同: where the last move landed.
    to: Option<Square>,
    kind: Kind,
    /// Words such as 右 and 上, which tell pieces apart.
    hints: &'a str,
    from: Option<Square>,
    promotes: bool,
    is_drop: bool,
}

impl<'a> Written<'a> {
    /// Reads it from the start of a narrowed text, and gives the rest.
    fn take(text: &'a str) -> Option<(Self, &'a str)> {
        let (to, rest) = match take_square(text) {
            Some((to, rest)) => (Some(to), rest.trim_start_matches('同')),
            None => (None, text.strip_prefix(['同', '仝'])?),
        };
        let (kind, hinted) = take_kind(rest.trim_start())?;
        let mut rest = hinted.trim_start_matches(['右', '左', '直', '上', '引', '寄', '行', '入']);
        let hints = &hinted[..hinted.len() - rest.len()];
        let mut written = Self { to, kind, hints, from: None, promotes: false, is_drop: false };
        // People put 成 on either side of the origin.
        loop {
            let next = rest.trim_start();
            let origin =
                next.strip_prefix('(').and_then(take_square).filter(|_| written.from.is_none());
            if let Some((from, after)) =
                origin.and_then(|(from, after)| Some((from, after.strip_prefix(')')?)))
            {
                (written.from, rest) = (Some(from), after);
            } else if let Some(after) = next.strip_prefix('成').filter(|_| !written.promotes) {
                (written.promotes, rest) = (true, after);
            } else if let Some(after) =
                next.strip_prefix("不成").or(next.strip_prefix('生')).filter(|_| !written.promotes)
            {
                rest = after;
            } else if let Some(after) = next.strip_prefix('打') {
                (written.is_drop, rest) = (true, after);
            } else {
                return Some((written, rest));
            }
        }
    }

    /// The squares that it could start from, as the Japan Shogi Association's rules narrow them.
    fn origins(&self, position: &Position, to: Square) -> Vec<Square> {
        let mover = position.side_to_move();
        let facing = |square: Square| if mover == Color::Black { square } else { square.flipped() };
        let fits = |&from: &Square| {
            let rise = facing(from).rank().index().cmp(&facing(to).rank().index());
            let agrees = |hint| match hint {
                '上' | '行' | '入' => rise.is_gt(),
                '直' => rise.is_gt() && from.file() == to.file(),
                '引' => rise.is_lt(),
                '寄' => rise.is_eq(),
                _ => true,
            };
            position.kind_at(from) == Some(self.kind) && self.hints.chars().all(agrees)
        };
        let attackers = position.attackers(mover, to, position.occupied());
        let mut origins: Vec<_> = attackers.into_iter().filter(fits).collect();
        let files = origins.iter().map(|&from| facing(from).file().index());
        let outermost = if self.hints.contains('右') {
            files.min()
        } else {
            files.max().filter(|_| self.hints.contains('左'))
        };
        origins.retain(|&from| outermost.is_none_or(|file| facing(from).file().index() == file));
        // A piece that cannot move legally needs no telling apart.
        let is_legal =
            |&from: &Square| position.is_legal(Move::new(from, to, self.promotes), Rules::Standard);
        if origins.iter().any(is_legal) {
            origins.retain(is_legal);
        }
        origins
    }
}

pub(super) fn starts_with_a_move(text: &str) -> bool {
    Written::take(text).is_some()
}

/// Reads a move from the start of a narrowed text, and gives the rest.
pub(super) fn take_move<'a>(
    text: &'a str,
    position: &Position,
    previous: Option<Move>,
) -> Result<(Move, &'a str), Message> {
    let (written, rest) = Written::take(text)
        .ok_or_else(|| message!("not-a-move", "'{}' is not a move", excerpt(text)))?;
    let shown = || excerpt(text[..text.len() - rest.len()].split('(').next().unwrap_or(text));
    if written.is_drop {
        return Err(drop_refusal(&shown()));
    }
    let to = written.to.or(previous.map(Move::to));
    let (to, kind) = (
        to.ok_or_else(|| {
            message!("no-move-before", "{} has no move before it for 同 to refer to", shown())
        })?,
        written.kind,
    );
    let from = match written.from.map_or_else(|| written.origins(position, to), |from| vec![from])[..]
    {
        [from] => from,
        [] => {
            return Err(message!(
                "cannot-move",
                "{} is illegal: no {} can move there",
                shown(),
                kind.name()
            ));
        }
        _ => {
            return Err(message!(
                "ambiguous",
                "{} is ambiguous: give its origin, as in ７六歩(77)",
                shown()
            ));
        }
    };
    let mv = Move::new(from, to, written.promotes);
    position
        .check_move_leniently(mv)
        .map_err(|error| Message::illegal(&shown(), error.violation))?;
    match position.kind_at(from).filter(|&found| found != kind) {
        Some(found) => Err(message!(
            "wrong-piece",
            "{} names the {}, but the piece on {} is the {}",
            shown(),
            kind.name(),
            from,
            found.name()
        )),
        None => Ok((mv, rest)),
    }
}
