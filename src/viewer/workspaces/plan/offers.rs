//! Her points and the skills on offer, entered from the keyboard.

use bevy::prelude::Resource;
use egui::{DragValue, Key, Modifiers, Ui};
use furlong_analysis::words::{capitalised, outcome, trigger};
use furlong_engine::Era;
use furlong_engine::skill::Rarity;
use furlong_formats::{Card, Discounts, Entry, Listing, MAX_HINT_LEVEL, SkillBook, SkillSource};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::study::Purse;
use crate::viewer::widgets::editor::skill_sign;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Highlight, Row};
use crate::viewer::widgets::{self, icon, page};

const SUGGESTIONS: usize = 7;
const ROW_HEIGHT: f32 = 26.0;
const USUAL_POINTS: u32 = 1500;

#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShopList {
    /// She and any teammates. It is empty until somebody is chosen.
    #[serde(serialize_with = "as_card", deserialize_with = "from_card")]
    pub team: Vec<Entry>,
    /// Which of them she is.
    pub row: usize,
    pub points: u32,
    pub fast_learner: bool,
    /// Each skill and its hint level, the last entered first.
    pub offered: Vec<(u32, u8)>,
    /// Whether the rest are on offer too, with no hints.
    pub has_every_skill: bool,
}

impl Default for ShopList {
    fn default() -> Self {
        Self {
            team: Vec::new(),
            row: 0,
            points: USUAL_POINTS,
            fast_learner: false,
            offered: Vec::new(),
            has_every_skill: false,
        }
    }
}

/// Runners are stored as a card's text, which every later release can read.
fn as_card<S: Serializer>(team: &[Entry], output: S) -> Result<S::Ok, S::Error> {
    Card::new("", team.to_vec()).to_ron().serialize(output)
}

fn from_card<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Entry>, D::Error> {
    Card::parse(&String::deserialize(input)?).map(|card| card.runners).map_err(serde::de::Error::custom)
}

impl ShopList {
    pub fn shop_for(&mut self, mut team: Vec<Entry>, row: usize) {
        team.iter_mut().for_each(|entry| (entry.gate, entry.team) = (None, Some(1)));
        self.team = team;
        self.row = row;
    }

    pub fn offer(&mut self, id: u32, hint: u8) {
        self.offered.retain(|&(other, _)| other != id);
        self.offered.insert(0, (id, hint));
    }

    pub fn purse(&self) -> Purse {
        Purse {
            points: self.points,
            offered: self.offered.iter().filter(|_| !self.has_every_skill).map(|&(id, _)| id).collect(),
            discounts: Discounts {
                hints: self.offered.iter().copied().collect(),
                fast_learner: self.fast_learner,
            },
            measure: None,
        }
    }
}

/// What prices and suggestions depend on.
#[derive(Clone, Copy)]
pub struct Buyer<'a> {
    pub book: &'a SkillBook,
    pub era: Era,
    /// The ids of her skills.
    pub owned: &'a [u32],
}

#[derive(Default)]
pub struct OfferField {
    typed: String,
    /// The ids that match it, best first, and which of them Enter takes.
    matches: Vec<u32>,
    cursor: usize,
}

/// The words of a name, and the hint level that may follow them.
fn split_hint(typed: &str) -> (&str, u8) {
    let with_level =
        typed.trim().rsplit_once([' ', ':']).and_then(|(words, level)| Some((words, level.parse().ok()?)));
    with_level.filter(|&(_, level)| level <= MAX_HINT_LEVEL).unwrap_or((typed.trim(), 0))
}

impl OfferField {
    pub fn show(&mut self, ui: &mut Ui, list: &mut ShopList, buyer: Buyer) {
        let [mut left, mut right] = page::line(ui, 26.0);
        left.label("Skill points");
        left.add(DragValue::new(&mut list.points).range(0..=99_999).speed(5));
        right.checkbox(&mut list.fast_learner, "Fast Learner");

        let step = |key| {
            usize::from(!self.matches.is_empty() && ui.input_mut(|it| it.consume_key(Modifiers::NONE, key)))
        };
        self.cursor = (self.cursor + step(Key::ArrowDown)).saturating_sub(step(Key::ArrowUp));
        let field =
            page::search(ui, &mut self.typed, "A skill on offer, its hint level, then Enter", f32::INFINITY);
        if field.changed() {
            self.matches = buyer.matches(split_hint(&self.typed).0);
            self.cursor = 0;
        }
        self.cursor = self.cursor.min(self.matches.len().saturating_sub(1));
        let hint = split_hint(&self.typed).1;
        // Asked once, since taking the focus back changes the answer.
        let is_entered = page::is_entered(&field);
        let mut taken = self.matches.get(self.cursor).copied().filter(|_| is_entered);
        ui.spacing_mut().item_spacing.y = 2.0;
        for (place, listing) in self.matches.iter().filter_map(|&id| buyer.book.get(id)).enumerate() {
            let row = buyer.row(ui, listing, Highlight::when(place == self.cursor));
            taken = taken.or(row.clicked().then_some(listing.id));
        }
        if is_entered || taken.is_some() {
            field.request_focus();
        }
        if let Some(id) = taken {
            list.offer(id, hint);
            *self = Self::default();
        } else if self.matches.is_empty() && !self.typed.trim().is_empty() {
            widgets::hint(ui, buyer.why_no_match(split_hint(&self.typed).0));
            if is_entered {
                page::select_all(&field, &self.typed);
            }
        }
        let is_priced = |listing: &Listing| listing.source == SkillSource::Game && listing.cost.is_some();
        if buyer.book.game_data().is_some() && !buyer.book.listings().any(is_priced) {
            let remedy =
                "This game data has no prices. Use the game's whole master.mdb, or GameTora's skills.json.";
            widgets::note(ui, remedy, WARNING);
        }
        offered(ui, list, buyer);
    }
}

