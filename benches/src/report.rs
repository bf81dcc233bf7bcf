//! Prints results as Markdown tables, and keeps the ratios that sum them up.

use std::path::Path;

use crate::race::Times;
use crate::{Result, chart};

/// How many times as long as lorepack a peer takes.
pub(crate) struct Ratio {
    pub workload: String,
    pub peer: &'static str,
    pub times: f64,
}

/// The results of a run.
#[derive(Default)]
pub struct Report {
    ratios: Vec<Ratio>,
}

impl Report {
    /// Adds a race's ratios to the summary that `finish` prints.
    pub(crate) fn keep(&mut self, workload: &str, times: &Times) {
        for (peer, ratio) in times.ratios() {
            self.ratios.push(Ratio {
                workload: workload.to_owned(),
                peer,
                times: ratio,
            });
        }
    }

    /// Prints the ratios, and draws them into the file `chart`.
    pub fn finish(self, chart: Option<&Path>) -> Result<()> {
        if self.ratios.is_empty() {
            return Ok(());
        }
        let mut rows = Vec::new();
        for ratios in self.ratios.chunk_by(|a, b| a.workload == b.workload) {
            let speeds: Vec<String> = ratios
                .iter()
                .map(|ratio| format!("{}× {}", figure(ratio.times), ratio.peer))
                .collect();
            rows.push(vec![ratios[0].workload.clone(), speeds.join(", ")]);
        }
        print_table("In all", &["Workload", "Speed"], rows);
        if let Some(path) = chart {
            std::fs::write(path, chart::draw(&self.ratios))?;
        }
        Ok(())
    }
}

/// Prints one row for each race, with the times and then the ratios. All the races must have the
/// same contenders.
pub(crate) fn print_races(title: &str, races: &[(String, Times)]) {
    let (_, first) = &races[0];
    let mut header = vec![String::new()];
    for (contender, _) in &first.0 {
        header.push(contender.to_string());
    }
    for (peer, _) in first.ratios() {
        header.push(format!("Ratio: {peer}"));
    }
    let header: Vec<&str> = header.iter().map(String::as_str).collect();

    let mut rows = Vec::new();
    for (name, times) in races {
        let mut row = vec![name.clone()];
        for (_, time) in &times.0 {
            row.push(figure(*time));
        }
        for (_, ratio) in times.ratios() {
            row.push(figure(ratio) + "×");
        }
        rows.push(row);
    }
    print_table(&format!("{title}, in µs"), &header, rows);
}

pub(crate) fn print_table(
    title: &str,
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) {
    println!(
        "\n## {title}\n\n| {} |\n| --- |{}",
        header.join(" | "),
        " ---: |".repeat(header.len() - 1)
    );
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
}

/// Formats a number with at least two significant digits, but at most four decimals.
pub(crate) fn figure(number: f64) -> String {
    let decimals = (1.0 - number.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{number:.decimals$}")
}
