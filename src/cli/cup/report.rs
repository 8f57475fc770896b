//! A cup as the command line prints it.

use anyhow::Result;
use furlong_formats::cup::{Cup, Format, HostedCup, Round, Step};
use serde_json::{Value, json};

use crate::cli::{Context, output};

/// Prints the message to post, and says what comes next.
pub fn message(hosted: &HostedCup, context: &Context) -> Result<()> {
    let cup = hosted.cup();
    let mut report = to_json(hosted.cup());
    report["step"] = json!(hosted.step());
    report["message"] = hosted.message().into();
    report["line_up"] = hosted.running().map(|round| line_up(cup, round)).into();
    context.report(&report, || hosted.message())?;
    output::note(match hosted.step() {
        Step::Entries => "Post this. Take entries with `furlong cup add`, and then `furlong cup close`.",
        Step::Run => "Post this. Only then draw a public value, for `furlong cup run`.",
        Step::Reveal => "Post this. `furlong cup reveal` gives the results.",
        Step::Over => "Post this with the cup's file, which `furlong cup show --save` writes.",
    });
    Ok(())
}

pub fn list(context: &Context) -> Result<()> {
    let names = HostedCup::names(&context.home()?).into_iter();
    let names: Vec<String> =
        names.filter_map(|name| name.inspect_err(|error| output::note(error)).ok()).collect();
    context.report(&json!({ "cups": names }), || match names.is_empty() {
        true => "You host no cup yet: `furlong cup new` opens one.".to_owned(),
        false => names.join("\n"),
    })
}

pub fn table(cup: &Cup, context: &Context) -> Result<()> {
    context.report(&to_json(cup), || standings_table(cup))
}

/// The terms, and a row for every entrant.
pub fn standings_table(cup: &Cup) -> String {
    let terms = &cup.terms;
    let schedule = cup.schedule();
    let rounds = schedule.iter().take(cup.rounds.len()).map(|round| format!(">{}", round.name));
    let last = if terms.format == Format::Heats { "Standing" } else { "Total" };
    let titles: Vec<String> = [">#", "Entrant", "Runners"]
        .map(str::to_owned)
        .into_iter()
        .chain(rounds)
        .chain([last.into()])
        .collect();
    let rows = cup.standings().into_iter().zip(1..).map(|(row, rank): (_, usize)| {
        let entry = &cup.entries[row.entrant];
        let places = (0..titles.len() - 4).map(|round| row.places.get(round).map(usize::to_string));
        let cells = [rank.to_string(), entry.entrant.clone(), entry.runner_names()].into_iter();
        cells
            .chain(places.map(Option::unwrap_or_default))
            .chain([cup.standing_words(&row)])
            .collect::<Vec<_>>()
    });
    let table = output::table(&titles.iter().map(String::as_str).collect::<Vec<_>>(), rows);
    let courses: String =
        terms.fixtures.iter().map(|fixture| format!("Course: {}\n", fixture.words())).collect();
    let name = &terms.name;
    let limits = terms.limits.words();
    format!("{name}\n{} {}\n{courses}Limits: {limits}.\n\n{table}", terms.words(), terms.stakes())
}

fn line_up(cup: &Cup, round: &Round) -> Value {
    let races = round.races.iter().enumerate().map(|(number, race)| {
        let entrants = race.results.iter().map(|result| {
            let gates: Vec<u8> = result.runners.iter().map(|runner| runner.gate).collect();
            json!({ "entrant": cup.entries[result.entrant].entrant, "gates": gates })
        });
        json!({ "name": cup.race_name(cup.rounds.len(), number), "entrants": entrants.collect::<Value>() })
    });
    races.collect()
}

fn round_json(cup: &Cup, index: usize, round: &Round) -> Value {
    let races = round.races.iter().enumerate().map(|(number, race)| {
        let results = race.results.iter().map(|result| {
            let entry = &cup.entries[result.entrant];
            let runners = result.runners.iter().zip(&entry.runners).map(|(finish, runner)| {
                json!({
                    "name": runner.name, "gate": finish.gate, "place": finish.place,
                    "time": finish.time.to_num::<f64>(), "by_a_nose": finish.by_a_nose,
                })
            });
            let runners: Value = runners.collect();
            json!({ "entrant": entry.entrant, "place": result.place, "score": result.score, "runners": runners })
        });
        let name = cup.race_name(index, number);
        let results = results.collect::<Value>();
        json!({ "name": name, "lock": race.lock, "result_hash": race.result_hash, "results": results })
    });
    json!({
        "public": round.public, "secret_seed": round.secret_seed, "result_hash": cup.result_hash(index + 1),
        "races": races.collect::<Value>(),
    })
}

fn to_json(cup: &Cup) -> Value {
    let rounds = cup.rounds.iter().enumerate().map(|(index, round)| round_json(cup, index, round));
    let standings = cup.standings().into_iter().zip(1..).map(|(row, rank): (_, usize)| {
        let entry = &cup.entries[row.entrant];
        let runners: Value = entry.runners.iter().map(|runner| runner.name.as_str()).collect();
        json!({
            "rank": rank, "entrant": entry.entrant, "runners": runners, "score": row.score, "places": row.places,
            "time": row.time.to_num::<f64>(), "by_a_nose": row.by_a_nose, "out": row.is_out,
        })
    });
    json!({
        "name": cup.terms.name, "format": cup.terms.format, "fingerprint": cup.fingerprint, "lock": cup.lock,
        "over": cup.is_over(), "rounds": rounds.collect::<Value>(), "standings": standings.collect::<Value>(),
    })
}
