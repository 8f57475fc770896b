//! The search for the best three, and the members of the chosen team.

use egui::{Ui, vec2};
use furlong_analysis::fixture::TEAM_SIZE;
use furlong_analysis::plan::team::{TeamOdds, Teams};
use furlong_engine::Rules;
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, SkillBook};

use super::cup::{Cup, Pick};
use super::searching::{Depth, Searching, out_of_date};
use super::{Page, Planning, teams};
use crate::study::{Picks, TeamPlan};
use crate::viewer::stage::{ChangeRivals, Workspace};
use crate::viewer::widgets::controls::STAT_COLOURS;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Cell, Row};
use crate::viewer::widgets::{self, icon, list, page, portrait, words};

#[derive(Default)]
pub struct TeamPage {
    search: Option<Searching<TeamPlan, Teams>>,
    /// The id and the note of each runner that it was given, and the stable's revision.
    roster: (Vec<(String, String)>, u64),
    depth: Depth,
    /// A place in the list of teams.
    chosen: usize,
}

impl TeamPage {
    pub fn show(&mut self, [header, main, side]: [&mut Ui; 3], planning: &mut Planning) {
        let count = planning.stable.runners.as_ref().map_or(0, |stable| umas(stable).count());
        let start = (count >= TEAM_SIZE).then_some("Find the best three");
        if Searching::controls(self.search.as_mut(), header, &mut self.depth, start) {
            self.start(planning);
        }
        let Some(search) = &self.search else {
            widgets::empty(side, "No team yet", "Its members will be here, to pin, bar or buy skills for.");
            return first_steps(main, count, planning);
        };
        if search.basis != planning.basis() || self.roster.1 != planning.stable.revision {
            out_of_date(main);
        }
        let Some((plan, found)) = search.answer(main) else { return };
        let book = &search.basis.book;
        self.chosen = self.chosen.min(found.best.len() - 1);
        let clicked = page::scroll(main, "teams", |ui| teams::show(ui, plan, found, &mut self.chosen, book));
        let team = &found.best[self.chosen];
        let asked = page::scroll(side, "members", |ui| self.members(ui, (plan, team), book, planning));
        if let Some(race) = clicked.or(asked) {
            let seed = team.odds.batch.seed_of(race);
            let ace = (0..TEAM_SIZE).max_by_key(|&place| team.odds.runners[place].wins().hits).unwrap_or(0);
            planning.watch(plan.setup_on(&team.members, &seed, book), seed, ace);
        }
    }

    fn start(&mut self, planning: &Planning) {
        let Some(stable) = &planning.stable.runners else { return };
        let roster: Vec<Entry> = umas(stable).map(|index| stable.runner(index).clone()).collect();
        let ids: Vec<_> =
            umas(stable).map(|index| (stable.id(index).to_owned(), stable.note(index).to_owned())).collect();
        let with =
            |pick| (0..ids.len()).filter(|&row| planning.cup.pick_of(&ids[row].0) == Some(pick)).collect();
        let picks = Picks { pinned: with(Pick::Pinned), barred: with(Pick::Barred) };
        let effort = self.depth.effort();
        self.search = Some(Searching::start(
            planning.basis(),
            &planning.jobs,
            move |basis| {
                TeamPlan::new(&basis.cup.card(Vec::new()), roster, &picks, &basis.opposition(), &basis.book)
            },
            move |plan, report| plan.selection.search(effort, report),
        ));
        self.roster = (ids, planning.stable.revision);
        self.chosen = 0;
    }

