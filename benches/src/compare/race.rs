//! Timing two sides in turn.

use std::fmt;
use std::time::Instant;

/// Enough for a median that a few disturbed turns do not move.
const TURNS: usize = 21;

/// The outcome of a comparison.
pub(crate) struct Race {
    /// Their time over ours, for each turn, in order of size.
    ratios: Vec<f64>,
    /// The median nanoseconds for an item: ours, and theirs.
    times: [f64; 2],
    /// What shows that both sides did the same work.
    pub(crate) evidence: String,
}

/// The nanoseconds that `work` takes for each of `items`.
pub(crate) fn time(items: u32, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9 / f64::from(items)
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Race {
    /// Each side does a turn's work, and returns its time for an item.
    pub(crate) fn run(mut ours: impl FnMut() -> f64, mut theirs: impl FnMut() -> f64) -> Self {
        // The first turn only warms up.
        let (ours, theirs): (Vec<_>, Vec<_>) =
            (0..=TURNS).map(|_| (ours(), theirs())).collect::<Vec<_>>().into_iter().skip(1).unzip();
        let mut ratios: Vec<_> =
            theirs.iter().zip(&ours).map(|(theirs, ours)| theirs / ours).collect();
        ratios.sort_by(f64::total_cmp);
        Self { ratios, times: [median(ours), median(theirs)], evidence: String::new() }
    }

    pub(crate) fn with_evidence(self, evidence: String) -> Self {
        Self { evidence, ..self }
    }

    pub(crate) fn ratio(&self) -> f64 {
        self.ratios[TURNS / 2]
    }

    fn quartiles(&self) -> [f64; 2] {
        [self.ratios[TURNS / 4], self.ratios[3 * TURNS / 4]]
    }
}

/// Each row is a name, the ratio aimed at, and the outcome.
pub(crate) fn table(rows: &[(&str, f64, Race)]) -> String {
    let short = |value: f64| {
        let decimals = (2.0 - value.log10().floor()).clamp(0.0, 2.0) as usize;
        format!("{value:.decimals$}")
    };
    let line = |(name, aim, race): &(&str, f64, Race)| {
        let ([low, high], [ours, theirs]) = (race.quartiles().map(short), race.times.map(short));
        let ratio = short(race.ratio());
        format!("\n| `{name}` | {ratio} | {low} to {high} | {aim} | {ours} | {theirs} |")
    };
    "| Name | Ratio | Quartiles | Aim | Ours, ns an item | Theirs |\n|---|---|---|---|---|---|"
        .to_owned()
        + &rows.iter().map(line).collect::<String>()
}

impl fmt::Display for Race {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([low, high], [ours, theirs]) = (self.quartiles(), self.times);
        write!(
            f,
            "{:.2} (quartiles {low:.2} to {high:.2}) {ours:.2} ns against {theirs:.2} ns an item; {}",
            self.ratio(),
            self.evidence
        )
    }
}
