//! How long a user waits for each command and each action in the app, on a usual job and a large one.
//! `cargo bench` prints a table for each; `cargo bench --bench waits -- commands`, `actions`
//! or `memory` prints one.

// The tests' drivers hold more than is needed here.
#[allow(dead_code)]
#[path = "../../tests/app/harness.rs"]
mod harness;
#[allow(dead_code)]
#[path = "../../crates/formats/tests/formats/samples.rs"]
mod samples;
#[allow(dead_code)]
#[path = "../../tests/cli/sandbox.rs"]
mod sandbox;

mod actions;
mod commands;
mod job;
mod memory;

use std::time::Duration;

use job::Job;

/// An action's figures are the medians of this many runs, since one late frame would spoil a single one.
const ACTION_RUNS: usize = 3;

/// What was done, and one or more times for it.
type Timings<const N: usize> = Vec<(&'static str, [Duration; N])>;

fn main() {
    let named = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_wanted = |table| named.as_deref().is_none_or(|name| name == table);
    // Under `cargo test` it only checks that every row still works.
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let (jobs, runs) =
        if is_timed { (vec![Job::usual(), Job::large()], ACTION_RUNS) } else { (vec![Job::usual()], 1) };
    if is_wanted("commands") {
        print_table("| Command | Usual | Large |\n|---|--:|--:|", &jobs, 1, commands::time);
    }
    if is_wanted("actions") {
        let heading = "| Action | Usual | Longest frame | Large | Longest frame |\n|---|--:|--:|--:|--:|";
        print_table(heading, &jobs, runs, actions::time);
    }
    if is_wanted("memory") {
        memory::print_table();
    }
}

fn print_table<const N: usize>(heading: &str, jobs: &[Job], runs: usize, time: fn(&Job) -> Timings<N>) {
    let by_job: Vec<Vec<_>> = jobs.iter().map(|job| (0..runs).map(|_| time(job)).collect()).collect();
    println!("{heading}");
    for (row, (name, _)) in by_job[0][0].iter().enumerate() {
        print!("| {name} |");
        for (runs, column) in by_job.iter().flat_map(|runs| (0..N).map(move |column| (runs, column))) {
            let mut times: Vec<_> = runs.iter().map(|run| run[row].1[column]).collect();
            times.sort();
            match times[times.len() / 2].as_secs_f64() {
                seconds @ 1.0.. => print!(" {seconds:.1} s |"),
                seconds => print!(" {:.0} ms |", seconds * 1e3),
            }
        }
        println!();
    }
    println!();
}
