//! Draws ratios as bars on a logarithmic scale.

use crate::report::{Ratio, figure};

const WIDTH: usize = 860;
const LINE: usize = 20;
const TOP: usize = 52;
/// The x coordinate of a ratio of 1.
const PARITY: f64 = 400.0;
/// The length of a factor of 10.
const DECADE: f64 = 84.0;

fn x_of(ratio: f64) -> f64 {
    (PARITY + DECADE * ratio.log10()).round()
}

pub fn draw(ratios: &[Ratio]) -> String {
    let bottom = TOP + LINE * ratios.len();
    let height = bottom + LINE / 2;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">"#
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        r#"<text x="10" y="20" font-weight="bold">lorepack's speed as a multiple of each peer's; below 1 it is slower (logarithmic scale)</text>"#.into(),
    ];
    for ratio in [1.0, 10.0, 100.0, 1000.0, 10000.0] {
        let x = x_of(ratio);
        let y = TOP - 8;
        parts.push(format!(
            r#"<path d="M{x} {TOP}V{bottom}" stroke="lightgray"/>"#
        ));
        parts.push(format!(
            r#"<text x="{x}" y="{y}" text-anchor="middle" fill="dimgray">{ratio}×</text>"#
        ));
    }
    for (line, ratio) in ratios.iter().enumerate() {
        let workload = &ratio.workload;
        let top = TOP + LINE * line;
        let middle = top + LINE / 2;
        let baseline = top + 14;
        if line == 0 || ratios[line - 1].workload != *workload {
            parts.push(format!(r#"<text x="10" y="{baseline}">{workload}</text>"#));
        }
        let end = x_of(ratio.times);
        let colour = if ratio.times < 1.0 {
            "firebrick"
        } else {
            "steelblue"
        };
        parts.push(format!(
            r#"<path d="M{PARITY} {middle}H{end}" stroke="{colour}" stroke-width="14"/>"#
        ));
        let label_x = end.max(PARITY) + 6.0;
        let label = format!("{}× {}", figure(ratio.times), ratio.peer);
        parts.push(format!(
            r#"<text x="{label_x}" y="{baseline}">{label}</text>"#
        ));
    }
    parts.join("\n") + "\n</svg>\n"
}
