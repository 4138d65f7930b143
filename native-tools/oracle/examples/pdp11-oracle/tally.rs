use parking_lot::Mutex;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Identical,
    /// With the first field that differs.
    Different(String),
    RefusedByBoth(String),
    /// As when an input overflows one of the original's tables.
    RefusedByOriginal(String),
    RefusedByOurs(String),
}

const COLUMNS: [&str; 5] = [
    "identical",
    "different",
    "both refuse",
    "original refuses",
    "ours refuses",
];

impl Verdict {
    fn column_and_detail(&self) -> (usize, &str) {
        match self {
            Self::Identical => (0, ""),
            Self::Different(detail) => (1, detail),
            Self::RefusedByBoth(detail) => (2, detail),
            Self::RefusedByOriginal(detail) => (3, detail),
            Self::RefusedByOurs(detail) => (4, detail),
        }
    }

    pub fn is_agreement(&self) -> bool {
        matches!(self, Self::Identical | Self::RefusedByBoth(_))
    }
}

#[derive(Default)]
pub struct Tally {
    pub verbose: bool,
    pub rows: Mutex<BTreeMap<String, [usize; COLUMNS.len()]>>,
}

impl Tally {
    pub fn record(&self, row: &str, title: &str, verdict: &Verdict) {
        let (column, detail) = verdict.column_and_detail();
        self.rows.lock().entry(row.into()).or_default()[column] += 1;
        if !verdict.is_agreement() || self.verbose && column != 0 {
            let detail: Vec<&str> = detail.lines().take(2).collect();
            println!(
                "{}: {row}: {title}: {}",
                COLUMNS[column],
                detail.join(" ").replace(char::is_control, "?")
            );
        }
    }

    /// Prints the table, and says whether something was compared and ours was never at fault.
    pub fn summarise(&self) -> bool {
        let rows = self.rows.lock();
        println!("{:32}  inputs  {}", "", COLUMNS.join("  "));
        for (row, counts) in rows.iter() {
            let cell = |(count, heading): (&usize, &str)| format!("  {count:0$}", heading.len());
            let cells: String = counts.iter().zip(COLUMNS).map(cell).collect();
            println!("{row:32}  {:6}{cells}", counts.iter().sum::<usize>());
        }
        let faultless = rows
            .values()
            .all(|[_, different, _, _, ours]| different + ours == 0);
        faultless && rows.values().any(|counts| counts[0] > 0)
    }
}
