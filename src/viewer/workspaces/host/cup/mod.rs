//! Hosting a cup: its programme, its board, and the next step.

mod broadcast;
mod form;
mod programme;
mod step;

use std::collections::BTreeSet;

use bevy::prelude::*;
use egui::Ui;
use furlong_formats::Home;
use furlong_formats::cup::{self, HostedCup};
use furlong_formats::verify::Verifiable;

use self::broadcast::OnAir;
use self::form::Form;
use self::step::Action;
use super::board::{Board, Pick, Role};
use super::{Page, parts};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{
    AwaitsEntries, Browse, Drafting, Library, Notices, OpenEntries, OpenToVerify, SaveAs, ShowRace, Stage,
    Step, Workspace,
};
use crate::viewer::widgets::controls::menu;
use crate::viewer::widgets::{icon, list, page, palette};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Cups>()
        .add_plugins(broadcast::plugin)
        .add_systems(OnEnter(Workspace::Host), find_cups)
        .add_systems(Update, take_entries.in_set(Step::Load))
        .add_ui(Slot::Resume, resume_row);
}

#[derive(Resource, Default)]
pub(super) struct Cups {
    /// The last one changed is first. `None` until they have been looked for.
    names: Option<Vec<String>>,
    open: Option<Hosting>,
    form: Form,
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

    /// Takes a step, and shows the cup as it then stands.
    fn advance(
        mut self,
        notices: &mut Notices,
        step: impl FnOnce(&mut HostedCup) -> furlong_formats::Result<()>,
    ) -> Self {
        let before = (self.hosted.step(), self.hosted.cup().rounds.len());
        notices.report(step(&mut self.hosted));
        if before == (self.hosted.step(), self.hosted.cup().rounds.len()) {
            self
        } else {
            Self::new(self.hosted)
        }
    }
}

impl Cups {
    fn find(&mut self, home: &Home, notices: &mut Notices) {
        let is_first_look = self.names.is_none();
        let names: Vec<_> =
            HostedCup::names(home).into_iter().filter_map(|name| notices.report(name)).collect();
        if let Some(latest) = names.first().filter(|_| is_first_look) {
            self.open = notices.report(HostedCup::open(home, latest)).map(Hosting::new);
        }
        self.names = Some(names);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.names.as_ref().is_none_or(Vec::is_empty)
    }

    fn header(&mut self, ui: &mut Ui, page: &mut Page, home: &Home, notices: &mut Notices) {
        let name = self.open.as_ref().map(|open| open.hosted.cup().terms.name.clone());
        let [_, mut right] = page.header(ui, name.as_deref().unwrap_or("A new cup"));
        if self.open.is_some() && right.button(format!("{} New cup", icon::ADD)).clicked() {
            self.open = None;
        }
        let names = self.names.iter().flatten().map(|name| Some(name.as_str()));
        let label = |name: Option<&str>| name.unwrap_or("Your cups").to_owned();
        if !self.is_empty()
            && let Some(Some(chosen)) = menu(&mut right, "cup", 150.0, name.as_deref(), names, label)
        {
            self.open = notices.report(HostedCup::open(home, chosen)).map(Hosting::new);
        }
    }
}

pub(super) fn find_cups(mut cups: ResMut<Cups>, library: Res<Library>, mut notices: ResMut<Notices>) {
    cups.find(&library.home, &mut notices);
}

/// The way back to a cup that is not over.
fn resume_row(
    InMut(ui): InMut<Ui>,
    mut unfinished: Local<Option<Option<String>>>,
    library: Res<Library>,
    mut workspace: ResMut<NextState<Workspace>>,
) {
    let latest = || HostedCup::latest(&library.home).filter(|cup| !cup.is_over()).map(|cup| cup.terms.name);
    if let Some(name) = unfinished.get_or_insert_with(latest)
        && list::link(ui, icon::FLAG, palette::ACCENT, name, "Go on hosting your cup")
    {
        workspace.set(Workspace::Host);
    }
}

