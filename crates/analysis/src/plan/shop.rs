//! The best skills to buy.
//!
//! Each offer is first measured alone. The basket is then filled a few skills at a time, with the
//! rest measured again beside what is in it, so that skills which duplicate each other fall away
//! and those which help each other rise. Last, whole baskets race each other.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Continue};

use furlong_engine::units::Fixed;
use furlong_engine::{Field, LockedRace, MAX_SKILLS_PER_RUNNER, Outcome, OwnedSkill, RaceError};

use super::baskets::Shelf;
pub use super::baskets::{Basket, Offer};
use super::{Effort, Judged, judge, soft_win};
use crate::fixture::Fixture;
use crate::odds::{Batch, Estimate, Moments, Odds, Rate, best_of_side, lead, opponents};
use crate::search::{Progress, Search, lengths_ahead};

/// Where her side wins or loses less often than this, wins cannot tell baskets apart.
const RARE: f64 = 0.03;
/// How many offers stay in view after all have been measured.
const SHORTLIST: usize = 36;
const FILLING_STEPS: usize = 8;
const BASKETS_PER_ROUND: usize = 20;
const LISTED_SWAPS: usize = 4;
const MOST_CURVE_POINTS: usize = 12;

// The usual races of each stage.
const GLANCE_RACES: u64 = 3500;
const SINGLES_RACES: u64 = 11_000;
const STEP_RACES: u64 = 1300;
const SECOND_LOOK_RACES: u64 = 7000;
const MEMBER_RACES: u64 = 2500;
const CONTEST_RACES: u64 = 7000;
const SWAP_ROUNDS: u64 = 2;

/// What makes one basket better than another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Measure {
    /// Her team's win rate, or her own if she has no team.
    Wins,
    /// Her own lengths gained at the line.
    Lengths,
}

/// What one basket gains over another.
#[derive(Clone, Debug, PartialEq)]
pub struct Gain {
    /// The basket that is being weighed.
    pub basket: Basket,
    /// Its skill points.
    pub cost: u32,
    /// At the line.
    pub lengths: Estimate,
    /// In win rate, from -1 to 1.
    pub wins: Estimate,
}

/// The best basket so far, on fresh seeds.
#[derive(Clone, Debug, PartialEq)]
pub struct Purchase {
    /// What it was chosen by.
    pub measure: Measure,
    /// Over buying nothing.
    pub gain: Gain,
    /// Its skills, most for their price first.
    pub order: Vec<usize>,
    /// With the basket. Its side is hers.
    pub odds: Odds,
    /// Her side's wins with nothing bought.
    pub wins_before: Rate,
    /// Buying by gain per point, over this basket.
    pub by_gain_per_point: Option<Gain>,
    /// The next best baskets, over this one.
    pub swaps: Vec<Gain>,
    /// Ever more of `order`, over buying nothing.
    pub curve: Vec<Gain>,
}

/// A runner in her race, with points to spend.
#[derive(Clone)]
pub struct Shop {
    base: Fixture,
    entry: usize,
    shelf: Shelf,
    measure: Option<Measure>,
}

impl Shop {
    /// `entry` is her row. With no `measure`, it is wins unless they are too rare to tell.
    pub fn new(
        base: Fixture,
        entry: usize,
        mut offers: Vec<Offer>,
        points: u32,
        measure: Option<Measure>,
    ) -> Result<Self, RaceError> {
        let owned = match &base.own().field {
            Field::Uma(field) => field.runners[entry].skills.len(),
            Field::Classic(_) => MAX_SKILLS_PER_RUNNER,
        };
        // One place stays free for trying a skill on top of a full basket.
        let room = (MAX_SKILLS_PER_RUNNER - 1).saturating_sub(owned);
        offers.retain(|offer| offer.price <= points && room > 0);
        let shop = Self { base, entry, shelf: Shelf { offers, points, room }, measure };
        for offer in 0..shop.shelf.offers.len() {
            shop.base.with(&shop.race_with(&[offer].into()))?;
        }
        Ok(shop)
    }

    /// The offers that she can afford, to which a [`Basket`] points.
    pub fn offers(&self) -> &[Offer] {
        &self.shelf.offers
    }

    /// The races that she runs with this basket.
    pub fn fixture(&self, basket: &Basket) -> Fixture {
        self.base.with(&self.race_with(basket)).expect("every offer was checked")
    }

