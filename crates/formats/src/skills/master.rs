//! The game's SQLite database. Columns vary by version, so they are read by name.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OpenFlags, Row};

use super::raw::{RawAlternative, RawEffect, RawSkill};
use super::{GameData, Listing, SkillForm};
use crate::{Error, Result, limits};

pub(super) const SIGNATURE: &[u8] = b"SQLite format 3\0";
const GREEN_TAGS: std::ops::RangeInclusive<u32> = 601..=615;
const REPEAT_COLUMN: &str = "additional_activate_type";

// Categories of `text_data`.
const CHARACTER_NAME: u32 = 6;
const SKILL_NAME: u32 = 47;
const SKILL_DESCRIPTION: u32 = 48;
const MOB_NAME: u32 = 59;

pub(super) fn read(path: &Path, game: &mut GameData) -> Result<Vec<Listing>> {
    let unreadable = |cause| {
        Error::Invalid(format!(
            "this database cannot be read ({cause}): if the game is updating, try again after"
        ))
    };
    let database = Database::open(path).map_err(unreadable)?;
    if !database.has("skill_data").map_err(unreadable)? {
        return Err(Error::invalid(
            "this database has no table `skill_data`, so it is not the game's master.mdb",
        ));
    }
    let listings = database.skills().map_err(unreadable)?;
    if listings.len() > limits::LIST_ITEMS {
        return Err(Error::Invalid(format!(
            "this holds too many skills: the limit is {}",
            limits::LIST_ITEMS
        )));
    }
    database.describe(game).map_err(unreadable)?;
    Ok(listings)
}

struct Database(Connection);

impl Database {
    fn open(path: &Path) -> rusqlite::Result<Self> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // A view is a program, and could run for ever.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        Ok(Self(connection))
    }

    fn has(&self, table: &str) -> rusqlite::Result<bool> {
        self.0.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?1")?.exists([table])
    }

    /// The first two columns of a query, or nothing if one of its tables is not there.
    fn pairs<T: FromSql>(&self, tables: &[&str], query: &str) -> rusqlite::Result<BTreeMap<u32, T>> {
        for table in tables {
            if !self.has(table)? {
                return Ok(BTreeMap::new());
            }
        }
        let mut statement = self.0.prepare(&format!("{query} LIMIT {}", limits::ITEMS))?;
        statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
    }

    fn texts(&self, category: u32) -> rusqlite::Result<BTreeMap<u32, String>> {
        let query = format!(
            "SELECT \"index\", substr(text, 1, 1000) FROM text_data WHERE category = {category} AND text NOT NULL"
        );
        self.pairs(&["text_data"], &query)
    }

    fn describe(&self, game: &mut GameData) -> rusqlite::Result<()> {
        let of_races = |column| {
            let query = format!(
                "SELECT race_instance.id, {column} FROM race_instance JOIN race ON race.id = race_id"
            );
            self.pairs::<u32>(&["race", "race_instance"], &query)
        };
        game.characters = self.texts(CHARACTER_NAME)?;
        game.mobs = self.texts(MOB_NAME)?;
        game.looks = crate::look::GameLooks::read(game, |query| self.pairs(&[], query).unwrap_or_default());
        game.read_outfits_and_cups(|query| self.pairs(&[], query).unwrap_or_default());
        game.race_courses = of_races("race.course_set")?;
        game.race_grades = of_races("race.grade")?;
        game.race_times = of_races("race_instance.time")?;
        Ok(())
    }

    /// Their positions by name. Asking a statement for them would panic on a name that is not UTF-8.
    fn skill_columns(&self) -> rusqlite::Result<BTreeMap<String, usize>> {
        let mut statement =
            self.0.prepare("SELECT lower(name), cid FROM pragma_table_xinfo('skill_data')")?;
        statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
    }

    fn skills(&self) -> rusqlite::Result<Vec<Listing>> {
        let (mut names, mut descriptions) = (self.texts(SKILL_NAME)?, self.texts(SKILL_DESCRIPTION)?);
        let costs = "single_mode_skill_need_point";
        let costs = self.pairs::<u32>(&[costs], &format!("SELECT id, need_skill_point FROM {costs}"))?;
        let tags =
            self.pairs::<String>(&[], "SELECT id, CAST(ifnull(tag_id, '') AS TEXT) FROM skill_data")?;
        let is_green = |tags: &String| {
            tags.split('/').any(|tag| tag.parse::<u32>().is_ok_and(|tag| GREEN_TAGS.contains(&tag)))
        };
        let tags_green_skills = tags.values().any(is_green);

        let mut statement =
            self.0.prepare(&format!("SELECT * FROM skill_data LIMIT {}", limits::LIST_ITEMS + 1))?;
        let columns = self.skill_columns()?;
        let listings = statement.query_map([], |row| {
            let row = SkillRow { row, columns: &columns };
            let id = row.get("id")?;
            let raw = RawSkill {
                id,
                name: names.remove(&id).unwrap_or_else(|| format!("Skill {id}")),
                rarity: row.get("rarity")?,
                wit_check: row.get("activate_lot")?,
                priority: row.optional::<i64>("priority")? == Some(1),
                green: tags_green_skills.then(|| tags.get(&id).is_some_and(is_green)),
                marks_repeats: columns.keys().any(|name| name.starts_with(REPEAT_COLUMN)),
            };
            let definition = match row.alternatives() {
                Ok(alternatives) => raw.define(&alternatives),
                Err(missing @ rusqlite::Error::InvalidColumnName(_)) => return Err(missing),
                Err(damaged) => Err(format!("its row is damaged ({damaged})")),
            };
            let description = descriptions.remove(&id).unwrap_or_default().replace("\\n", " ");
            let listing = Listing { description, cost: costs.get(&id).copied(), ..raw.listing(definition) };
            Ok(Listing { form: row.form().unwrap_or(listing.form), ..listing })
        })?;
        listings.collect()
    }
}

