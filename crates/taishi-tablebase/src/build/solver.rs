//! Retrograde analysis, one ply at a time. At level `n` a position is won if a move reaches one that
//! was lost at level `n - 1`, and lost if every move reaches one that is won by then. What is never
//! decided is drawn.

use rayon::prelude::*;
use taishi_core::{Bitboard, Color, Square};

use super::graph::Graph;
use super::{exits, perpetual};
use crate::index::cells::Cells;
use crate::index::slab::Slab;
use crate::{Error, Tables, Value};

/// What is still to be decided in one slab. Until then, a position's value is that of its best exit.
#[derive(Clone)]
pub(super) struct Agenda {
    pub(super) undecided: Cells,
    /// Those with an exit whose level has not come. A drawing exit waits for ever.
    pub(super) waiting: Cells,
    /// The next level at which an exit comes, for each row and for all.
    due: [u16; 81],
    first_due: u16,
}

/// What the latest level has decided in one slab.
#[derive(Clone, Default)]
struct News {
    won: Option<Box<Cells>>,
    lost: Option<Box<Cells>>,
}

/// The positions with one side to move, by slab.
pub(super) struct Half {
    values: Vec<Slab>,
    pub(super) agendas: Vec<Agenda>,
    /// The legal positions that are not known to be won. A move to one does not lose yet.
    pub(super) unwon: Vec<Cells>,
    news: Vec<News>,
}

/// Each slab takes this much memory, at most.
pub(super) const BYTES_PER_SLAB: usize =
    size_of::<Slab>() + size_of::<Agenda>() + 3 * size_of::<Cells>();

/// The values for each side to move, with none where a position is illegal. `progress` hears of
/// each level.
pub(super) fn solve(
    graph: &Graph,
    tables: &Tables,
    mut progress: impl FnMut(u16),
) -> Result<[Vec<Slab>; 2], Error> {
    let mut halves =
        [Half::new(graph, tables, Color::Black)?, Half::new(graph, tables, Color::White)?];
    let mut level = propagate(graph, &mut halves, 0, &mut progress);
    while graph.name.rules.perpetual_check_loses() {
        level = Value::PERPETUAL.max(level + 1).next_multiple_of(2);
        let losses = Color::ALL.map(|checker| perpetual::losses(graph, &halves, checker));
        if losses.iter().flatten().all(Option::is_none) {
            break;
        }
        halves.iter_mut().zip(losses).for_each(|(half, losses)| half.declare_lost(losses, level));
        level = propagate(graph, &mut halves, level + 1, &mut progress);
    }
    Ok(halves.map(Half::finish))
}

/// Goes from level to level until nothing more can follow, and gives the last.
fn propagate(
    graph: &Graph,
    halves: &mut [Half; 2],
    mut level: u16,
    progress: &mut impl FnMut(u16),
) -> u16 {
    loop {
        progress(level);
        let [black, white] = &mut *halves;
        let news = [
            black.advance(graph, Color::Black, white, level),
            white.advance(graph, Color::White, black, level),
        ];
        halves.iter_mut().zip(news).for_each(|(half, news)| half.publish(news));
        match halves.iter().map(|half| half.next_level(level)).min() {
            Some(next) if next < Value::NEVER => level = next,
            _ => return level,
        }
    }
}

impl Half {
    fn new(graph: &Graph, tables: &Tables, mover: Color) -> Result<Self, Error> {
        let placements = graph.placements.par_iter();
        let mut values = gather(graph, placements.clone().map(|_| [[Value::NONE; 81]; 81]))?;
        exits::rate(graph, tables, mover, &mut values)?;
        let unwon = gather(graph, placements.map(|placement| Cells::legal(placement, mover)))?;
        let agendas =
            values.par_iter_mut().zip(&unwon).map(|(slab, legal)| Agenda::new(slab, legal));
        let agendas = gather(graph, agendas)?;
        Ok(Self { news: vec![News::default(); values.len()], values, agendas, unwon })
    }

