//! A bar chart of speed-ups, as SVG.

use super::report::{TOTAL, Table};

const ROW: usize = 22;
const LABELS: f64 = 250.0;
const BARS: f64 = 420.0;

/// The totals of each charted table, then the families of the first.
pub fn draw(tables: &[Table]) -> String {
    let charted = || tables.iter().filter_map(|table| Some((table, table.charted_as?)));
    let totals = charted().filter_map(|(table, label)| {
        let row = table.rows.iter().find(|row| row.case == TOTAL).or(table.rows.first())?;
        Some((label.to_owned(), table.ratio_of(row), "#1f6feb"))
    });
    let families = charted().take(1).flat_map(|(table, label)| {
        let rows = table.worst_first().into_iter().rev().filter(|row| row.case != TOTAL);
        rows.map(move |row| (format!("{label}: {}", row.case), table.ratio_of(row), "#8cb4f0"))
    });
    let bars: Vec<_> = totals.chain(families).filter(|bar| bar.1.is_finite()).collect();
    let longest = bars.iter().map(|bar| bar.1).fold(1.0, f64::max);
    let (width, height) = (LABELS + BARS + 60.0, (bars.len() + 2) * ROW + 8);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='12' y='22' font-weight='bold'>Times as fast as spirv-opt, in CPU time</text>\n"
    );
    for (index, (label, ratio, colour)) in bars.iter().enumerate() {
        let (y, length) = ((index + 2) * ROW, ratio / longest * BARS);
        let label = label.replace('&', "&amp;").replace('<', "&lt;");
        svg += &format!(
            "<text x='{}' y='{y}' dy='8' text-anchor='end'>{label}</text>\
             <rect x='{LABELS}' y='{}' width='{length:.1}' height='16' fill='{colour}'/>\
             <text x='{:.1}' y='{y}' dy='8'>{ratio:.0}×</text>\n",
            LABELS - 8.0,
            y - 4,
            LABELS + length + 6.0,
        );
    }
    svg + "</svg>\n"
}
