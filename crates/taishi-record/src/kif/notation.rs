//! Moves in Japanese: `７六歩(77)`, `同　象成(44)`.

use taishi_core::{Kind, Move, Position, Square, excerpt};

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
    let by_name =
        OTHER_NAMES.iter().find_map(|&(name, kind)| Some((kind, text.strip_prefix(name)?)));
    by_name.or_else(|| {
        Kind::ALL.iter().find_map(|&kind| Some((kind, text.strip_prefix(kanji(kind))?)))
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
        String::from_iter([FILES[mv.to().file()], RANKS[mv.to().rank()]])
    };
    format!("{to}{name}{}", if mv.is_promotion() { "成" } else { "" })
}

fn take_square(text: &str) -> Option<(Square, &str)> {
    let mut letters = text.chars();
    let mut index = || {
        let letter = letters.next()?;
        RANKS
            .iter()
            .position(|&rank| rank == letter)
            .or_else(|| (letter.to_digit(10)? as usize).checked_sub(1))
    };
    Some((Square::new(index()?, index()?)?, letters.as_str()))
}

/// Reads a move from the start of a text that has ASCII digits and no spaces, and gives the rest.
pub(super) fn take_move<'a>(
    text: &'a str,
    position: &Position,
    previous: Option<Move>,
) -> Result<(Move, &'a str), String> {
    let shown = excerpt(text.split('(').next().unwrap_or(text));
    let unreadable = || format!("'{shown}' is not a move");
    let (to, rest) = match (take_square(text), text.strip_prefix(['同', '仝'])) {
        (Some((to, rest)), _) => (to, rest.trim_start_matches('同')),
        (_, Some(rest)) => (
            previous
                .ok_or_else(|| format!("{shown} has no move before it for 同 to refer to"))?
                .to(),
            rest,
        ),
        _ => return Err(unreadable()),
    };
    let (kind, rest) = take_kind(rest).ok_or_else(unreadable)?;
    let rest = rest.trim_start_matches(['右', '左', '直', '上', '引', '寄', '行']);
    if rest.starts_with('打') {
        return Err(format!(
            "{shown} is a drop, and shō shōgi has none. Is this a standard shogi record?"
        ));
    }
    let promotes = rest.starts_with('成');
    let rest =
        ["成", "不成", "生"].iter().find_map(|suffix| rest.strip_prefix(suffix)).unwrap_or(rest);
    let written = rest
        .strip_prefix('(')
        .and_then(take_square)
        .and_then(|(from, rest)| Some((from, rest.strip_prefix(')')?)));
    let (from, rest) = if let Some(written) = written {
        written
    } else {
        let attackers = position.attackers(position.side_to_move(), to, position.occupied());
        match attackers
            .into_iter()
            .filter(|&from| position.kind_at(from) == Some(kind))
            .collect::<Vec<_>>()[..]
        {
            [from] => (from, rest),
            [] => return Err(format!("{shown} is illegal: no {} can move there", kind.name())),
            _ => return Err(format!("{shown} is ambiguous: give its origin, as in ７六歩(77)")),
        }
    };
    let mv = Move::new(from, to, promotes);
    position
        .check_move_leniently(mv)
        .map_err(|error| format!("{shown} is illegal: {}", error.violation))?;
    match position.kind_at(from).filter(|&found| found != kind) {
        Some(found) => Err(format!(
            "{shown} names the {}, but the piece on {from} is the {}",
            kind.name(),
            found.name()
        )),
        None => Ok((mv, rest)),
    }
}
