//! Hosting a cup: its programme, its board, and the next step. Whatever reads or changes a cup is a job,
//! since it may run a whole round.

mod broadcast;
mod form;
mod programme;
mod step;

use std::collections::BTreeSet;

use bevy::prelude::*;
use egui::Ui;
use furlong_formats::Result;
use furlong_formats::cup::{self, CupEntry, HostedCup, Intake};
use furlong_formats::verify::Verifiable;

use self::broadcast::OnAir;
use self::form::Form;
use self::step::Action;
use super::board::{Board, Pick, Role};
use super::{Page, parts};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{
    AwaitsEntries, Job, JobSlot, Jobs, Library, OpenEntries, OpenToVerify, Services, Stage, Step, Workspace,
};
use crate::viewer::widgets::controls::menu;
use crate::viewer::widgets::{self, icon, list, page, palette};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Cups>()
        .add_plugins(broadcast::plugin)
        .add_systems(OnEnter(Workspace::Host), |mut cups: ResMut<Cups>, services: Services| {
            cups.find(&services)
        })
        .add_systems(Update, (take_news, take_entries).chain().in_set(Step::Load))
        .add_ui(Slot::Resume, resume_row);
}

#[derive(Resource, Default)]
pub(super) struct Cups {
    /// The last one changed is first. `None` until they have been looked for.
    names: Option<Vec<String>>,
    open: Option<Hosting>,
    form: Form,
    work: JobSlot<Result<News>>,
    /// Entries that came while a job was running.
    arrived: Vec<Result<CupEntry>>,
}

/// What a job came to.
enum News {
    /// The name of each cup, and at the first look the last one changed.
    Found(Vec<Result<String>>, Option<Result<HostedCup>>),
    Created(HostedCup),
    Opened(HostedCup),
    /// The open cup after a step, which may have failed because another copy of the app had moved it on.
    Stepped(HostedCup, Result<()>),
    Admitted(HostedCup, Intake),
}

/// The cup on show, and what the host is in the middle of.
struct Hosting {
    hosted: HostedCup,
    message: String,
    /// The round on the board, or else the table.
    tab: Option<usize>,
    /// The races of the running round that have been shown to their end.
    seen: BTreeSet<usize>,
    on_air: Option<OnAir>,
    public: String,
    /// Why entries were refused, the latest first.
    refused: Vec<String>,
    is_asking_to_close: bool,
}

impl Hosting {
    fn new(hosted: HostedCup) -> Self {
        Self {
            message: hosted.message(),
            tab: hosted.running().map(|_| hosted.cup().rounds.len()),
            hosted,
            seen: BTreeSet::new(),
            on_air: None,
            public: String::new(),
            refused: Vec::new(),
            is_asking_to_close: false,
        }
    }

    /// Shows the cup as it now stands. What the host was in the middle of stays, unless it has moved on.
    fn catch_up(&mut self, hosted: HostedCup) {
        let progress = |hosted: &HostedCup| (hosted.step(), hosted.cup().rounds.len());
        if progress(&hosted) == progress(&self.hosted) {
            self.hosted = hosted
        } else {
            *self = Self::new(hosted)
        }
    }
}

impl Cups {
    fn find(&mut self, services: &Services) {
        if self.work.is_busy() {
            return;
        }
        let home = services.library.home.clone();
        let is_first_look = self.names.is_none();
        self.work.start(&services.jobs, move || {
            let names = HostedCup::names(&home);
            let latest = names.iter().flatten().next().filter(|_| is_first_look);
            let latest = latest.map(|name| HostedCup::open(&home, name));
            Ok(News::Found(names, latest))
        });
    }

    /// Takes a step on a copy of the open cup, which stays on show meanwhile.
    fn step(&mut self, jobs: &Jobs, step: impl FnOnce(&mut HostedCup) -> Result<()> + Send + 'static) {
        let Some(mut hosted) = self.open.as_ref().map(|open| open.hosted.clone()) else { return };
        self.work.start(jobs, move || {
            let outcome = step(&mut hosted);
            Ok(News::Stepped(hosted, outcome))
        });
    }

    fn header(&mut self, ui: &mut Ui, page: &mut Page, services: &Services) {
        let name = self.open.as_ref().map(|open| open.hosted.cup().terms.name.clone());
        let [mut left, mut right] = page.header(ui, name.as_deref().unwrap_or("A new cup"));
        if self.work.is_busy() {
            widgets::hint(&mut left, "Working…");
            right.disable();
        }
        if self.open.is_some() && right.button(format!("{} New cup", icon::ADD)).clicked() {
            self.open = None;
        }
        let Some(names) = self.names.as_ref().filter(|names| !names.is_empty()) else { return };
        let names = names.iter().map(|name| Some(name.as_str()));
        let label = |name: Option<&str>| name.unwrap_or("Your cups").to_owned();
        if let Some(chosen) = menu(&mut right, "cup", 150.0, name.as_deref(), names, label).flatten() {
            let home = services.library.home.clone();
            let chosen = chosen.to_owned();
            self.work.start(&services.jobs, move || HostedCup::open(&home, &chosen).map(News::Opened));
        }
    }
}