fn take_entries(
    mut arrived: ResMut<Messages<OpenEntries>>,
    mut cups: ResMut<Cups>,
    mut awaits: ResMut<AwaitsEntries>,
    mut page: ResMut<Page>,
    mut notices: ResMut<Notices>,
    mut next: ResMut<NextState<Workspace>>,
    workspace: Res<State<Workspace>>,
    library: Res<Library>,
) {
    let found: Vec<_> = arrived.drain().flat_map(|entries| entries.0).collect();
    if !found.is_empty() && cups.names.is_none() {
        cups.find(&library.home, &mut notices);
    }
    let open = cups.open.as_mut().filter(|open| open.hosted.step() == cup::Step::Entries);
    awaits.0 = open.is_some() && *page == Page::Cup && *workspace == Workspace::Host;
    match open {
        _ if found.is_empty() => {}
        None => notices.error("This is an entry for a cup, and the one under Host is not open for entries."),
        Some(open) => {
            if let Some(intake) = notices.report(open.hosted.admit(found, &library.skills)) {
                notices.info(intake.words());
                open.refused.retain(|old| !intake.refused.contains(old));
                open.refused.splice(..0, intake.refused);
            }
            *page = Page::Cup;
            next.set(Workspace::Host);
        }
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut cups: ResMut<Cups>,
    mut page: ResMut<Page>,
    mut drafting: Drafting,
    stage: Res<Stage>,
    mut browse: ResMut<Browse>,
    mut save_as: ResMut<SaveAs>,
    mut notices: ResMut<Notices>,
    mut races: MessageWriter<ShowRace>,
    mut to_verify: MessageWriter<OpenToVerify>,
    mut workspace: ResMut<NextState<Workspace>>,
) {
    let Library { home, skills } = drafting.library.clone();
    cups.header(ui, &mut page, &home, &mut notices);
    let Some(mut open) = cups.open.take() else {
        let terms = cups.form.show(ui, &mut drafting, &mut notices);
        if let Some(hosted) = terms.and_then(|terms| notices.report(HostedCup::create(&home, terms))) {
            (cups.open, cups.form) = (Some(Hosting::new(hosted)), Form::default());
            cups.find(&home, &mut notices);
        }
        return;
    };
    let [mut left, mut middle, mut right] = page::panes(ui, [1.0, 2.1, 1.3]);
    programme::show(&mut left, &open.hosted);
    let cup = open.hosted.cup();
    let board = Board { cup, book: &skills, role: Role::Host(open.hosted.running(), &open.seen) };
    let picked =
        board.show(&mut middle, &mut open.tab, |ui| parts::export_menu(ui, cup, &skills, &mut save_as));
    match step::show(&mut right, &mut open, &stage).or(picked.map(Action::Board)) {
        Some(Action::AddFiles) => browse.files(),
        Some(Action::Close) => open = open.advance(&mut notices, HostedCup::close),
        Some(Action::Start(public)) => open = open.advance(&mut notices, |hosted| hosted.start(&public)),
        Some(Action::Reveal) => open = open.advance(&mut notices, HostedCup::reveal),
        Some(Action::BackToBroadcast) => workspace.set(Workspace::Watch),
        Some(Action::Board(Pick::Withdraw(name))) => {
            open = open.advance(&mut notices, |hosted| hosted.withdraw(&name).map(drop));
        }
        Some(Action::Board(Pick::Race(round, race))) => {
            races.write_batch(notices.report(open.put_on_air(round, race)));
        }
        Some(Action::Save) => parts::save_cup(open.hosted.cup(), &mut save_as),
        Some(Action::Verify) => {
            _ = to_verify.write(OpenToVerify(Verifiable::Cup(open.hosted.cup().clone().into())))
        }
        None => {}
    }
    cups.open = Some(open);
}
