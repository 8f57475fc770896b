//! Planning a cup: from a roster to a search for teams, and from a runner to a search for skills.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use furlong_analysis::fixture::Entrant;
use furlong_analysis::plan::shop::{Basket, Measure, Offer, Shop};
use furlong_analysis::plan::team::{Candidate, Selection, Team};
use furlong_engine::skill::Rarity;
use furlong_engine::{Rules, Seed, Stats, Style};
use furlong_formats::stable::{Class, Registry};
use furlong_formats::{Card, Discounts, Entry, Listing, Setup, SkillBook};

use super::meeting::note_missing;
use super::{Meeting, Opposition, other_build, owned_skills};

/// Who must be in the team, and who must not, by position in the roster.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picks {
    /// In every team, in whichever style suits it.
    pub pinned: BTreeSet<usize>,
    /// In none.
    pub barred: BTreeSet<usize>,
}

/// A roster, ready to be searched for the best three.
#[derive(Clone)]
pub struct TeamPlan {
    /// The search itself.
    pub selection: Selection,
    /// The course and the day, with a stand-in for a field.
    day: Arc<Setup>,
    /// As they race: named, and without skills that cannot be had.
    roster: Arc<[Entry]>,
    /// What the user should know, in sentences.
    pub notes: Vec<String>,
}

impl TeamPlan {
    /// `cup` gives the course and the day. Its own runners play no part.
    pub fn new(
        cup: &Card,
        mut roster: Vec<Entry>,
        picks: &Picks,
        opposition: &Opposition,
        book: &SkillBook,
    ) -> Result<Self> {
        ensure!(cup.rules == Rules::Uma, "teams are for the uma rules");
        ensure!(picks.pinned.is_disjoint(&picks.barred), "a runner cannot be both pinned and barred");
        let stand_in = Entry::uma("", Style::Pace, Stats::from_fn(|_| 1));
        let day = Card { runners: vec![stand_in], ..cup.clone() }.lock(book)?;
        let mut registry = Registry::new(cup, day.track.clone(), book);
        let mut notes = Vec::new();
        let mut candidates = Vec::new();
        book.name_runners(&mut roster);
        for (row, entry) in roster.iter_mut().enumerate().filter(|(row, _)| !picks.barred.contains(row)) {
            if entry.name.trim().is_empty() {
                entry.name = format!("Runner {}", row + 1);
            }
            for style in entry.workable_styles() {
                match registry.lock(&Entry { style: Some(style), ..entry.clone() }) {
                    Ok((runner, strength)) => {
                        candidates.push(Candidate { row, entrant: Entrant { runner, strength } })
                    }
                    Err(error) => {
                        ensure!(!picks.pinned.contains(&row), "a pinned runner cannot run: {error}");
                        notes.push(format!("A runner was left out. {error}"));
                        break;
                    }
                }
            }
        }
        let mut whole = Card { runners: roster, ..cup.clone() };
        whole.drop_skills(&registry.missing);
        note_missing("roster's runners", registry.missing, &mut notes)?;
        let rows: BTreeSet<usize> = candidates.iter().map(|candidate| candidate.row).collect();
        let able: Vec<Entry> =
            rows.union(&picks.barred).filter_map(|&row| whole.runners.get(row).cloned()).collect();
        let draw = opposition.draw(&day, (&able, Class::Strong), book, &mut notes)?;
        let selection =
            Selection::new((&day.locked, draw), candidates, registry.skills, picks.pinned.clone())?;
        Ok(Self { selection, day: day.into(), roster: whole.runners.into(), notes })
    }

    /// A member of a team: her position in the roster, and her entry in the style that she runs.
    pub fn member(&self, candidate: usize) -> (usize, Entry) {
        let Candidate { row, entrant } = self.selection.candidate(candidate);
        let style = Some(entrant.runner.style);
        let team = Some(1);
        (*row, Entry { style, team, gate: None, popularity: None, ..self.roster[*row].clone() })
    }

    /// A card of the three, as team 1, on the cup's course and day.
    pub fn card(&self, team: &Team) -> Card {
        Card { runners: team.map(|member| self.member(member).1).into(), ..self.day.draft() }
    }

    /// The whole race that a team runs on this seed.
    pub fn setup_on(&self, team: &Team, seed: &Seed, book: &SkillBook) -> Result<Setup> {
        Ok(self.card(team).lock(book)?.with_field(self.selection.fixture(team).race(seed).locked(), book)?)
    }
}

