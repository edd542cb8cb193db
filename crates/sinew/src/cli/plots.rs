//! The page of plots that `sinew balance` writes.

const COLORS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555"];
const STYLE: &str = "body{font:14px system-ui,sans-serif;margin:24px;color:#222}figure{display:inline-block;vertical-align:top;width:300px;margin:12px}\
    h2{font-size:14px;margin:0}text{font-size:10px;fill:#666}span{font-size:12px;margin-right:10px;display:inline-block}";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn plot(family: &[&Row<'_>], ranges: &[f32]) -> String {
    let top = family
        .iter()
        .flat_map(|row| row.seconds.iter().flatten())
        .fold(1.0, |top: f32, seconds| top.max(*seconds))
        .ceil();

    let x = |at: usize| 44.0 + 236.0 * at as f32 / (ranges.len().max(2) - 1) as f32;
    let y = |seconds: f32| 130.0 - 120.0 * seconds / top;

    let mut marks = String::new();
    let mut legend = String::new();

    for seconds in [0.0, top / 2.0, top] {
        marks += &format!(
            "<path d='M38 {0}H290' stroke='#ddd'/><text x='34' y='{0}' dy='3' text-anchor='end'>{seconds} s</text>",
            y(seconds)
        );
    }

    for (at, range) in ranges.iter().enumerate() {
        marks += &format!("<text x='{}' y='146' text-anchor='middle'>{range} m</text>", x(at));
    }

    for ((row, color), above) in
        family.iter().zip(COLORS.iter().cycle()).zip((0..family.len()).rev())
    {
        // Wider than those that are drawn over it, so that equal lines all show.
        let width = 1.5 + 1.5 * above.min(5) as f32;
        let radius = 1.5 + width / 2.0;
        let points: Vec<_> = row
            .seconds
            .iter()
            .enumerate()
            .filter_map(|(at, seconds)| Some((x(at), y((*seconds)?))))
            .collect();

        let line: String = points.iter().map(|(x, y)| format!("{x},{y} ")).collect();
        marks += &format!(
            "<polyline points='{line}' fill='none' stroke='{color}' stroke-width='{width}'/>"
        );
        marks.extend(
            points
                .iter()
                .map(|(x, y)| format!("<circle cx='{x}' cy='{y}' r='{radius}' fill='{color}'/>")),
        );
        legend += &format!("<span style='color:{color}'>● {}</span>", escape(row.name));
    }

    let title = family
        .first()
        .map_or(String::new(), |row| escape(format!("{} {}", row.cell, row.family).trim()));
    format!(
        "<figure><h2>{title}</h2><svg width='300' height='152'>{marks}</svg><figcaption>{legend}</figcaption></figure>\n"
    )
}

pub(super) fn page<'a>(
    caption: &str,
    families: impl Iterator<Item = &'a Vec<&'a Row<'a>>>,
    ranges: &[f32],
) -> String {
    let plots: String = families.map(|family| plot(family, ranges)).collect();
    format!(
        "<!doctype html><meta charset='utf-8'><title>Time to kill</title><style>{STYLE}</style><h1>Time to kill</h1><p>{} A line ends where its weapon is out of range.</p>\n{plots}",
        escape(caption)
    )
}

pub(crate) struct Row<'a> {
    pub name: &'a str,
    pub family: &'a str,
    pub cell: &'a str,
    /// The time to kill at each range, or `None` where the weapon cannot kill.
    pub seconds: Vec<Option<f32>>,
}
