//! What the text and the page both say, and in which order.

use super::Statistics;
use super::histogram::{Bin, Histogram, Spread};
use super::players::Players;
use super::rating::RatingList;
use super::tally::{Row, Tally, commonest_first, elo, percent_within, share_of};

/// A column of a table that follows the counts of games.
pub(super) enum Figure<'a> {
    /// The row's share of the points.
    Score,
    /// The row's share of the finished games among these.
    ShareOf(Tally),
    /// The rating of the row's player.
    Elo(&'a Players, RatingList),
}

impl Figure<'_> {
    pub(super) fn heading(&self) -> &'static str {
        match self {
            Self::Score => "Score",
            Self::ShareOf(_) => "Share of finished games",
            Self::Elo(..) => "Elo",
        }
    }

    pub(super) fn text(&self, row: &Row<'_>) -> String {
        let estimate = match self {
            Self::Score => row.tally.score(),
            Self::ShareOf(all) => all.share(row.tally.finished()),
            Self::Elo(players, ratings) => return ratings.text(players.index(row)),
        };
        estimate.map_or("-".into(), |(mean, interval)| percent_within(mean, interval))
    }
}

/// A part of the report. It may lack any of its remarks, chart and table.
#[derive(Default)]
pub(super) struct Section<'a> {
    pub(super) title: &'static str,
    /// Whole sentences, which come first.
    pub(super) remarks: Vec<String>,
    /// The columns of the chart.
    pub(super) bins: Vec<Bin>,
    /// Whose results the rows give.
    pub(super) point_of_view: &'static str,
    pub(super) figures: Vec<Figure<'a>>,
    pub(super) rows: Vec<Row<'a>>,
    /// How many rarer rows are not shown.
    pub(super) rows_left_out: usize,
}

impl<'a> Section<'a> {
    fn table(
        title: &'static str,
        point_of_view: &'static str,
        mut rows: Vec<Row<'a>>,
        most_rows: usize,
    ) -> Self {
        let rows_left_out = rows.len().saturating_sub(most_rows);
        rows.truncate(most_rows);
        let figures = vec![Figure::Score];
        Self { title, point_of_view, figures, rows, rows_left_out, ..Self::default() }
    }
}

/// A sentence on a histogram that has any games, such as "Games last 40 to 210 plies: …".
fn spread_remark(subject: &str, histogram: &Histogram) -> Option<String> {
    let Spread { min, median, mean, max } = histogram.spread()?;
    Some(format!(
        "{subject} {min} to {max} plies: {median} at the median, and {mean:.1} on average."
    ))
}

impl Statistics {
    /// The sections that have anything to say. No table has more than `most_rows`.
    pub(super) fn outline(&self, most_rows: usize) -> Vec<Section<'_>> {
        let table =
            |title, point_of_view, rows| Section::table(title, point_of_view, rows, most_rows);
        let mut sections = vec![
            self.overview(),
            self.player_section(most_rows),
            // A score would say nothing here, since many reasons are draws by definition.
            Section {
                figures: vec![Figure::ShareOf(self.results)],
                ..table("Reasons", "Black", commonest_first(&self.reasons))
            },
            table("Openings", "Black", self.opening_rows()),
            Section {
                title: "Lengths",
                remarks: Vec::from_iter(spread_remark("Games last", &self.lengths)),
                bins: self.lengths.bins(),
                ..Section::default()
            },
            self.prince_section(),
            table("Endings reached", "the side named first", commonest_first(&self.endings)),
        ];
        sections.retain(|section| !section.remarks.is_empty() || !section.rows.is_empty());
        sections
    }

    fn overview(&self) -> Section<'_> {
        let results = self.results;
        let Tally { wins, draws, losses, unfinished, .. } = results;
        let mut remarks = vec![format!(
            "Games: {}. Black won {wins}, White won {losses}, {draws} drawn, {unfinished} unfinished.",
            results.games()
        )];
        if let Some((mean, interval)) = results.score() {
            let [low, high] = interval.map(elo);
            remarks.push(format!(
                "Black scores {}, which is {:+.0} Elo ({low:+.0} to {high:+.0}).",
                percent_within(mean, interval),
                elo(mean)
            ));
        }
        if let Some((share, interval)) = results.share(draws) {
            let percent = percent_within(share, interval);
            remarks.push(format!("Of the finished games, {percent} are drawn."));
            remarks.push("Each interval is 95%.".into());
        }
        if self.repeated_games > 0 {
            remarks.push(format!(
                "Games that repeat an earlier one exactly: {}. They do not narrow an interval.",
                self.repeated_games
            ));
        }
        let mut rows = Vec::new();
        if results.games() > 0 {
            rows.push(Row { name: "all games", tally: results });
        }
        Section { remarks, ..Section::table("Results", "Black", rows, usize::MAX) }
    }

    /// The players with the most games, listed by their ratings.
    fn player_section(&self, most_rows: usize) -> Section<'_> {
        let ratings = self.players.ratings();
        let mut section = Section::table("Players", "each player", self.players.rows(), most_rows);
        section.rows.sort_by_key(|row| ratings.rank(self.players.index(row)));
        section.remarks = ratings.remarks();
        if section.rows_left_out > 0 {
            let shown = section.rows.len();
            let all = shown + section.rows_left_out;
            section.remarks.push(format!(
                "Players listed: {shown} of {all}. They are those with the most games, and may not be the strongest. --rows lists more."
            ));
        }
        if self.handicap_games > 0 && !section.rows.is_empty() {
            section.remarks.push(format!(
                "Games with a handicap: {}. The ratings count them as even games, and --position startpos leaves them out.",
                self.handicap_games
            ));
        }
        section.figures.push(Figure::Elo(&self.players, ratings));
        section
    }

    fn prince_section(&self) -> Section<'_> {
        let mut remarks = Vec::new();
        let games = self.results.games();
        let with_prince = self.princes.plies.count();
        if let Some((share, interval)) = share_of(with_prince, games, games - self.repeated_games) {
            let percent = percent_within(share, interval);
            remarks.push(format!("Games with a prince: {with_prince}, or {percent}."));
        }
        remarks.extend(spread_remark("The first appears after", &self.princes.plies));
        Section {
            remarks,
            bins: self.princes.plies.bins(),
            ..Section::table("Princes", "the first prince's side", self.princes.rows(), usize::MAX)
        }
    }
}
