//! Three weights with tabular figures, our icons, and kana, all bundled. Kanji come from a system
//! font, which is looked for only once some text needs it.

use std::sync::{Arc, OnceLock};

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontDefinitions, FontFamily, FontId, FullOutput, Shape};

/// Japanese faces of Windows, macOS and Linux, best first.
const SYSTEM_FAMILIES: [&str; 11] = [
    "Yu Gothic UI",
    "Meiryo",
    "MS Gothic",
    "Microsoft YaHei",
    "Hiragino Sans",
    "Noto Sans CJK JP",
    "Noto Sans JP",
    "Source Han Sans JP",
    "IPAGothic",
    "TakaoGothic",
    "Droid Sans Fallback",
];

pub fn text(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn bold(size: f32) -> FontId {
    static FAMILY: OnceLock<FontFamily> = OnceLock::new();
    FontId::new(size, FAMILY.get_or_init(|| FontFamily::Name("bold".into())).clone())
}

/// Heavy and slanted, for titles and the big figures of the broadcast.
pub fn display(size: f32) -> FontId {
    static FAMILY: OnceLock<FontFamily> = OnceLock::new();
    FontId::new(size, FAMILY.get_or_init(|| FontFamily::Name("display".into())).clone())
}

pub(super) fn install(context: &Context) {
    let bundled: [(&str, &'static [u8]); 5] = [
        ("text", include_bytes!("../../../assets/fonts/text.otf")),
        ("bold", include_bytes!("../../../assets/fonts/bold.otf")),
        ("display", include_bytes!("../../../assets/fonts/display.otf")),
        ("icons", include_bytes!("../../../assets/fonts/icons.ttf")),
        ("kana", include_bytes!("../../../assets/fonts/kana.otf")),
    ];
    // egui's own fonts stay behind ours, for Cyrillic, emoji and fixed-width text.
    let mut fonts = FontDefinitions::default();
    fonts
        .font_data
        .extend(bundled.map(|(name, bytes)| (name.to_owned(), Arc::new(FontData::from_static(bytes)))));
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (font, face) in [(text(0.0), "text"), (bold(0.0), "bold"), (display(0.0), "display")] {
        let faces = [face, "icons", "kana"].map(str::to_owned).into_iter().chain(fallbacks.clone());
        fonts.families.insert(font.family, faces.collect());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().push("kana".to_owned());
    context.set_fonts(fonts);
    context.add_plugin(KanjiWatch);
}

/// Brings in the system font by the next pass if `text` needs it. Any text that is drawn does the
/// same a frame late, so this is only for text that must be right in its first frame.
pub fn prepare(context: &Context, text: &str) {
    static SYSTEM_FONT: OnceLock<Option<FontData>> = OnceLock::new();
    let is_unbundled = |sign: char| matches!(sign, '\u{3100}'..='\u{D7FF}' | '\u{F900}'..='\u{FAFF}');
    if text.is_ascii() || !text.chars().any(is_unbundled) {
        return;
    }
    let Some(font) = SYSTEM_FONT.get_or_init(find_system_font) else { return };
    if context.data_mut(|data| std::mem::replace(data.get_temp_mut_or("kanji".into(), false), true)) {
        return;
    }
    let families = [FontFamily::Proportional, FontFamily::Monospace, bold(0.0).family, display(0.0).family]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    context.add_font(FontInsert::new("system", font.clone(), families.into()));
    context.request_repaint();
}

fn find_system_font() -> Option<FontData> {
    let mut installed = fontdb::Database::new();
    installed.load_system_fonts();
    let families = SYSTEM_FAMILIES.map(fontdb::Family::Name);
    let face = installed.query(&fontdb::Query { families: &families, ..Default::default() })?;
    // Leaked, because egui copies owned font bytes each time it rebuilds its atlas.
    installed.with_face_data(face, |bytes, index| FontData {
        index,
        ..FontData::from_static(bytes.to_vec().leak())
    })
}

/// Looks through each frame's text for signs that the bundled fonts lack.
struct KanjiWatch;

impl egui::Plugin for KanjiWatch {
    fn debug_name(&self) -> &'static str {
        "kanji watch"
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        for clipped in &output.shapes {
            if let Shape::Text(shape) = &clipped.shape {
                prepare(context, shape.galley.text());
            }
        }
    }
}
