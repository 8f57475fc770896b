//! The whole app, driven as a user drives it: by pointer and keys, at whatever is written on the screen.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use furlong::viewer::FLOORS;
use furlong::viewer::shell::{Offscreen, Screen, UiInput};
use furlong::viewer::stage::{
    Egui, Launch, Library, Notices, PlayHead, Settings, Severity, Stage, Workspace,
};
use furlong_formats::{Card, Home, Race, Setup, SkillBook};
use image::RgbaImage;
use tempfile::TempDir;

pub const FRAME: Duration = Duration::from_millis(20);
pub const SCREEN: Screen = Screen { size_px: uvec2(1280, 720), scale: 1.0 };

/// The demo card, run on this seed.
pub fn demo_race(seed: u64) -> Race {
    Race::run(demo_setup(), seed.into()).unwrap()
}

pub fn demo_setup() -> Setup {
    Card::demo().lock(&SkillBook::builtin()).unwrap()
}

/// It starts paused at the gate, in the Watch workspace, with an empty user's folder of its own.
pub struct Harness {
    pub app: Offscreen,
    home: Arc<TempDir>,
}

impl Default for Harness {
    fn default() -> Self {
        Self::new()
    }
}

impl Harness {
    /// The demo race with no renderer, which is far cheaper. Use this unless the test looks at pixels.
    pub fn new() -> Self {
        Self::showing(demo_race(1))
    }

    pub fn showing(race: Race) -> Self {
        Self::start(race, Arc::new(TempDir::new().unwrap()), |launch| {
            Offscreen::without_renderer(launch, SCREEN)
        })
    }

    pub fn rendering(race: Race, screen: Screen) -> Self {
        Self::start(race, Arc::new(TempDir::new().unwrap()), |launch| Offscreen::new(launch, screen).unwrap())
    }

    /// Another copy of the app on the same user's folder.
    pub fn another_copy(&self) -> Self {
        Self::start(demo_race(1), self.home.clone(), |launch| Offscreen::without_renderer(launch, SCREEN))
    }

