//! Which skills fit a purse, if each were worth a known amount whatever else she bought.

use std::collections::{BTreeMap, BTreeSet};

use furlong_engine::skill::Skill;

/// A skill on offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    /// What she would get.
    pub skill: Skill,
    /// Offers of one group are forms of one skill, and she can hold only one of them.
    pub group: u32,
    /// In skill points, after hints, with every lower form that she lacks.
    pub price: u32,
    /// The skills of hers that it takes the place of.
    pub replaces: Vec<u32>,
}

/// Positions in the list of offers.
pub type Basket = BTreeSet<usize>;

/// What is on offer, and what she may spend.
#[derive(Clone, Debug)]
pub(super) struct Shelf {
    pub offers: Vec<Offer>,
    pub points: u32,
    /// How many more skills the rules let her own.
    pub room: usize,
}

impl Shelf {
    pub fn cost(&self, basket: &Basket) -> u32 {
        basket.iter().map(|&offer| self.offers[offer].price).sum()
    }

    /// The form of this offer's skill that is in the basket.
    pub fn form_in(&self, basket: &Basket, offer: usize) -> Option<usize> {
        basket.iter().copied().find(|&held| self.offers[held].group == self.offers[offer].group)
    }

    /// The basket without this offer if it is there, or else with it in place of any other form.
    pub fn toggled(&self, basket: &Basket, offer: usize) -> Basket {
        basket ^ &self.form_in(basket, offer).into_iter().chain([offer]).collect()
    }

    /// These offers, most for their price first.
    pub fn by_worth_per_point(&self, offers: impl IntoIterator<Item = usize>, worth: &[f64]) -> Vec<usize> {
        let ratio = |offer: usize| worth[offer] / f64::from(self.offers[offer].price.max(1));
        let mut offers: Vec<usize> = offers.into_iter().collect();
        offers.sort_by(|&a, &b| ratio(b).total_cmp(&ratio(a)));
        offers
    }

    /// Buys down the list of worth per point, and moves up to a better form where she can afford it.
    pub fn greedy(&self, worth: &[f64]) -> Basket {
        let mut basket = Basket::new();
        for offer in self.by_worth_per_point(0..self.offers.len(), worth) {
            let (held, more) = (self.form_in(&basket, offer), self.toggled(&basket, offer));
            let is_better = worth[offer] > held.map_or(0.0, |held| worth[held]);
            if is_better && self.cost(&more) <= self.points && more.len() <= self.room {
                basket = more;
            }
        }
        basket
    }

    /// `kept`, and the offers outside `barred` that are worth most together within the points left.
    pub fn filled(&self, kept: &Basket, barred: &Basket, worth: &[f64]) -> Basket {
        let left = self.points.saturating_sub(self.cost(kept));
        let mut groups = BTreeMap::<u32, Vec<usize>>::new();
        for (index, offer) in self.offers.iter().enumerate() {
            let is_open = !barred.contains(&index) && self.form_in(kept, index).is_none();
            if is_open && worth[index] > 0.0 && offer.price <= left {
                groups.entry(offer.group).or_default().push(index);
            }
        }
        // Every choice that is worth more than all cheaper ones, by cost.
        let mut frontier = vec![(0, 0.0, Vec::new())];
        for forms in groups.values() {
            let mut next = frontier.clone();
            for &offer in forms {
                let price = self.offers[offer].price;
                let fits = frontier.iter().filter(|(cost, _, chosen)| {
                    price <= left - cost && kept.len() + chosen.len() < self.room
                });
                next.extend(fits.map(|(cost, sum, chosen)| {
                    (cost + price, sum + worth[offer], [chosen, &[offer][..]].concat())
                }));
            }
            next.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            // Choices within a thousandth of each other are as good, and dropping them bounds the work.
            let mut best = f64::MIN;
            next.retain(|&(_, sum, _)| {
                let is_better = sum > best * 1.001;
                best = if is_better { sum } else { best };
                is_better
            });
            frontier = next;
        }
        frontier.pop().into_iter().flat_map(|(_, _, chosen)| chosen).chain(kept.iter().copied()).collect()
    }

    /// Baskets a swap or two away, the most promising first.
    pub fn neighbours(&self, basket: &Basket, worth: &[f64]) -> Vec<Basket> {
        let weakest: Vec<usize> =
            self.by_worth_per_point(basket.clone(), worth).into_iter().rev().take(12).collect();
        let pairs = (0..weakest.len().min(6)).flat_map(|a| (0..a).map(move |b| [a, b]));
        let removals = (weakest.iter().map(|&one| Basket::from([one])))
            .chain(pairs.map(|pair| pair.map(|place| weakest[place]).into()))
            .chain([Basket::new()]);
        let mut found = BTreeSet::from([self.filled(&Basket::new(), &Basket::new(), worth)]);
        for gone in removals {
            let kept = basket - &gone;
            let refilled = self.filled(&kept, &gone, worth);
            found.insert(self.filled(&kept, &(&gone | &(&refilled - &kept)), worth));
            found.insert(refilled);
        }
        let promise = |basket: &Basket| basket.iter().map(|&offer| worth[offer]).sum::<f64>();
        let mut found: Vec<Basket> = found.into_iter().filter(|other| other != basket).collect();
        found.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shelf(groups_and_prices: &[(u32, u32)], points: u32) -> Shelf {
        let skill = Skill {
            id: 1,
            name: String::new(),
            rarity: Default::default(),
            wit_check: false,
            green: false,
            priority: false,
            alternatives: Vec::new(),
        };
        let offer = |&(group, price)| Offer { skill: skill.clone(), group, price, replaces: Vec::new() };
        Shelf { offers: groups_and_prices.iter().map(offer).collect(), points, room: 10 }
    }

    #[test]
    fn filling_beats_worth_per_point_and_takes_one_form_of_a_skill() {
        let shelf = shelf(&[(1, 60), (2, 100), (2, 110), (3, 100), (4, 10)], 210);
        let none = Basket::new();
        let worth = [0.9, 1.0, 1.05, 1.0, -0.1];
        assert_eq!(shelf.greedy(&worth), [0, 2].into());
        assert_eq!(shelf.filled(&none, &none, &worth), [2, 3].into());
        assert_eq!(shelf.filled(&[1].into(), &[3].into(), &worth), [0, 1].into());
        assert_eq!(shelf.toggled(&[0, 1].into(), 2), [0, 2].into());
        assert!(shelf.neighbours(&[0, 2].into(), &worth).iter().all(|basket| shelf.cost(basket) <= 210));
    }
}
