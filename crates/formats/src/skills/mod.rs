//! Every skill that a card may name: ours, the user's own, and those of the user's game data.

mod forms;
mod gametora;
mod install;
mod locate;
mod master;
mod missing;
mod outfits;
mod raw;
mod written;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use furlong_engine::Era;
use furlong_engine::skill::{Rarity, Skill};

pub use self::forms::{Discounts, MAX_HINT_LEVEL, SkillForm};
pub use self::install::{GameData, GameDataKind};
pub use self::missing::{Lack, MissingSkills};
pub use self::outfits::{Outfit, ScheduledCup};
use crate::forgiving::words::{self, folded};
use crate::look::CharacterLooks;
use crate::{Entry, Error, Home, Result, SkillRef};

/// Ids from here up are the game's. Ours are below 1000, and the user's lie between.
pub const FIRST_GAME_SKILL: u32 = 10_000;

/// Where a skill's definition came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum SkillSource {
    /// One of Furlong's own.
    BuiltIn,
    /// A file in the user's folder.
    User,
    /// The game data.
    Game,
    /// Carried by a locked race.
    Race,
}

/// A skill as a list shows it, whether or not it can run.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The game's id, or one of ours.
    pub id: u32,
    /// The name that is shown.
    pub name: String,
    /// Its names in other languages and translations.
    pub other_names: Vec<String>,
    /// Empty where the data has none.
    pub description: String,
    /// White, gold, unique and so on.
    pub rarity: Rarity,
    /// The skill points for this form alone, where the data has costs. [`SkillBook::price`] is what she pays.
    pub cost: Option<u32>,
    /// Its place among the forms of one skill.
    pub form: SkillForm,
    japan_only: bool,
    /// Where it came from.
    pub source: SkillSource,
    definition: Result<Skill, String>,
    /// Where the data tells the Japanese server's form from the Global one.
    in_japan: Option<Result<Skill, String>>,
}

impl Listing {
    fn of(skill: Skill, source: SkillSource) -> Self {
        Self {
            id: skill.id,
            name: skill.name.clone(),
            other_names: Vec::new(),
            description: String::new(),
            rarity: skill.rarity,
            cost: None,
            form: SkillForm::inferred(skill.id, &skill.name, skill.rarity, Some(&skill)),
            japan_only: false,
            source,
            definition: Ok(skill),
            in_japan: None,
        }
    }

    /// Its definition on this server, or why it cannot run.
    pub fn skill(&self, era: Era) -> Result<&Skill, &str> {
        let own = self.in_japan.as_ref().filter(|_| era == Era::Japan);
        own.unwrap_or(&self.definition).as_ref().map_err(String::as_str)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.other_names).map(String::as_str)
    }
}

/// The skills at hand, and what else the game data tells. Clones share their content.
#[derive(Clone, Debug)]
pub struct SkillBook {
    listings: Arc<BTreeMap<u32, Arc<Listing>>>,
    index: Arc<Index>,
    game: Option<Arc<GameData>>,
    home: Option<Home>,
    looks: Arc<CharacterLooks>,
    unread: Vec<Arc<Error>>,
}

/// Ids by other keys. Each table is made when first needed.
#[derive(Debug, Default)]
struct Index {
    /// By folded name, and by whether that is one of the other names.
    by_name: OnceLock<BTreeMap<(String, bool), Vec<u32>>>,
    by_group: OnceLock<BTreeMap<u32, Vec<u32>>>,
}

impl SkillBook {
    /// Our own skills alone.
    pub fn builtin() -> Self {
        static BUILT_IN: LazyLock<SkillBook> = LazyLock::new(|| {
            let mut book = SkillBook {
                listings: Arc::default(),
                index: Arc::default(),
                game: None,
                home: None,
                looks: Arc::default(),
                unread: Vec::new(),
            };
            book.add(written::builtin());
            book
        });
        BUILT_IN.clone()
    }

    /// Our skills, the user's, and the game data: `game_data` if given, or else the file that was
    /// chosen before, or else that of an installed game. Only a `game_data` that cannot be read is an
    /// error: any other file is passed over, and [`SkillBook::unread`] names it.
    pub fn load(home: &Home, game_data: Option<&Path>) -> Result<Self> {
        let book =
            Self::builtin().with_user_skills(home).passing_over(|book| book.with_character_looks(home));
        match game_data {
            Some(path) => book.with_game_data(path),
            None => Ok(book.with_usual_game_data(home)),
        }
    }

    /// Why some of the user's files are passed over.
    pub fn unread(&self) -> impl Iterator<Item = &Error> {
        self.unread.iter().map(Arc::as_ref)
    }

    fn passing_over(mut self, step: impl FnOnce(Self) -> Result<Self>) -> Self {
        step(self.clone()).unwrap_or_else(|problem| {
            self.unread.push(problem.into());
            self
        })
    }

