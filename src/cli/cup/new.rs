use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use furlong_engine::{Era, Rules};
use furlong_formats::cup::{Cap, Fixture, Format, HostedCup, Scoring, Terms};
use furlong_formats::{Card, SkillRef};

use crate::cli::Context;
use crate::cli::input::{self, InputOptions};

#[derive(clap::Args)]
pub struct Args {
    /// What to call it. The other steps take this name
    name: String,
    /// heats (into a final), league, or trial (each entrant against the card's field, on one seed)
    #[arg(long, default_value_t)]
    format: Format,
    /// A race card, for the rules, a course and its day. Repeat it for more rounds
    #[arg(long = "card", value_name = "CARD")]
    cards: Vec<PathBuf>,
    /// A course, in place of the card's. Repeat it for more rounds; under heats the last is the final's
    #[arg(long = "course", value_name = "COURSE", required_unless_present = "cards")]
    courses: Vec<String>,
    /// uma or classic, where there is no card [default: uma]
    #[arg(long, conflicts_with = "cards")]
    rules: Option<Rules>,
    /// global, japan or early_global, where there is no card [default: global]
    #[arg(long, conflicts_with = "cards")]
    era: Option<Era>,
    /// The most runners in a race
    #[arg(long, value_name = "N", default_value_t = 9)]
    field_size: usize,
    /// How many runners each entrant enters, 1 to 3
    #[arg(long, value_name = "N", default_value_t = 1)]
    team_size: usize,
    /// The most of every stat (1200), or of one thing (speed=1100, total=4500, skills=12). May repeat
    #[arg(long = "cap", value_name = "CAP", value_parser = Cap::parse)]
    caps: Vec<(Cap, u32)>,
    /// A skill that nobody may hold, by id or name. May repeat
    #[arg(long = "bar", value_name = "SKILL")]
    barred: Vec<SkillRef>,
    /// The points of each place, the winner's first [default: 10,6,4,3,2,1]
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', conflicts_with = "purse")]
    points: Vec<u32>,
    /// Prize money in place of points [default: the card's]
    #[arg(long, value_name = "N")]
    purse: Option<u64>,
}

impl Args {
    /// A card for each course.
    fn cards(&self, context: &Context) -> Result<Vec<Card>> {
        let read = |path: &PathBuf| Ok(InputOptions::default().card(path, input::open(path)?, context)?.card);
        let mut cards: Vec<Card> = self.cards.iter().map(read).collect::<Result<_>>()?;
        if self.courses.is_empty() {
            let is_alike = |card: &Card| (card.rules, card.era) == (cards[0].rules, cards[0].era);
            ensure!(
                cards.iter().all(is_alike),
                "a cup has one rule set and one server: give cards that agree"
            );
            return Ok(cards);
        }
        ensure!(cards.len() <= 1, "give several cards, or one card and several courses");
        let (rules, era) = (self.rules.unwrap_or_default(), self.era.unwrap_or_default());
        let model = cards.pop().unwrap_or_else(|| Card { rules, era, ..Card::new("", Vec::new()) });
        let on = |course: &String| {
            // A path is from the working folder, not from the card's.
            let track =
                Card { era: model.era, ..Card::new(course, Vec::new()) }.track(Some(&context.home()?))?;
            Ok(Card { course: course.clone(), ..model.clone() }.carrying(track, &[]))
        };
        self.courses.iter().map(on).collect()
    }
}

pub fn run(args: Args, context: &Context) -> Result<HostedCup> {
    if args.format == Format::Trial && args.cards.is_empty() {
        bail!("a time trial is run against the field of a race card: give one with --card");
    }
    let cards = args.cards(context)?;
    let book = context.book()?;
    let mut terms = Terms::new(&args.name, args.format, &cards[0], book)?;
    terms.fixtures = cards.iter().map(|card| Fixture::of(card, book)).collect::<Result<_, _>>()?;
    (terms.field_size, terms.limits.team_size) = (args.field_size, args.team_size);
    terms.limits.caps = args.caps.into_iter().collect();
    args.barred.iter().try_for_each(|skill| terms.limits.bar(skill, book))?;
    if let Some(purse) = args.purse {
        terms.scoring = Scoring::Purse(purse);
    } else if !args.points.is_empty() {
        terms.scoring = Scoring::Points(args.points);
    }
    Ok(HostedCup::create(&context.home()?, terms)?)
}