fn take_news(mut cups: ResMut<Cups>, mut services: Services) {
    let notices = &mut services.notices;
    let Some(news) = cups.work.finished().and_then(|news| notices.report(news)) else { return };
    match news {
        News::Found(names, latest) => {
            cups.names = Some(names.into_iter().filter_map(|name| notices.report(name)).collect());
            let latest = latest.and_then(|latest| notices.report(latest));
            cups.open = latest.map(Hosting::new).or(cups.open.take());
        }
        News::Created(hosted) => {
            cups.open = Some(Hosting::new(hosted));
            cups.form = Form::default();
            cups.find(&services);
        }
        News::Opened(hosted) => cups.open = Some(Hosting::new(hosted)),
        News::Stepped(hosted, outcome) => {
            notices.report(outcome);
            if let Some(open) = &mut cups.open {
                open.catch_up(hosted);
            }
        }
        News::Admitted(hosted, intake) => {
            notices.info(intake.words());
            let Some(open) = &mut cups.open else { return };
            open.catch_up(hosted);
            open.refused.retain(|old| !intake.refused.contains(old));
            open.refused.splice(..0, intake.refused);
        }
    }
}

/// The way back to a cup that is not over.
fn resume_row(InMut(ui): InMut<Ui>, mut latest: Local<Option<LatestCup>>, mut services: Services) {
    let latest = latest.get_or_insert_with(|| {
        let home = services.library.home.clone();
        LatestCup { reading: services.jobs.spawn(move || HostedCup::latest(&home)), unfinished: None }
    });
    if let Some(cup) = latest.reading.poll().flatten().filter(|cup| !cup.is_over()) {
        latest.unfinished = Some(cup.terms.name);
    }
    if let Some(name) = &latest.unfinished
        && list::link(ui, icon::FLAG, palette::ACCENT, name, "Go on hosting your cup")
    {
        services.go_to(Workspace::Host);
    }
}

struct LatestCup {
    reading: Job<Option<cup::Cup>>,
    unfinished: Option<String>,
}

fn take_entries(
    mut arrived: ResMut<Messages<OpenEntries>>,
    mut cups: ResMut<Cups>,
    mut awaits: ResMut<AwaitsEntries>,
    mut page: ResMut<Page>,
    workspace: Res<State<Workspace>>,
    mut services: Services,
) {
    let cups = &mut *cups;
    cups.arrived.extend(arrived.drain().flat_map(|entries| entries.0));
    let open = cups.open.as_ref().filter(|open| open.hosted.step() == cup::Step::Entries);
    awaits.0 = open.is_some() && *page == Page::Cup && *workspace == Workspace::Host;
    match open {
        _ if cups.arrived.is_empty() || cups.work.is_busy() => {}
        _ if cups.names.is_none() => cups.find(&services),
        None => {
            cups.arrived.clear();
            services
                .notices
                .error("This is an entry for a cup, and the one under Host is not open for entries.");
        }
        Some(open) => {
            let mut hosted = open.hosted.clone();
            let found = std::mem::take(&mut cups.arrived);
            let book = services.library.skills.clone();
            cups.work.start(&services.jobs, move || {
                hosted.admit(found, &book).map(|intake| News::Admitted(hosted, intake))
            });
            *page = Page::Cup;
            services.go_to(Workspace::Host);
        }
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut cups: ResMut<Cups>,
    mut page: ResMut<Page>,
    stage: Res<Stage>,
    mut to_verify: MessageWriter<OpenToVerify>,
    mut services: Services,
) {
    let cups = &mut *cups;
    let Library { home, skills } = services.library.clone();
    cups.header(ui, &mut page, &services);
    let Some(open) = &mut cups.open else {
        if cups.names.is_some()
            && let Some(terms) = cups.form.show(ui, &services.locked_draft(), &mut services.notices)
            && !cups.work.is_busy()
        {
            cups.work.start(&services.jobs, move || HostedCup::create(&home, terms).map(News::Created));
        }
        return;
    };

    let [mut left, mut middle, mut right] = page::panes(ui, [1.0, 2.1, 1.3]);
    programme::show(&mut left, &open.hosted);
    let cup = open.hosted.cup();
    let board = Board { cup, book: &skills, role: Role::Host(open.hosted.running(), &open.seen) };
    let picked = board
        .show(&mut middle, &mut open.tab, |ui| parts::export_menu(ui, cup, &skills, &mut services.save_as));
    let action = step::show(&mut right, open, &stage).or(picked.map(Action::Board));
    let Some(action) = action.filter(|_| !cups.work.is_busy()) else { return };
    match action {
        Action::AddFiles => services.browse.files(),
        Action::Close => cups.step(&services.jobs, HostedCup::close),
        Action::Start(public) => cups.step(&services.jobs, move |hosted| hosted.start(&public)),
        Action::Reveal => cups.step(&services.jobs, HostedCup::reveal),
        Action::Board(Pick::Withdraw(name)) => {
            cups.step(&services.jobs, move |hosted| hosted.withdraw(&name).map(drop))
        }
        Action::Board(Pick::Race(round, race)) => services.try_show(open.put_on_air(round, race)),
        Action::BackToBroadcast => services.go_to(Workspace::Watch),
        Action::Save => parts::save_cup(open.hosted.cup(), &mut services.save_as),
        Action::Verify => {
            _ = to_verify.write(OpenToVerify(Verifiable::Cup(open.hosted.cup().clone().into())))
        }
    }
}