/// What she has to spend, and on what.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Purse {
    /// Skill points.
    pub points: u32,
    /// The skills on offer. With none, every skill that she could learn.
    pub offered: BTreeSet<u32>,
    /// Her hint levels.
    pub discounts: Discounts,
    /// With none, wins, unless they are too rare to tell.
    pub measure: Option<Measure>,
}

/// A runner, ready to be searched for the best skills to buy.
#[derive(Clone)]
pub struct SkillPlan {
    /// The search itself.
    pub shop: Shop,
    /// Her races with nothing bought.
    pub meeting: Meeting,
}

impl SkillPlan {
    /// For the runner in `row`. If the card gives her no opponent, she meets strong made-up teams.
    pub fn new(
        setup: Arc<Setup>,
        row: usize,
        purse: &Purse,
        opposition: &Opposition,
        book: &SkillBook,
    ) -> Result<Self> {
        ensure!(setup.card.rules == Rules::Uma, "horses have no skills to buy");
        let (setup, row) = match other_build(&setup, row) {
            Some(other) => {
                let mut alone = setup.draft();
                alone.withdraw(other);
                (alone.lock(book)?.into(), 0)
            }
            None => (setup, row),
        };
        let field = setup.card.runners.clone();
        let team = field[row].team.filter(|&team| team != 0);
        let is_unopposed = field.len() == 1 || team.is_some() && field.iter().all(|entry| entry.team == team);
        let opposition = if is_unopposed { opposition.filled() } else { opposition.clone() };
        let mut meeting = Meeting::among(setup, row, &opposition, (&field, Class::Strong), book)?;
        let offers = offers(&mut meeting, purse, book)?;
        Ok(Self {
            shop: Shop::new(meeting.fixture.clone(), meeting.row, offers, purse.points, purse.measure)?,
            meeting,
        })
    }

    /// Her entry with a basket bought.
    pub fn entry_with(&self, basket: &Basket, book: &SkillBook) -> Entry {
        let mut entry = self.meeting.setup.card.runners[self.meeting.row].clone();
        basket.iter().for_each(|&offer| book.give(&mut entry, self.shop.offers()[offer].skill.id));
        entry
    }
}

/// As in the game, an offer brings its lower forms with it, and a `○` that is offered or owned brings its `◎`.
fn is_offered(listing: &Listing, purse: &Purse, owned: &[u32], book: &SkillBook) -> bool {
    let is_listed = |id: &u32| purse.offered.contains(id) || purse.discounts.hints.contains_key(id);
    let brings_it = |form: &&Listing| match listing.rarity {
        _ if form.is_handicap() => false,
        Rarity::White => is_listed(&form.id) || owned.contains(&form.id),
        _ => is_listed(&form.id) && form.form.rank >= listing.form.rank,
    };
    purse.offered.is_empty() || book.forms(listing.id).iter().any(brings_it)
}

fn offers(meeting: &mut Meeting, purse: &Purse, book: &SkillBook) -> Result<Vec<Offer>> {
    let owned = owned_skills(&meeting.setup, meeting.row);
    let era = meeting.setup.card.era;
    let mut usable = meeting.usable_skills(book)?;
    usable.retain(|listing| is_offered(listing, purse, &owned, book));
    let is_idle = |id: &&u32| usable.iter().all(|listing| listing.id != **id);
    let idle: Vec<&str> =
        purse.offered.iter().filter(is_idle).filter_map(|&id| Some(book.get(id)?.name.as_str())).collect();
    if !idle.is_empty() {
        meeting.notes.push(format!(
            "She has these, cannot buy them, or could not fire them in this race: {}.",
            idle.join(", ")
        ));
    }
    let offer = |listing: &&Listing| {
        Some(Offer {
            skill: listing.skill(era).ok()?.clone(),
            group: listing.form.group,
            price: book.price(listing.id, &owned, &purse.discounts)?,
            replaces: book
                .forms(listing.id)
                .iter()
                .map(|form| form.id)
                .filter(|id| owned.contains(id))
                .collect(),
        })
    };
    Some(usable.iter().filter_map(offer).collect::<Vec<_>>())
        .filter(|offers| !offers.is_empty() || usable.is_empty())
        .context("these skills have no prices: use the game's whole master.mdb, or GameTora's skills.json")
}
