use crate::viewer::watch::Desk;
pub(in crate::viewer::watch) fn photo_finish(_ui: &mut egui::Ui, _desk: &mut Desk) {}
