//! Runs bitfall beside what a user would pick instead, and prints a line for each comparison.

mod box2d;
mod chart;
mod debris;
mod float;
mod forces;
mod heaps;
mod outcomes;
mod race;
mod rapier;
mod restart;
mod rows;
mod sand;
mod scale;
mod side;

use std::process::ExitCode;

use race::Race;
use rows::ROWS;

const USAGE: &str = "usage: compare [NAME...]       all comparisons, or the named ones
       compare --chart F.svg   all of them, then a table in Markdown, and a chart
       compare --scale         time and memory by the count of things
       compare --outcomes      what stands and what falls in random scenes, here and in Box2D";

/// Returns each name, with the ratio aimed at and the outcome.
fn compare(names: &[&str]) -> Vec<(&'static str, f64, Race)> {
    let chosen = ROWS.iter().filter(|(name, ..)| names.is_empty() || names.contains(name));
    let run = |&(name, aim, race): &rows::Row| {
        let race = race();
        println!("{name} {race}");
        (name, aim, race)
    };
    chosen.map(run).collect()
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--scale"] => scale::print(),
        ["--outcomes"] if outcomes::agree() => {}
        ["--outcomes"] => return ExitCode::FAILURE,
        ["--chart", path] => {
            let races = compare(&[]);
            println!("\n{}", race::table(&races));
            let bars: Vec<_> =
                races.iter().map(|(name, aim, race)| (*name, *aim, race.ratio())).collect();
            if let Err(error) = std::fs::write(path, chart::draw(&bars)) {
                eprintln!("{path}: {error}");
                return ExitCode::from(2);
            }
        }
        ref names if names.iter().all(|name| ROWS.iter().any(|row| row.0 == *name)) => {
            drop(compare(names))
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