    fn race_with(&self, basket: &Basket) -> LockedRace {
        let mut race = self.base.own().clone();
        let Field::Uma(field) = &mut race.field else { return race };
        for Offer { skill, replaces, .. } in basket.iter().map(|&offer| &self.shelf.offers[offer]) {
            let hers = &mut field.runners[self.entry].skills;
            hers.retain(|owned| !replaces.contains(&owned.id));
            hers.push(OwnedSkill { id: skill.id, level: 1 });
            if let Err(place) = field.skills.binary_search_by_key(&skill.id, |defined| defined.id) {
                field.skills.insert(place, skill.clone());
            }
        }
        race
    }

    /// Searches, showing `report` the progress many times a second. It stops early if `report` breaks.
    pub fn search(
        &self,
        effort: Effort,
        mut report: impl FnMut(&Progress<Purchase>) -> ControlFlow<()>,
    ) -> Progress<Purchase> {
        let scale = effort.scale(self.base.size(), self.base.own().course.distance_m);
        let filling = GLANCE_RACES + SINGLES_RACES + FILLING_STEPS as u64 * STEP_RACES;
        let swapping = SECOND_LOOK_RACES + SWAP_ROUNDS * (2 * MEMBER_RACES + CONTEST_RACES) + CONTEST_RACES;
        let mut buyer = Buyer {
            shop: self,
            search: Search::new(
                effort.fresh,
                scale(filling + swapping) + 7 * effort.fresh.races,
                &mut report,
            ),
            effort,
            scale: &scale,
            measure: self.measure.unwrap_or(Measure::Wins),
            beliefs: vec![Belief::OPEN; self.shelf.offers.len()],
        };
        let ending = buyer.buy();
        buyer.search.finish(ending)
    }
}

/// What an offer seems to be worth beside the basket so far, in lengths.
#[derive(Clone, Copy)]
struct Belief {
    mean: f64,
    variance: f64,
}

impl Belief {
    const OPEN: Self = Self { mean: 0.0, variance: 4.0 };

    fn learn(&mut self, mean: f64, races: &Moments) {
        // A few races that all agree have proved less than their spread says.
        let noise = races.standard_error().powi(2) + (races.count() as f64).powi(-2);
        // Far from what was thought, it is the basket that has changed the skill's worth.
        let surprise = (mean - self.mean).powi(2) / 4.0 - noise;
        let doubt = self.variance.max(surprise);
        self.mean += (mean - self.mean) * doubt / (doubt + noise);
        self.variance = doubt * noise / (doubt + noise);
    }

    /// The basket has changed, and the more a skill was worth the more that may have.
    fn age(&mut self) {
        self.variance += (0.15 * self.mean).powi(2);
    }
}

struct Buyer<'a> {
    shop: &'a Shop,
    search: Search<'a, Purchase>,
    effort: Effort,
    scale: &'a dyn Fn(u64) -> u64,
    measure: Measure,
    beliefs: Vec<Belief>,
}

/// How well a race went, in about lengths. For wins it is her side's best against the first three
/// opponents, so that debuffs count, and a rout counts for little more than any other defeat.
fn standing(race: &LockedRace, outcome: &Outcome, entry: usize, measure: Measure) -> Fixed {
    /// About how many lengths a runner covers in a second.
    const LENGTHS_A_SECOND: i64 = 9;
    const ROUT_LENGTHS: i64 = 8;
    let mut others = opponents(race, outcome, entry);
    others.truncate(3);
    if measure == Measure::Lengths || others.is_empty() {
        return -outcome.of_entry(entry).expect("every entry runs").time * LENGTHS_A_SECOND;
    }
    let best = best_of_side(race, outcome, entry);
    let leads = others.iter().map(|other| lengths_ahead(best, other, race.rules().length()));
    soft_win(leads.sum::<Fixed>() / others.len() as i64, ROUT_LENGTHS as f64) * ROUT_LENGTHS
}