    /// Returns a race to watch, if one is asked for.
    fn members(
        &self,
        ui: &mut Ui,
        (plan, team): (&TeamPlan, &TeamOdds),
        book: &SkillBook,
        planning: &mut Planning,
    ) -> Option<u64> {
        ui.spacing_mut().item_spacing.y = 6.0;
        for (place, &member) in team.members.iter().enumerate() {
            let (row, entry) = plan.member(member);
            let (id, note) = &self.roster.0[row];
            let buys = widgets::card(ui, |ui| {
                profile(ui, &entry, note, book);
                let wins = words::percent(team.odds.runners[place].wins().share());
                let adds = team.adds.map(|adds| format!(", and adds {} points", words::points(adds[place])));
                widgets::hint(ui, format!("She wins {wins}{}", adds.unwrap_or_default())).on_hover_text(
                    "What she adds is the win rate that the team loses if a no-hoper runs in her place.",
                );
                buttons(ui, &mut planning.cup, id)
            });
            if buys.inner {
                planning.list.shop_for(plan.card(&team.members).runners, place);
                *planning.page = Page::Shop;
            }
        }
        let [mut left, _] = page::line(ui, 28.0);
        let win = team.odds.side.wins.example;
        let watch =
            left.add_enabled(win.is_some(), widgets::primary_button(format!("{} Watch a win", icon::PLAY)));
        if left
            .button("Set up this race")
            .on_hover_text("Makes them the current field, with two rival teams")
            .clicked()
            && let Some(setup) =
                planning.notices.report(plan.setup_on(&team.members, &team.odds.batch.seed_of(0), book))
        {
            planning.draft.0 = setup.draft();
            planning.go_to(Workspace::Setup);
        }
        win.filter(|_| watch.clicked())
    }
}

/// The positions of the runners who are no horses.
fn umas(stable: &Stable) -> impl Iterator<Item = usize> {
    (0..stable.runners().len()).filter(|&index| stable.runner(index).rules() == Rules::Uma)
}

/// Her face, name, style and stats.
pub fn profile(ui: &mut Ui, entry: &Entry, note: &str, book: &SkillBook) {
    let mut head = Row::new(ui, 38.0, egui::Sense::hover(), || entry.name.clone());
    head.rest = head.response.rect;
    portrait(ui.painter(), head.left(38.0).square(), &book.appearance(entry), Rules::Uma);
    let style = words::style(entry.style.unwrap_or_default(), Rules::Uma);
    let detail = [style, &format!("{} skills", entry.skills.len()), note]
        .into_iter()
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(" · ");
    head.rest().after(2.0).name_over(&entry.name, &detail);
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), 28.0));
    let stats =
        entry.stats.unwrap_or_default().into_array().into_iter().zip(["Spd", "Sta", "Pow", "Guts", "Wit"]);
    for (((stat, name), colour), rect) in stats.zip(STAT_COLOURS).zip(page::split(line, [1.0; 5], 2.0)) {
        let cell = Cell::new(ui.painter(), rect).centred();
        cell.lowered(-7.0).write(name, widgets::font::text(10.0), colour);
        cell.lowered(7.0).write(stat.to_string(), widgets::font::bold(12.0), TEXT);
    }
}

/// Returns whether skills are to be bought for her.
fn buttons(ui: &mut Ui, cup: &mut Cup, id: &str) -> bool {
    let [mut left, mut right] = page::line(ui, 24.0);
    left.spacing_mut().item_spacing.x = 4.0;
    cup.pick_buttons(&mut left, &[id]);
    right.button("Buy skills").clicked()
}

/// What a search needs, each with a tick or a way to get it.
fn first_steps(ui: &mut Ui, runners: usize, planning: &mut Planning) {
    widgets::heading(ui, "Which three should you enter?");
    widgets::hint(
        ui,
        "Furlong races whole teams from your stable, in every style that suits each runner, so debuffers and \
         pacemakers can earn their place. You can drop any of these on the window.",
    );
    ui.add_space(6.0);
    let mut step = |is_done: bool, title: &str, detail: &str| {
        let (sign, colour) = if is_done { ("✓", GOOD) } else { (icon::ADD, ACCENT) };
        list::link(ui, sign, colour, title, detail)
    };
    let skills = planning.library.skills.game_data().map(|game| format!("{} skills", game.skill_count));
    let detail = skills.as_deref().unwrap_or("For the game's skills, characters and cups");
    if step(skills.is_some(), "Game data", detail) {
        planning.ask_for_game_data();
    }
    let has_team = runners >= TEAM_SIZE;
    let stable = format!("{runners} runners in the stable");
    let detail = if has_team { &stable } else { "A roster export or a spreadsheet, of three or more" };
    if step(has_team, "Your runners", detail) {
        if has_team { *planning.page = Page::Stable } else { planning.browse.files() }
    }
    let pool = planning.pool.rivals.as_ref().map(|rivals| format!("{} real rivals", rivals.len()));
    let detail = pool.as_deref().unwrap_or("A folder of captures. Without one, strong rivals are made up");
    if step(pool.is_some(), "Rivals", detail) {
        planning.rivals.write(ChangeRivals::ChooseFolder);
    }
}
