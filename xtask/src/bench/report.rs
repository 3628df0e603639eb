//! Tables of two measurements and their ratio, printed as Markdown with the worst ratio first.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Ratio {
    /// The second figure over the first; more is better.
    SpeedUp,
    /// The first figure over the second; less is better.
    Cost,
}

pub struct Table {
    pub title: String,
    pub columns: [&'static str; 2],
    pub ratio: Ratio,
    pub rows: Vec<Row>,
    /// The label of its bars in the chart, if it has any.
    pub charted_as: Option<&'static str>,
}

pub struct Row {
    pub case: String,
    pub figures: [f64; 2],
    pub unit: Unit,
    pub goal: Option<f64>,
    pub note: String,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Bytes,
    Instructions,
}

pub const TOTAL: &str = "total";
pub const BESIDE_PEER: [&str; 2] = ["nirvana", "spirv-opt"];

impl Row {
    pub fn new(case: impl Into<String>, figures: [f64; 2], unit: Unit, goal: Option<f64>) -> Self {
        Self { case: case.into(), figures, unit, goal, note: String::new() }
    }
}

impl Unit {
    fn show(self, figure: f64) -> String {
        match self {
            Self::Seconds if figure >= 1.0 => format!("{figure:.2} s"),
            Self::Seconds if figure >= 1e-3 => format!("{:.2} ms", figure * 1e3),
            Self::Seconds => format!("{:.1} µs", figure * 1e6),
            Self::Bytes if figure >= 1e6 => format!("{:.1} MB", figure / 1e6),
            Self::Bytes => format!("{figure:.0} B"),
            Self::Instructions => format!("{:.1} M instr.", figure / 1e6),
        }
    }
}

impl Table {
    pub fn new(
        title: impl Into<String>,
        columns: [&'static str; 2],
        ratio: Ratio,
        rows: Vec<Row>,
    ) -> Self {
        Self { title: title.into(), columns, ratio, rows, charted_as: None }
    }

    pub fn charted(self, label: &'static str) -> Self {
        Self { charted_as: Some(label), ..self }
    }

    pub fn ratio_of(&self, row: &Row) -> f64 {
        let [first, second] = row.figures;
        if self.ratio == Ratio::SpeedUp { second / first } else { first / second }
    }

    /// A ratio that could not be measured misses any goal.
    fn is_miss(&self, row: &Row) -> bool {
        let meets = |goal| match self.ratio {
            Ratio::SpeedUp => self.ratio_of(row) >= goal,
            Ratio::Cost => self.ratio_of(row) <= goal,
        };
        !row.goal.is_none_or(meets)
    }

    pub fn misses(&self) -> impl Iterator<Item = String> {
        let missed = self.rows.iter().filter(|row| self.is_miss(row));
        missed.map(|row| format!("{}, {}", self.title, row.case))
    }

    pub fn worst_first(&self) -> Vec<&Row> {
        let mut rows: Vec<&Row> = self.rows.iter().collect();
        let cost =
            |row: &Row| if row.case == TOTAL { 0.0 } else { row.figures[0] / row.figures[1] };
        rows.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        rows
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}\n", self.title)?;
        let ratio = if self.ratio == Ratio::SpeedUp { "Speed-up" } else { "Ratio" };
        let width = self.rows.iter().map(|row| row.case.len()).max().unwrap_or(0).max(4);
        let mut line = |case: &str, [a, b]: [&str; 2], ratio: &str, goal: &str, note: &str| {
            writeln!(f, "| {case:width$} | {a:>12} | {b:>12} | {ratio:>8} | {goal:>11} | {note} |")
        };
        line("Case", self.columns, ratio, "Goal", "Note")?;
        line("---", ["--:"; 2], "--:", "--:", "---")?;
        for row in self.worst_first() {
            let [a, b] = row.figures.map(|figure| row.unit.show(figure));
            let verdict = if self.is_miss(row) { "missed " } else { "" };
            let goal = row.goal.map(|goal| format!("{verdict}{goal}")).unwrap_or_default();
            let digits = if self.ratio == Ratio::SpeedUp { 1 } else { 2 };
            line(
                &row.case,
                [&a, &b],
                &format!("{:.digits$}", self.ratio_of(row)),
                &goal,
                &row.note,
            )?;
        }
        Ok(())
    }
}