    fn start(race: Race, home: Arc<TempDir>, make: impl FnOnce(Launch) -> Offscreen) -> Self {
        let library = Library { skills: Arc::new(SkillBook::builtin()), home: Home::at(home.path()) };
        let app = make(Launch {
            floors: FLOORS,
            stage: Stage::new(race),
            library,
            settings: Settings::Saved,
            opening: default(),
        });
        let mut harness = Self { app, home };
        harness.get::<Egui>().enable_accesskit();
        harness.get::<Egui>().add_plugin(Seen::default());
        harness.get_mut::<furlong::viewer::stage::View>().bypass_change_detection().ceremony = false;
        harness.settle();
        harness
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn get<T: Resource>(&self) -> &T {
        self.app.world().resource()
    }

    pub fn get_mut<T: Resource<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, T> {
        self.app.world_mut().resource_mut()
    }

    pub fn send<M: Message>(&mut self, message: M) {
        self.app.world_mut().write_message(message);
        self.settle();
    }

    /// Runs frames, with no time passing, until the layout is still and every background job has ended.
    pub fn settle(&mut self) {
        self.app.settle();
    }

    /// Lets this much time pass, frame by frame.
    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / FRAME.as_secs_f32()).round() as u32 {
            self.app.step_undrawn(FRAME);
        }
    }

    pub fn seek(&mut self, time_s: f32) {
        self.get_mut::<PlayHead>().seek(time_s);
        self.settle();
    }

    pub fn time(&self) -> f32 {
        self.get::<PlayHead>().time()
    }

    pub fn workspace(&self) -> Workspace {
        **self.get::<State<Workspace>>()
    }

    /// Clicks the workspace's tab.
    pub fn open(&mut self, workspace: Workspace) {
        let is_tab = |(text, rect): &(String, Rect)| *text == workspace.to_string() && rect.top() < 30.0;
        self.click_at(self.texts().into_iter().find(is_tab).expect("it has no tab").1.center());
    }

    /// Draws a frame. Needs [`Self::rendering`].
    pub fn picture(&mut self) -> RgbaImage {
        self.app.step(Duration::ZERO);
        self.app.picture().unwrap()
    }

    /// The error toasts on show.
    pub fn errors(&self) -> Vec<&str> {
        let errors = self.get::<Notices>().iter().filter(|notice| notice.severity == Severity::Error);
        errors.map(|notice| notice.text.as_str()).collect()
    }

    /// Runs one frame with these events, and does not wait for jobs that they start.
    pub fn input(&mut self, events: impl IntoIterator<Item = Event>) {
        self.get_mut::<UiInput>().raw.events.extend(events);
        self.app.step_undrawn(Duration::ZERO);
    }

    pub fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.input([Event::ModifiersChanged(modifiers), event(true)]);
        self.input([event(false), Event::ModifiersChanged(Modifiers::NONE)]);
        self.settle();
    }

    /// Replaces the text of the field that has the focus.
    pub fn type_over(&mut self, text: &str) {
        self.press_with(Modifiers::COMMAND, Key::A);
        self.input([Event::Text(text.to_owned())]);
        self.settle();
    }

    pub fn paste(&mut self, text: impl ToString) {
        self.input([Event::Paste(text.to_string())]);
        self.settle();
    }

    pub fn drop_file(&mut self, path: impl Into<PathBuf>) {
        self.get_mut::<UiInput>().raw.dropped_files.push(Arc::new(Dropped(path.into())));
        self.settle();
    }

    /// Clicks what [`Self::find`] finds.
    #[track_caller]
    pub fn click(&mut self, text: &str) {
        self.click_at(self.find(text).center());
    }

    /// Clicks a button, and gives what it copied.
    #[track_caller]
    pub fn copy_with(&mut self, button: &str) -> String {
        self.click(button);
        self.get::<Egui>().with_plugin(|seen: &mut Seen| std::mem::take(&mut seen.clipboard)).unwrap()
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.drag(at, at);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_without_settling(from, to);
        self.settle();
    }

    /// For looking at a background job while it runs.
    pub fn drag_without_settling(&mut self, from: Pos2, to: Pos2) {
        let modifiers = Modifiers::NONE;
        let button =
            |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        // On egui's clock alone, so that no two clicks make a double click and the race stays where it is.
        *self.get_mut::<UiInput>().raw.time.get_or_insert(0.0) += 1.0;
        self.input([Event::PointerMoved(from)]);
        self.input([button(from, true)]);
        if from != to {
            for share in [0.25, 0.5, 1.0] {
                self.input([Event::PointerMoved(from.lerp(to, share))]);
            }
        }
        self.input([button(to, false)]);
    }

    /// Every widget's label or value, and every text that was painted, with its place. Later ones are on top.
    pub fn texts(&self) -> Vec<(String, Rect)> {
        self.get::<Egui>().with_plugin(|seen: &mut Seen| seen.texts.clone()).unwrap()
    }

    /// Whether any text on the screen contains this.
    pub fn sees(&self, text: &str) -> bool {
        self.texts().iter().any(|(seen, _)| seen.contains(text))
    }

    /// The topmost text that is exactly this, icons aside, or else the topmost that contains it.
    #[track_caller]
    pub fn find(&self, text: &str) -> Rect {
        let texts = self.texts();
        let is_padding = |sign: char| sign.is_whitespace() || ('\u{E000}'..='\u{F8FF}').contains(&sign);
        let exact = texts.iter().rfind(|(seen, _)| seen.trim_matches(is_padding) == text);
        match exact.or_else(|| texts.iter().rfind(|(seen, _)| seen.contains(text))) {
            Some((_, rect)) => *rect,
            None => panic!("no {text:?} among {:?}", texts.iter().map(|seen| &seen.0).collect::<Vec<_>>()),
        }
    }
}

/// The texts of the last frame, and the last that was copied.
#[derive(Default)]
struct Seen {
    texts: Vec<(String, Rect)>,
    clipboard: String,
}

impl egui::Plugin for Seen {
    fn debug_name(&self) -> &'static str {
        "seen"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard.clone_from(text);
            }
        }
        self.texts.clear();
        let nodes = output.platform_output.accesskit_update.iter().flat_map(|tree| &tree.nodes);
        for (_, node) in nodes.filter(|(_, node)| node.role() != egui::accesskit::Role::TextRun) {
            if let Some((text, bounds)) = node.label().or(node.value()).zip(node.bounds()) {
                let [x0, y0, x1, y1] = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge as f32);
                self.texts.push((text.to_owned(), Rect::from_x_y_ranges(x0..=x1, y0..=y1)));
            }
        }
        // The tree comes in no fixed order.
        self.texts.sort_by_key(|(_, rect)| (rect.top() as i32, rect.left() as i32));
        for clipped in &output.shapes {
            self.note_painted(&clipped.shape, clipped.clip_rect);
        }
    }
}

impl Seen {
    fn note_painted(&mut self, shape: &egui::Shape, clip: Rect) {
        match shape {
            egui::Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.note_painted(shape, clip)),
            egui::Shape::Text(text) if text.visual_bounding_rect().intersects(clip) => {
                self.texts.push((text.galley.text().to_owned(), text.visual_bounding_rect().intersect(clip)));
            }
            _ => {}
        }
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