    /// Decides the positions of one level. The `other` half is not told until both are done.
    fn advance(&mut self, graph: &Graph, mover: Color, other: &Self, level: u16) -> Vec<News> {
        let slabs = self.values.par_iter_mut().zip(&mut self.agendas).enumerate();
        let decide = |(slab, (values, agenda)): (usize, (&mut Slab, &mut Agenda))| {
            let (mut may_win, mut may_lose) = (false, level == 0);
            for news in graph.successors(slab, mover).map(|next| &other.news[next]) {
                may_win |= news.lost.is_some();
                may_lose |= news.won.is_some();
            }
            let (mut news, is_due) = (News::default(), agenda.first_due == level);
            if !(may_win || may_lose || is_due) {
                return news;
            }
            if agenda.undecided.is_empty() {
                agenda.first_due = Value::NEVER;
                return news;
            }
            if may_win || is_due {
                let mut won = graph.origins(slab, mover, |next| other.news[next].lost.as_deref());
                may_lose |= agenda.admit_exits(values, level, &mut won);
                news.won = agenda.decide(won, values, Value::win(level));
            }
            if may_lose {
                let mut lost = agenda.undecided.clone();
                lost -= &agenda.waiting;
                if !lost.is_empty() {
                    lost -= &graph.origins(slab, mover, |next| Some(&other.unwon[next]));
                    news.lost = agenda.decide(lost, values, Value::loss(level));
                }
            }
            news
        };
        slabs.map(decide).collect()
    }

    fn declare_lost(&mut self, losses: Vec<Option<Box<Cells>>>, level: u16) {
        let slabs = self.values.iter_mut().zip(&mut self.agendas).zip(&mut self.news);
        for (((values, agenda), news), lost) in slabs.zip(losses) {
            news.lost = lost.and_then(|lost| agenda.decide(*lost, values, Value::loss(level)));
        }
    }

    fn publish(&mut self, news: Vec<News>) {
        let slabs = self.unwon.par_iter_mut().zip(&mut self.news).zip(news);
        slabs.for_each(|((unwon, old), new)| {
            new.won.iter().for_each(|won| *unwon -= won);
            *old = new;
        });
    }

    fn next_level(&self, level: u16) -> u16 {
        if self.news.iter().any(|news| news.won.is_some() || news.lost.is_some()) {
            return level + 1;
        }
        self.agendas.iter().map(|agenda| agenda.first_due).min().unwrap_or(Value::NEVER)
    }

    fn finish(mut self) -> Vec<Slab> {
        let slabs = self.values.par_iter_mut().zip(&self.agendas);
        slabs.for_each(|(values, agenda)| agenda.undecided.mark(values, Value::DRAW));
        self.values
    }
}

impl Agenda {
    fn new(exits: &mut Slab, legal: &Cells) -> Self {
        legal.complement().mark(exits, Value::NONE);
        let has_exit = |row: &[Value; 81]| -> Bitboard {
            Square::ALL.into_iter().filter(|white| row[white.index()] != Value::NONE).collect()
        };
        let waiting = Cells(exits.each_ref().map(has_exit));
        Self { undecided: legal.clone(), waiting, due: [0; 81], first_due: 0 }
    }

    /// Ends the wait of the exits at this level. It adds those that win to `won`, and says whether
    /// any loses.
    fn admit_exits(&mut self, values: &Slab, level: u16, won: &mut Cells) -> bool {
        let mut any_loses = false;
        if self.first_due != level {
            return any_loses;
        }
        for (black, exits) in values.iter().enumerate() {
            if self.due[black] != level {
                continue;
            }
            self.waiting.0[black] &= self.undecided.0[black];
            self.due[black] = Value::NEVER;
            for white in self.waiting.0[black] {
                let exit = exits[white.index()];
                if exit.level() > level {
                    self.due[black] = self.due[black].min(exit.level());
                } else if exit.is_win() {
                    won.0[black] |= Bitboard::of(white);
                } else {
                    self.waiting.0[black] -= Bitboard::of(white);
                    any_loses = true;
                }
            }
        }
        self.first_due = self.due.into_iter().fold(Value::NEVER, u16::min);
        any_loses
    }

    /// Gives a value to those of `cells` that have none yet, and returns them.
    fn decide(&mut self, mut cells: Cells, values: &mut Slab, value: Value) -> Option<Box<Cells>> {
        cells &= &self.undecided;
        let cells = cells.boxed()?;
        self.undecided -= &cells;
        cells.mark(values, value);
        Some(cells)
    }
}

/// Collects one item for each slab, or fails if the system has no room for them.
fn gather<T: Send>(
    graph: &Graph,
    items: impl IndexedParallelIterator<Item = T>,
) -> Result<Vec<T>, Error> {
    let mut all = Vec::new();
    all.try_reserve_exact(items.len()).map_err(|_| Error::Memory(graph.name.material))?;
    items.collect_into_vec(&mut all);
    Ok(all)
}
