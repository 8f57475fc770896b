//! The course designer: a plan and a profile to drag, figures to type, and what they do to racing.

mod files;
mod inspector;
mod plan;
mod preview;
mod profile;
mod racing;
mod readout;
mod session;
mod toolbar;

use std::sync::LazyLock;

use bevy::prelude::*;
use egui::{Rect, Ui};
use furlong_formats::Card;

pub use self::racing::BatchSize;
pub use self::session::Session;
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Stage, Workspace};
use crate::viewer::widgets::page;
use crate::viewer::widgets::palette::{BACKDROP, PANEL};

const HEADER_HEIGHT: f32 = 52.0;
const GAP: f32 = 8.0;
const READOUT_HEIGHT: f32 = 58.0;

pub(super) fn plugin(app: &mut App) {
    let session = Session::beside(app.world().resource::<Stage>().track());
    let slot = Slot::Workspace(Workspace::Designer);
    app.insert_resource(session)
        .init_resource::<Panes>()
        .add_plugins((files::plugin, racing::plugin))
        .add_systems(OnEnter(Workspace::Designer), follow_the_stage)
        .add_ui(slot, lay_out)
        .add_ui(slot, toolbar::show)
        .add_ui(slot, inspector::show)
        .add_ui(slot, plan::show)
        .add_ui(slot, profile::show)
        .add_ui(slot, readout::show)
        .add_ui(slot, preview::show)
        .add_ui(slot, racing::show)
        .add_ui(slot, end_gesture);
}

/// Where each part of the workspace goes this frame.
#[derive(Resource)]
struct Panes {
    /// Whether the 3D picture has the middle of the window, and the plan the corner.
    picture_is_large: bool,
    header: Rect,
    inspector: Rect,
    plan: Rect,
    readout: Rect,
    profile: Rect,
    picture: Rect,
    racing: Rect,
}

impl Default for Panes {
    fn default() -> Self {
        let [header, inspector, plan, readout, profile, picture, racing] = [Rect::ZERO; 7];
        Self { picture_is_large: false, header, inspector, plan, readout, profile, picture, racing }
    }
}

impl Panes {
    fn within(&self, page: Rect) -> Self {
        let picture_is_large = self.picture_is_large;
        let (header, body) = page.split_top_bottom_at_y(page.top() + HEADER_HEIGHT);
        let body = Rect::from_min_max(body.min + egui::vec2(GAP, 0.0), body.max - egui::vec2(GAP, GAP));
        let sides = [(body.width() * 0.22).clamp(270.0, 320.0), (body.width() * 0.25).clamp(270.0, 440.0)];
        let middle_width = (body.width() - sides[0] - sides[1]).max(120.0);
        let [inspector, middle, right] = page::split(body, [sides[0], middle_width, sides[1]], GAP);
        let cut = |rect: Rect, y: f32| {
            let y = y.max(rect.top() + 20.0).round();
            (rect.with_max_y(y), Rect::from_x_y_ranges(rect.x_range(), y + GAP..=rect.bottom().max(y + 30.0)))
        };
        let (upper, profile) = cut(middle, middle.bottom() - (middle.height() * 0.31).clamp(160.0, 260.0));
        let (large, readout) = cut(upper, upper.bottom() - READOUT_HEIGHT - GAP);
        let (small, racing) = cut(right, right.top() + (right.width() * 0.62).min(right.height() * 0.34));
        let (plan, picture) = if picture_is_large { (small, large) } else { (large, small) };
        Self { picture_is_large, header, inspector, plan, readout, profile, picture, racing }
    }
}

fn lay_out(InMut(ui): InMut<Ui>, mut panes: ResMut<Panes>) {
    let page = ui.available_rect_before_wrap();
    *panes = panes.within(page);
    // The 3D picture is drawn under the panels, so the backdrop leaves a hole for it.
    let hole = panes.picture;
    let beside = Rect::from_x_y_ranges(page.x_range(), hole.y_range());
    let around = [
        page.with_max_y(hole.top()),
        page.with_min_y(hole.bottom()),
        beside.with_max_x(hole.left()),
        beside.with_min_x(hole.right()),
    ];
    for rect in around {
        ui.painter().rect_filled(rect, 0.0, BACKDROP);
    }
}

static DEMO: LazyLock<Card> = LazyLock::new(Card::demo);

/// Whom a design is raced with. The two builds of a link are no field, so the demo's runners stand in.
fn field(current: &Card) -> &Card {
    if current.source.is_pair { &DEMO } else { current }
}

/// Paints a pane, and gives the room inside it.
fn pane(ui: &mut Ui, rect: Rect) -> Ui {
    ui.painter().rect_filled(rect, 10.0, PANEL);
    let mut inside = page::within(ui, rect.shrink2(egui::vec2(12.0, 10.0)));
    inside.shrink_clip_rect(rect.shrink(1.0));
    inside
}

/// Until the user has begun on something, the designer opens on the course that is being watched.
fn follow_the_stage(mut session: ResMut<Session>, stage: Res<Stage>) {
    if session.is_untouched {
        session.take_over(Session::beside(stage.track()));
    }
}

/// A drag, or a spell of typing, is one step to undo.
fn end_gesture(InMut(ui): InMut<Ui>, mut session: ResMut<Session>) {
    if !ui.input(|input| input.pointer.any_down()) && ui.memory(|memory| memory.focused().is_none()) {
        session.settle();
    }
}