fn offered(ui: &mut Ui, list: &mut ShopList, buyer: Buyer) {
    let [mut left, mut right] = page::line(ui, 28.0);
    if list.offered.is_empty() {
        widgets::hint(
            ui,
            "Type a few letters, such as \"swing 3\" for Swinging Maestro at hint level 3. With none entered, every skill is on offer.",
        );
        return;
    }
    widgets::section(&mut left, &format!("On offer · {}", list.offered.len()));
    if right.button("Clear").clicked() {
        list.offered.clear();
    }
    right.checkbox(&mut list.has_every_skill, "And every other");
    let discounts = list.purse().discounts;
    page::scroll(ui, "offers", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        list.offered.retain_mut(|(id, hint)| {
            let [_, mut right] = page::line(ui, ROW_HEIGHT);
            right.spacing_mut().item_spacing.x = 3.0;
            let is_removed = widgets::quiet_button(&mut right, icon::CLOSE, "Take off the list").clicked();
            right.add(DragValue::new(hint).range(0..=MAX_HINT_LEVEL).speed(0.05).prefix("Hint "));
            let rest = &mut page::within(ui, right.available_rect_before_wrap());
            match buyer.book.get(*id) {
                Some(listing) => {
                    buyer.priced_row(rest, listing, buyer.book.price(*id, buyer.owned, &discounts))
                }
                None => _ = widgets::hint(rest, format!("Skill {id} is not in the data in use")),
            }
            !is_removed
        });
    });
}

impl Buyer<'_> {
    /// The skills that she could buy whose names hold these words: those that begin with them first, then the shortest.
    fn matches(&self, words: &str) -> Vec<u32> {
        let mut found = if words.is_empty() { Vec::new() } else { self.book.search_names(words) };
        found.retain(|listing| {
            matches!(listing.rarity, Rarity::White | Rarity::Gold)
                && listing.skill(self.era).is_ok()
                && self.book.can_learn(listing.id, self.owned, self.era)
        });
        let start = words.split_whitespace().next().unwrap_or_default().to_lowercase();
        let is_ours = |listing: &Listing| listing.source == SkillSource::BuiltIn;
        found.sort_by_key(|it| {
            (is_ours(it), !it.name.to_lowercase().starts_with(&start), it.name.len(), it.form.rank)
        });
        found.iter().take(SUGGESTIONS).map(|listing| listing.id).collect()
    }

    fn why_no_match(&self, words: &str) -> &'static str {
        let named = self.book.search_names(words);
        if named.is_empty() {
            "No skill in the data in use has that name."
        } else if named.iter().any(|listing| self.owned.contains(&listing.id)) {
            "She has that skill already."
        } else {
            "She cannot buy it: it is a unique, a handicap, a form below her own, or does not run on this server."
        }
    }

    pub fn priced_row(&self, ui: &mut Ui, listing: &Listing, price: Option<impl ToString>) {
        let price = price.map_or("–".to_owned(), |price| price.to_string());
        self.row(ui, listing, Highlight::Off).rest().flush_right().figure(price, TEXT_DIM);
    }

    /// A skill's sign and name, with what it does under the pointer. It leaves room for a figure at its right.
    fn row(&self, ui: &mut Ui, listing: &Listing, lit: Highlight) -> Row {
        let mut row = Row::button(ui, ROW_HEIGHT, &listing.name, lit);
        skill_sign(ui.painter(), row.left(18.0).rect.center(), listing, self.era);
        let name = row.rest();
        name.part(0.0, name.rect.width() - 34.0).name(&listing.name, of_rarity(listing.rarity));
        row.response = row.response.on_hover_ui(|ui| {
            for form in listing.skill(self.era).iter().flat_map(|skill| &skill.alternatives) {
                ui.label(capitalised(&outcome(form, None)));
                widgets::hint(ui, capitalised(&trigger(form)));
            }
        });
        row
    }
}
