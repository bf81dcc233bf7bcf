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
    /// Counts a race among those that sum the run up.
    pub(crate) fn keep(&mut self, workload: &str, times: &Times) {
        self.ratios
            .extend(times.ratios().map(|(peer, times)| Ratio {
                workload: workload.to_owned(),
                peer,
                times,
            }));
    }

    /// Prints the ratios, and draws them into the file `chart`.
    pub fn finish(self, chart: Option<&Path>) -> Result<()> {
        let row = |ratios: &[Ratio]| {
            let against: Vec<_> = ratios
                .iter()
                .map(|it| format!("{}× {}", figure(it.times), it.peer))
                .collect();
            vec![ratios[0].workload.clone(), against.join(", ")]
        };
        if self.ratios.is_empty() {
            return Ok(());
        }
        print_table(
            "In all",
            &["Workload", "Speed"],
            self.ratios
                .chunk_by(|a, b| a.workload == b.workload)
                .map(row),
        );
        Ok(chart.map_or(Ok(()), |path| {
            std::fs::write(path, chart::draw(&self.ratios))
        })?)
    }
}

/// One line for each race, with the times and then the ratios. All have the same contenders.
pub(crate) fn print_races(title: &str, races: &[(String, Times)]) {
    let names = races[0].1.0.iter().map(|(name, _)| name.to_string());
    let against = races[0]
        .1
        .ratios()
        .map(|(peer, _)| format!("Ratio: {peer}"));
    let header: Vec<String> = [String::new()]
        .into_iter()
        .chain(names)
        .chain(against)
        .collect();
    let row = |(name, times): &(String, Times)| {
        let ratios = times.ratios().map(|(_, ratio)| figure(ratio) + "×");
        [name.clone()]
            .into_iter()
            .chain(times.0.iter().map(|(_, time)| figure(*time)))
            .chain(ratios)
            .collect()
    };
    print_table(
        &format!("{title}, in µs"),
        &Vec::from_iter(header.iter().map(String::as_str)),
        races.iter().map(row),
    );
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
    rows.into_iter()
        .for_each(|row| println!("| {} |", row.join(" | ")));
}

/// Two significant digits or more.
pub(crate) fn figure(number: f64) -> String {
    format!(
        "{number:.*}",
        (1.0 - number.log10().floor()).clamp(0.0, 4.0) as usize
    )
}
