use egui::Key;
use furlong::viewer::stage::Viewport;
use furlong::viewer::workspaces::watch::Pane;
use strum::VariantArray;

use super::placed_lines;
use crate::harness::Harness;

fn picture(app: &Harness) -> egui::Rect {
    app.get::<Viewport>().rect().unwrap()
}

#[test]
fn one_key_hides_everything_but_the_picture() {
    let mut app = Harness::new();
    let docked = picture(&app);
    app.press(Key::H);
    assert_eq!(picture(&app).size(), egui::vec2(1280.0, 720.0));
    assert!(!app.sees("Target speed") && !app.sees("Play head"));
    app.press(Key::H);
    assert_eq!(picture(&app), docked);
}

#[test]
fn a_dragged_and_a_closed_panel_stay_so_in_the_next_run() {
    let mut app = Harness::new();
    let first = picture(&app);
    app.drag(app.find("Commentary").center(), first.left_center() + egui::vec2(first.width() / 4.0, 0.0));
    app.click("Close Order");
    let moved = picture(&app);
    assert!(moved.left() > first.left() + 100.0 && app.find("Commentary").left() < 100.0, "{moved}");
    app.wait(2.5);

    let mut next = app.another_copy();
    assert_eq!(picture(&next), moved);
    assert!(next.sees("Close Commentary") && !next.sees("Order"));
    for item in ["View", "Panels", "Order"] {
        next.click(item);
    }
    assert!(placed_lines(&next)[0].contains(", gap "));
    next.press(Key::Escape);
    next.click("View");
    next.click("Reset the layout");
    assert_eq!(picture(&next), first);
}

#[test]
fn a_panel_reopens_after_all_have_been_closed() {
    let mut app = Harness::new();
    for _ in 1..Pane::VARIANTS.len() {
        app.click("Close ");
    }
    assert_eq!(picture(&app).width(), 1280.0);
    for item in ["View", "Panels", "Target speed"] {
        app.click(item);
    }
    assert!(app.sees("Base speed") && picture(&app).width() < 1000.0);
}