impl Buyer<'_> {
    fn buy(&mut self) -> ControlFlow<()> {
        let shelf = &self.shop.shelf;
        let nothing = Basket::new();
        let everything: Vec<usize> = (0..shelf.offers.len()).collect();
        self.search.progress.stage = "Measuring each skill";
        self.measure_beside(&nothing, &everything, (everything.len(), GLANCE_RACES))?;
        let first = shelf.greedy(&self.worth());
        self.choose_measure(&first)?;
        self.show(&first)?;
        self.measure_beside(&nothing, &everything, (SHORTLIST, SINGLES_RACES))?;
        let greedy = shelf.greedy(&self.worth());
        self.show(&greedy)?;

        self.search.progress.stage = "Filling the basket";
        let mut baskets = vec![self.fill()?];
        self.show(&baskets[0])?;

        self.search.progress.stage = "Trying swaps";
        for round in 0..SWAP_ROUNDS {
            let best = baskets[0].clone();
            self.beliefs.iter_mut().for_each(Belief::age);
            self.measure_beside(&best, &Vec::from_iter(best.clone()), (best.len(), MEMBER_RACES))?;
            let mut others = shelf.by_worth_per_point(everything.clone(), &self.worth());
            others.retain(|offer| !best.contains(offer));
            // Once, everything gets a second look: some skills are nothing without others.
            if round == 0 {
                self.measure_beside(&best, &others, (SHORTLIST / 2, SECOND_LOOK_RACES))?;
            }
            others = shelf.by_worth_per_point(others, &self.worth());
            others.truncate(SHORTLIST / 3);
            self.measure_beside(&best, &others, (others.len(), MEMBER_RACES))?;
            baskets.truncate(3);
            baskets.push(greedy.clone());
            baskets.extend(shelf.neighbours(&best, &self.worth()).into_iter().take(BASKETS_PER_ROUND));
            baskets = self.contest(baskets, LISTED_SWAPS, 1.5)?;
        }
        self.search.progress.stage = "Racing the finalists";
        baskets.truncate(LISTED_SWAPS + 1);
        baskets.push(greedy.clone());
        let baskets = self.contest(baskets, 2, 0.75)?;
        self.conclude(&baskets, greedy)
    }

    fn worth(&self) -> Vec<f64> {
        self.beliefs.iter().map(|belief| belief.mean).collect()
    }

    fn choose_measure(&mut self, basket: &Basket) -> ControlFlow<()> {
        if self.shop.measure.is_none() {
            let batch = self.search.next_batch((self.scale)(300));
            let judged = judge(&mut self.search, batch, &[self.shop.fixture(basket)], self.shop.entry)?;
            if !(RARE..1.0 - RARE).contains(&judged[0].odds.side.wins.share()) {
                self.measure = Measure::Lengths;
                self.beliefs.fill(Belief::OPEN);
            }
        }
        Continue(())
    }

    /// Learns what each of these offers is worth beside the rest of the basket, by adding it or taking it out.
    fn measure_beside(
        &mut self,
        basket: &Basket,
        offers: &[usize],
        (keep, races): (usize, u64),
    ) -> ControlFlow<()> {
        let (shop, measure) = (self.shop, self.measure);
        let variants: Vec<_> =
            offers.iter().map(|&it| shop.fixture(&shop.shelf.toggled(basket, it))).collect();
        let score = |race: &LockedRace, outcome: &Outcome| standing(race, outcome, shop.entry, measure);
        let price = |offer: usize| f64::from(shop.shelf.offers[offer].price);
        let extra = |index: usize| {
            (price(offers[index]) - shop.shelf.form_in(basket, offers[index]).map_or(0.0, price)).max(50.0)
        };
        // A handful of offers needs no more races than a shortlist gives each of its own.
        let budget = (self.scale)(races.min(600 * (offers.len() as u64 + 1)));
        for found in self.search.narrow(&shop.fixture(basket), &variants, (keep, budget), score, extra)? {
            let offer = offers[found.index];
            let gain = found.gain.mean();
            let worth = match shop.shelf.form_in(basket, offer) {
                Some(held) if held == offer => -gain,
                Some(held) => gain + self.beliefs[held].mean,
                None => gain,
            };
            self.beliefs[offer].learn(worth, &found.gain);
        }
        Continue(())
    }

    fn fill(&mut self) -> ControlFlow<(), Basket> {
        let shelf = &self.shop.shelf;
        let mut basket = Basket::new();
        for steps_left in (1..=FILLING_STEPS).rev() {
            let wanted = |basket: &Basket, worth: &[f64]| {
                shelf.by_worth_per_point(&shelf.filled(basket, &Basket::new(), worth) - basket, worth)
            };
            let next = wanted(&basket, &self.worth());
            basket.extend(&next[..next.len().div_ceil(steps_left)]);
            let left = shelf.points - shelf.cost(&basket);
            let fits = |&it: &usize| shelf.offers[it].price <= left && shelf.form_in(&basket, it).is_none();
            let open = shelf.by_worth_per_point((0..shelf.offers.len()).filter(fits), &self.worth());
            let next: BTreeSet<usize> =
                wanted(&basket, &self.worth()).into_iter().chain(open.into_iter().take(10)).collect();
            if next.is_empty() || steps_left == 1 {
                break;
            }
            self.beliefs.iter_mut().for_each(Belief::age);
            self.measure_beside(&basket, &Vec::from_iter(next.clone()), (next.len(), STEP_RACES))?;
        }
        Continue(basket)
    }

    /// The baskets, best first. The first is the best so far.
    fn contest(
        &mut self,
        mut baskets: Vec<Basket>,
        keep: usize,
        softness: f64,
    ) -> ControlFlow<(), Vec<Basket>> {
        let shop = self.shop;
        let measure = self.measure;
        let mut seen = BTreeSet::new();
        baskets.retain(|basket| seen.insert(basket.clone()));
        let fixtures: Vec<Fixture> = baskets.iter().map(|basket| shop.fixture(basket)).collect();
        let score = |race: &LockedRace, outcome: &Outcome| match (measure, lead(race, outcome, shop.entry)) {
            (Measure::Wins, Some(lead)) => soft_win(lead, softness),
            _ => standing(race, outcome, shop.entry, measure),
        };
        let baskets = self.search.rank(baskets, &fixtures, (keep, (self.scale)(CONTEST_RACES)), score)?;
        self.show(&baskets[0])?;
        Continue(baskets)
    }

    /// Makes this basket the answer so far.
    fn show(&mut self, basket: &Basket) -> ControlFlow<()> {
        if self.search.progress.answer.as_ref().is_none_or(|shown| shown.gain.basket != *basket) {
            self.search.progress.answer = Some(self.purchase(basket, None)?);
        }
        Continue(())
    }

    /// The basket's figures: early ones, or else the full ones, with `greedy` beside it.
    fn purchase(&mut self, basket: &Basket, greedy: Option<Basket>) -> ControlFlow<(), Purchase> {
        let batch = if greedy.is_some() { self.effort.fresh } else { self.effort.early() };
        let baskets: Vec<Basket> = [basket.clone(), Basket::new()].into_iter().chain(greedy).collect();
        let mut weighed = self.weigh(baskets, batch)?.into_iter();
        let ((own, odds), (nothing, before)) = weighed.next().zip(weighed.next()).expect("both were weighed");
        Continue(Purchase {
            measure: self.measure,
            gain: Gain { lengths: nothing.lengths * -1.0, wins: nothing.wins * -1.0, ..own },
            order: self.shop.shelf.by_worth_per_point(basket.clone(), &self.worth()),
            odds,
            wins_before: before.side.wins,
            by_gain_per_point: weighed.next().map(|(gain, _)| gain),
            swaps: Vec::new(),
            curve: Vec::new(),
        })
    }

    /// Each basket's odds, and its gain over the first.
    fn weigh(&mut self, baskets: Vec<Basket>, batch: Batch) -> ControlFlow<(), Vec<(Gain, Odds)>> {
        let fixtures: Vec<Fixture> = baskets.iter().map(|basket| self.shop.fixture(basket)).collect();
        let judged = judge(&mut self.search, batch, &fixtures, self.shop.entry)?;
        let weighed = baskets.into_iter().zip(judged).map(|(basket, Judged { odds, lengths, wins })| {
            let cost = self.shop.shelf.cost(&basket);
            (Gain { basket, cost, lengths: lengths.estimate(), wins: wins.estimate() }, odds)
        });
        Continue(weighed.collect())
    }

    fn conclude(&mut self, baskets: &[Basket], greedy: Basket) -> ControlFlow<()> {
        self.search.progress.stage = "Measuring on fresh seeds";
        let mut purchase = self.purchase(&baskets[0], Some(greedy))?;
        self.search.progress.answer = Some(purchase.clone());
        let gains = |weighed: Vec<(Gain, Odds)>| weighed.into_iter().skip(1).map(|(gain, _)| gain).collect();
        let listed = baskets.iter().take(LISTED_SWAPS + 1).cloned().collect();
        purchase.swaps = gains(self.weigh(listed, self.effort.part(2))?);
        let order = &purchase.order;
        let counts = (0..order.len().max(1)).step_by(order.len().div_ceil(MOST_CURVE_POINTS).max(1));
        let partial = counts.map(|count| order[..count].iter().copied().collect()).collect();
        purchase.curve = gains(self.weigh(partial, self.effort.part(5))?);
        purchase.curve.push(purchase.gain.clone());
        self.search.progress.answer = Some(purchase);
        Continue(())
    }
}