    fn with_usual_game_data(self, home: &Home) -> Self {
        let read = |book: Self, path: Option<PathBuf>| match path {
            Some(path) => book.with_game_data(&path),
            None => Ok(book),
        };
        let book = self.passing_over(|book| read(book, GameData::chosen(home)?));
        let installed = || GameData::installed(directories::BaseDirs::new()?.home_dir());
        if book.game.is_some() { book } else { book.passing_over(|book| read(book, installed())) }
    }

    /// Adds every RON file in the `skills` folder of the user's folder that can be read.
    /// An id that is given twice stands for neither skill.
    pub fn with_user_skills(mut self, home: &Home) -> Self {
        let mut unread = Vec::new();
        for (listings, path) in
            home.read_each("skills", |text| written::parse(text, SkillSource::User), &mut unread)
        {
            for mut listing in listings {
                if let Err(clash) = self.check_id_is_free(&listing) {
                    listing.definition = Err(clash.to_string());
                    unread.push(clash.in_file(&path));
                }
                self.add([listing]);
            }
        }
        self.unread.extend(unread.into_iter().map(Arc::new));
        Self { home: Some(home.clone()), ..self }
    }

    fn check_id_is_free(&self, listing: &Listing) -> Result<()> {
        let Some(other) = self.get(listing.id) else { return Ok(()) };
        let id = listing.id;
        let first = &other.name;
        let second = &listing.name;
        Err(Error::Invalid(format!("{first} and {second} both have id {id}: change one")))
    }

    /// Reads the looks that the user has chosen for characters, in place of any that it had.
    pub fn with_character_looks(self, home: &Home) -> Result<Self> {
        Ok(Self { looks: Arc::new(CharacterLooks::load(home)?), ..self })
    }

    pub(crate) fn character_looks(&self) -> &CharacterLooks {
        &self.looks
    }

    /// Adds the skills of one of the user's files.
    pub fn with_written(mut self, text: &str) -> Result<Self> {
        for listing in written::parse(text, SkillSource::User)? {
            self.check_id_is_free(&listing)?;
            self.add([listing]);
        }
        Ok(self)
    }

    /// Reads a `master.mdb` or GameTora's `skills.json`, in place of any game data that it had.
    pub fn with_game_data(mut self, path: &Path) -> Result<Self> {
        let (game, listings) = GameData::read(path).map_err(|error| error.in_file(path))?;
        Arc::make_mut(&mut self.listings).retain(|_, listing| listing.source != SkillSource::Game);
        self.add(listings.into_iter().filter(|listing| listing.id >= FIRST_GAME_SKILL));
        Ok(Self { game: Some(Arc::new(game)), ..self })
    }

    /// The book with these definitions in place of its own.
    pub fn with_locked(&self, skills: &[Skill]) -> Self {
        let mut book = self.clone();
        for skill in skills {
            let same = self
                .get(skill.id)
                .is_some_and(|own| own.in_japan.is_none() && own.skill(Era::Global) == Ok(skill));
            if !same {
                let mut carried = Listing::of(skill.clone(), SkillSource::Race);
                if let Some(own) = self.get(skill.id) {
                    (carried.cost, carried.form, carried.japan_only) = (own.cost, own.form, own.japan_only);
                }
                book.add([carried]);
            }
        }
        book
    }

    fn add(&mut self, listings: impl IntoIterator<Item = Listing>) {
        self.index = Arc::default();
        Arc::make_mut(&mut self.listings)
            .extend(listings.into_iter().map(|listing| (listing.id, Arc::new(listing))));
    }

    /// The game data in use, if any.
    pub fn game_data(&self) -> Option<&GameData> {
        self.game.as_deref()
    }

    /// The user's folder that it was read from, where a card's course is looked for too.
    pub fn home(&self) -> Option<&Home> {
        self.home.as_ref()
    }

    /// Gives each nameless runner the name of her character, where the game data has it.
    pub fn name_runners(&self, runners: &mut [Entry]) {
        for entry in runners.iter_mut().filter(|entry| entry.name.is_empty()) {
            entry.name =
                entry.character.and_then(|id| self.character_name(id)).unwrap_or_default().to_owned();
        }
    }

    pub(crate) fn character_name(&self, id: u32) -> Option<&str> {
        self.game_data()?.characters.get(&id).map(String::as_str)
    }

    /// The skill with this id.
    pub fn get(&self, id: u32) -> Option<&Listing> {
        self.listings.get(&id).map(Arc::as_ref)
    }

    /// Every skill, by id.
    pub fn listings(&self) -> impl ExactSizeIterator<Item = &Listing> {
        self.listings.values().map(Arc::as_ref)
    }