struct SkillRow<'a> {
    row: &'a Row<'a>,
    columns: &'a BTreeMap<String, usize>,
}

impl SkillRow<'_> {
    fn get<T: FromSql>(&self, column: &str) -> rusqlite::Result<T> {
        self.optional(column)?.ok_or_else(|| match self.columns.get(column) {
            Some(&index) => {
                rusqlite::Error::InvalidColumnType(index, column.to_owned(), rusqlite::types::Type::Null)
            }
            None => rusqlite::Error::InvalidColumnName(column.to_owned()),
        })
    }

    /// A column that older versions lack.
    fn optional<T: FromSql>(&self, column: &str) -> rusqlite::Result<Option<T>> {
        self.columns.get(column).map_or(Ok(None), |&index| self.row.get(index))
    }

    /// Databases that tools rebuild have 0 for the groups of newer skills.
    fn form(&self) -> Option<SkillForm> {
        let group = self.get("group_id").ok().filter(|&group| group != 0)?;
        Some(SkillForm::stated(group, self.get("group_rate").ok()?))
    }

    fn alternatives(&self) -> rusqlite::Result<Vec<RawAlternative>> {
        let (first, second) = (self.alternative(1)?, self.alternative(2)?);
        Ok(if second.effects.is_empty() { vec![first] } else { vec![first, second] })
    }

    fn alternative(&self, number: u8) -> rusqlite::Result<RawAlternative> {
        let effects = (1..=3).filter_map(|slot| self.effect(&format!("{number}_{slot}")).transpose());
        Ok(RawAlternative {
            precondition: self.optional(&format!("precondition_{number}"))?,
            condition: self.get(&format!("condition_{number}"))?,
            base_time: self.get(&format!("float_ability_time_{number}"))?,
            time_scale: self.optional(&format!("ability_time_usage_{number}"))?,
            cd: Some(self.get(&format!("float_cooldown_time_{number}"))?),
            effects: effects.collect::<rusqlite::Result<_>>()?,
        })
    }

    fn effect(&self, slot: &str) -> rusqlite::Result<Option<RawEffect>> {
        let ability = self.get(&format!("ability_type_{slot}"))?;
        if ability == 0 {
            return Ok(None);
        }
        Ok(Some(RawEffect {
            ability,
            value: self.get(&format!("float_ability_value_{slot}"))?,
            value_scale: self.optional(&format!("ability_value_usage_{slot}"))?,
            target: Some(self.get(&format!("target_type_{slot}"))?),
            target_details: Some(self.get(&format!("target_value_{slot}"))?),
            max_procs: None,
            repeat_code: self.optional(&format!("{REPEAT_COLUMN}_{slot}"))?.filter(|&code| code != 0),
        }))
    }
}
