//! The app, in floors. Each imports only from those below it, and a test holds them to that.

pub mod export;
pub mod shell;
pub mod stage;
pub mod staging;
pub mod views;
pub mod widgets;
pub mod workspaces;

/// The whole app. Menu items appear in this order.
pub const FLOORS: stage::Floors = stage::Floors(|app| {
    app.add_plugins((stage::plugin, staging::plugin, views::plugin));
    app.add_plugins((workspaces::plugin, export::plugin, shell::plugin));
});
