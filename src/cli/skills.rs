use anyhow::{Result, ensure};
use furlong_analysis::words;
use furlong_engine::Era;
use furlong_engine::skill::{Alternative, Rarity};
use furlong_formats::forgiving::nearest;
use furlong_formats::{Discounts, Listing, SkillBook, SkillSource};
use serde::Serialize;

use super::{Context, output};

/// Up to this many matches are shown in full.
const SHOWN_IN_FULL: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// An id, or words of a name or description [default: every skill]
    query: Vec<String>,
    /// List only the skills that cannot run
    #[arg(long)]
    cannot_run: bool,
    /// Whose values to show, where the game data has both servers': global or japan
    #[arg(long, default_value_t)]
    era: Era,
}

#[derive(Serialize)]
struct Row<'a> {
    id: u32,
    name: &'a str,
    rarity: Rarity,
    /// For this form alone.
    cost: Option<u32>,
    /// With the lower forms that a runner must buy first.
    price: Option<u32>,
    /// Whether the era's server has it.
    on_server: bool,
    source: SkillSource,
    description: &'a str,
    runs: bool,
    /// Why it cannot run.
    reason: Option<&'a str>,
    alternatives: &'a [Alternative],
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let book = context.book()?;
    let query = args.query.join(" ");
    let by_id = query.trim().parse().ok().and_then(|id| book.get(id));
    let found = by_id.map_or_else(|| book.search(&query), |listing| vec![listing]);
    let guess = || nearest(&query, book.listings().map(|listing| listing.name.as_str()));
    let advice = || guess().map_or(sources(book), |name| format!("Did you mean `{name}`?"));
    ensure!(!found.is_empty(), "no skill matches `{query}`. {}", advice());
    let mut rows: Vec<Row> = found.into_iter().map(|listing| Row::of(listing, args.era, book)).collect();
    let matched = rows.len();
    let stuck = rows.iter().filter(|row| !row.runs).count();
    rows.retain(|row| !(args.cannot_run && row.runs));
    context.report(&rows, || {
        let body = if rows.len() <= SHOWN_IN_FULL {
            rows.iter().map(Row::in_full).collect::<Vec<_>>().join("\n\n")
        } else {
            output::table(
                &[">Id", "Name", "Rarity", ">Price", "From", "What it does"],
                rows.iter().map(Row::cells),
            )
        };
        format!("{body}\n\n{matched} found, of which {stuck} cannot run. {}", sources(book))
            .trim_start_matches('\n')
            .to_owned()
    })
}

fn sources(book: &SkillBook) -> String {
    match book.game_data() {
        Some(game) => format!("Game data: {} ({}).", game.path.display(), game.kind),
        None => "No game data is in use: --game-data PATH adds the game's skills.".to_owned(),
    }
}

impl<'a> Row<'a> {
    fn of(listing: &'a Listing, era: Era, book: &SkillBook) -> Self {
        let skill = listing.skill(era);
        Self {
            id: listing.id,
            name: &listing.name,
            rarity: listing.rarity,
            cost: listing.cost,
            price: book.price(listing.id, &[], &Discounts::default()),
            on_server: listing.is_on(era),
            source: listing.source,
            description: &listing.description,
            runs: skill.is_ok(),
            reason: skill.err(),
            alternatives: skill.map_or(&[], |skill| &skill.alternatives),
        }
    }

    fn cells(&self) -> [String; 6] {
        let does = match self.alternatives.first() {
            Some(first) => words::outcome(first, None),
            None => format!("cannot run: {}", self.reason.unwrap_or_default()),
        };
        let cost = self.price.map(|price| price.to_string()).unwrap_or_default();
        [
            self.id.to_string(),
            self.name.to_owned(),
            self.rarity.to_string(),
            cost,
            self.source.to_string(),
            does,
        ]
    }

    fn in_full(&self) -> String {
        let cost = self.cost.map(|cost| format!(", {cost} points")).unwrap_or_default();
        let mut lines = vec![format!("{} {} ({}, {}{cost})", self.id, self.name, self.rarity, self.source)];
        lines.extend(Some(self.description.to_owned()).filter(|text| !text.is_empty()));
        let dearer = self.price.filter(|_| self.price != self.cost);
        lines.extend(dearer.map(|price| format!("With its lower forms it costs {price} points.")));
        lines.extend((!self.on_server).then(|| "Only the Japanese server has it.".to_owned()));
        lines.extend(self.reason.map(|reason| format!("Cannot run: {reason}")));
        for (alternative, opening) in self.alternatives.iter().zip(["When:", "Or when:"]) {
            lines.push(format!("{opening:9}{}", words::trigger(alternative)));
            lines.push(format!("{:9}{}", "", alternative.condition));
            lines.push(format!("{:9}{}", "Does:", words::outcome(alternative, None)));
        }
        lines.join("\n  ")
    }
}