    /// The skills whose id, names or description hold every word of the query: matches by name first.
    pub fn search(&self, query: &str) -> Vec<&Listing> {
        let mut found = self.search_names(query);
        let holds_all = holds_words_of(query);
        let named = found.len();
        for listing in self.listings().filter(|listing| holds_all(&listing.description)) {
            if found[..named].binary_search_by_key(&listing.id, |known| known.id).is_err() {
                found.push(listing);
            }
        }
        found
    }

    /// The skills whose id or one of whose names holds every word of the query, by id.
    pub fn search_names(&self, query: &str) -> Vec<&Listing> {
        let holds_all = holds_words_of(query);
        self.listings().filter(|it| it.names().any(&holds_all) || holds_all(&it.id.to_string())).collect()
    }

    /// The skill with this id or name. `None` if there is none, and an error if several share the name.
    pub fn find(&self, skill: &SkillRef) -> Result<Option<&Listing>> {
        let name = match skill {
            SkillRef::Id(id) => return Ok(self.get(*id)),
            SkillRef::Name(name) => name,
        };
        let spellings = std::iter::once(folded(name).collect()).chain(with_typed_sign(name));
        let mut keys = spellings.flat_map(|spelling: String| [(spelling.clone(), false), (spelling, true)]);
        let ids = keys.find_map(|key| self.by_name().get(&key));
        let mut named: Vec<&Listing> = ids.into_iter().flatten().filter_map(|&id| self.get(id)).collect();
        if named.len() <= 1 {
            return Ok(named.pop());
        }
        let described = named.iter().take(20).map(|listing| format!("{} ({})", listing.id, listing.rarity));
        let count = named.len();
        let ids = described.collect::<Vec<_>>().join(", ");
        Err(Error::Invalid(format!(
            "{count} skills are named `{}`: {ids}. Write the id of the one you mean",
            words::excerpt(name)
        )))
    }

    fn by_name(&self) -> &BTreeMap<(String, bool), Vec<u32>> {
        self.index.by_name.get_or_init(|| {
            let mut index = BTreeMap::<_, Vec<u32>>::new();
            for listing in self.listings() {
                for (position, name) in listing.names().enumerate() {
                    let ids = index.entry((folded(name).collect(), position > 0)).or_default();
                    ids.push(listing.id);
                    ids.dedup();
                }
            }
            index
        })
    }

    /// The definition that a card's id or name stands for on this server.
    pub fn definition(&self, skill: &SkillRef, era: Era) -> Result<&Skill> {
        let mut missing = self.nothing_missing();
        self.look_up(skill, era, &mut missing)?.ok_or(Error::MissingSkills(missing))
    }

    pub(crate) fn nothing_missing(&self) -> MissingSkills {
        MissingSkills { skills: Vec::new(), game_data: self.game_data().map(|game| game.path.clone()) }
    }

    /// As [`SkillBook::definition`], but a skill that cannot be had is added to `missing`.
    pub(crate) fn look_up(
        &self,
        skill: &SkillRef,
        era: Era,
        missing: &mut MissingSkills,
    ) -> Result<Option<&Skill>> {
        let lack = match (self.find(skill)?, skill) {
            (Some(listing), _) => match listing.skill(era) {
                Ok(definition) => return Ok(Some(definition)),
                Err(reason) => Lack::CannotRun { name: listing.name.clone(), reason: reason.to_owned() },
            },
            // Guessing is the slow part, and nobody reads a hundred guesses.
            (None, SkillRef::Name(name)) if missing.skills.len() < 10 => {
                let guess = words::nearest(name, self.listings().flat_map(Listing::names));
                Lack::Unknown { nearest: guess.map(str::to_owned) }
            }
            (None, _) => Lack::Unknown { nearest: None },
        };
        missing.skills.push((skill.clone(), lack));
        Ok(None)
    }
}

/// The folded name with the sign that its last letters may have been typed for.
fn with_typed_sign(name: &str) -> Option<String> {
    const TYPED: [(&str, char); 7] =
        [("oo", '◎'), ("00", '◎'), ("@", '◎'), ("o", '○'), ("0", '○'), ("x", '×'), ("✕", '×')];
    let name: String = folded(name).collect();
    TYPED.iter().find_map(|(typed, sign)| Some(format!("{}{sign}", name.strip_suffix(typed)?)))
}

/// Whether a text holds every word of the query, whatever its case and signs.
fn holds_words_of(query: &str) -> impl Fn(&str) -> bool {
    let fold = |text: &str| folded(text).collect::<String>();
    let terms: Vec<String> = query.split_whitespace().map(fold).collect();
    move |text| {
        let text = if terms.is_empty() { String::new() } else { fold(text) };
        terms.iter().all(|term| text.contains(term))
    }
}
