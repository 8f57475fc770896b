//! Planning a cup: the stable, the best three of it, and the best skills to buy.

mod basket;
mod cup;
mod offers;
mod runner;
mod searching;
mod shop;
mod stable;
mod stable_table;
mod team;
mod teams;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::Ui;
use furlong_engine::Seed;
use furlong_formats::stable::Stable;
use furlong_formats::{Setup, SkillBook};
use furlong_track::Track;
use strum::VariantArray;

use self::cup::{Cup, CupPane};
use self::offers::ShopList;
use self::searching::Basis;
use self::shop::ShopPage;
use self::stable::LoadedStable;
use self::stable_table::StablePage;
use self::team::TeamPage;
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{ChangeRivals, Remember, RivalPool, Services, ShowRace, Workspace};
use crate::viewer::widgets::palette::ACCENT;
use crate::viewer::widgets::{self, icon, list, page};

pub(super) fn plugin(app: &mut App) {
    app.remember::<Cup>("cup-plan")
        .remember::<ShopList>("skill-shop")
        .init_resource::<Page>()
        .init_resource::<Pages>()
        .init_resource::<LoadedStable>()
        .add_ui(Slot::Workspace(Workspace::Plan), show)
        .add_ui(Slot::Resume, resume_row);
}

#[derive(Resource, Clone, Copy, Default, PartialEq, strum::Display, VariantArray)]
enum Page {
    #[default]
    #[strum(to_string = "Best three")]
    Team,
    #[strum(to_string = "Skill shop")]
    Shop,
    Stable,
}

/// What each page keeps while another is open.
#[derive(Resource, Default)]
struct Pages {
    cup: CupPane,
    team: TeamPage,
    shop: ShopPage,
    stable: StablePage,
}

/// What the pages share.
#[derive(SystemParam, Deref, DerefMut)]
struct Planning<'w> {
    #[deref]
    services: Services<'w>,
    page: ResMut<'w, Page>,
    cup: ResMut<'w, Cup>,
    list: ResMut<'w, ShopList>,
    stable: ResMut<'w, LoadedStable>,
    pool: Res<'w, RivalPool>,

    rivals: MessageWriter<'w, ChangeRivals>,
}

impl Planning<'_> {
    fn book(&self) -> Arc<SkillBook> {
        self.library.skills.clone()
    }

    fn basis(&self) -> Basis {
        Basis { cup: self.cup.clone(), book: self.book(), rivals: self.pool.rivals.clone() }
    }

    /// Plays a race of a plan, following the runner in this row.
    fn watch(&mut self, setup: anyhow::Result<Setup>, seed: Seed, row: usize) {
        self.try_show(setup.map(|setup| ShowRace::run(setup, seed).following_row(row)));
    }

    /// Makes a change to the stable, and shows any error.
    fn change_stable<T>(
        &mut self,
        change: impl FnOnce(&mut Stable) -> furlong_formats::Result<T>,
    ) -> Option<T> {
        let result = self.stable.change(&self.services.library.home, change)?;
        self.notices.report(result)
    }
}

fn show(InMut(ui): InMut<Ui>, mut pages: ResMut<Pages>, mut planning: Planning) {
    let [mut left, mut right] = page::header(ui, "Plan a cup");
    widgets::tabs(&mut left, &mut *planning.page);
    planning.stable.refresh(&mut planning.services);
    let track: Option<Arc<Track>> = pages.cup.track(&planning);
    let Pages { cup, team, shop, stable } = &mut *pages;
    let page = *planning.page;
    match (page, track.as_ref()) {
        (Page::Team, Some(_)) => {
            let [mut side, mut teams, mut members] = page::panes(ui, [0.86, 2.0, 1.05]);
            cup.show(&mut side, &mut planning);
            team.show([&mut right, &mut teams, &mut members], &mut planning);
        }
        (Page::Shop, Some(track)) => {
            let [mut side, mut offers, mut basket] = page::panes(ui, [0.86, 1.25, 1.8]);
            cup.show(&mut side, &mut planning);
            shop.show([&mut right, &mut offers, &mut basket], track, &mut planning);
        }
        (Page::Stable, Some(track)) => stable.show(ui, &mut right, track, &mut planning),
        (_, None) => {
            let [mut side, mut rest] = page::panes(ui, [0.86, 3.05]);
            cup.show(&mut side, &mut planning);
            widgets::empty(&mut rest, "This cup's course is gone", "Choose another on the left.");
        }
    }
    if *planning.page != page {
        ui.ctx().request_repaint();
    }
}

fn resume_row(InMut(ui): InMut<Ui>, cup: Res<Cup>, mut services: Services) {
    if *cup != Cup::default()
        && list::link(ui, icon::FLAG, ACCENT, "Go on planning", cup.name.as_deref().unwrap_or("Your own cup"))
    {
        services.go_to(Workspace::Plan);
    }
}
