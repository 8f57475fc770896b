//! A runner's head and shoulders, in the colours that she will race in.

use egui::{Color32, Painter, Rect, Shape, Stroke, vec2};
use furlong_engine::Rules;

use crate::viewer::widgets::palette::{ON_ACCENT, rgb, tint};
use crate::viewer::widgets::{Colours, SilksPattern};

const SKIN: Color32 = rgb(0xFFE0CC);

/// `row` is her row on the card. `rect` is square.
pub fn portrait(painter: &Painter, rect: Rect, row: usize, rules: Rules) {
    let colours = Colours::new(row, 1, 1);
    painter.rect_filled(
        rect,
        rect.height() * 0.2,
        tint(colours.kit, if rules == Rules::Uma { 0.55 } else { 0.22 }),
    );
    // Points are in hundredths of the square, from its top left.
    let at = |[x, y]: [u8; 2]| rect.lerp_inside(vec2(x.into(), y.into()) / 100.0);
    let patch = |points: &[[u8; 2]], fill| {
        painter.add(Shape::convex_polygon(points.iter().copied().map(at).collect(), fill, Stroke::NONE));
    };
    let oval = |centre, [x, y]: [f32; 2], fill| {
        painter.add(Shape::ellipse_filled(at(centre), vec2(x, y) * rect.height() / 100.0, fill));
    };
    if rules == Rules::Classic {
        let sleeves = if colours.pattern == SilksPattern::Sleeves { colours.trim } else { colours.kit };
        patch(&[[12, 78], [20, 46], [34, 38], [34, 62], [24, 81]], sleeves);
        patch(&[[88, 78], [76, 81], [66, 62], [66, 38], [80, 46]], sleeves);
        patch(&[[31, 40], [42, 36], [58, 36], [69, 40], [67, 92], [33, 92]], colours.kit);
        match colours.pattern {
            SilksPattern::Sleeves => {}
            SilksPattern::Hoop => patch(&[[32, 57], [68, 57], [68, 71], [32, 71]], colours.trim),
            SilksPattern::Stripe => patch(&[[44, 36], [56, 36], [56, 92], [44, 92]], colours.trim),
            SilksPattern::Halves => patch(&[[50, 36], [58, 36], [69, 40], [67, 92], [50, 92]], colours.trim),
        }
        patch(&[[38, 29], [40, 17], [50, 11], [60, 17], [62, 29]], colours.kit);
        patch(&[[38, 26], [72, 26], [72, 30], [38, 30]], colours.trim);
        return;
    }
    patch(&[[26, 42], [25, 20], [31, 5], [41, 18], [45, 32]], colours.hair);
    patch(&[[74, 42], [55, 32], [59, 18], [69, 5], [75, 20]], colours.hair);
    patch(&[[23, 52], [77, 52], [81, 88], [19, 88]], colours.hair);
    oval([50, 50], [28.0, 26.0], colours.hair);
    patch(&[[20, 100], [28, 85], [43, 79], [57, 79], [72, 85], [80, 100]], colours.kit);
    patch(&[[41, 80], [59, 80], [50, 95]], colours.trim);
    oval([50, 59], [21.0, 21.0], SKIN);
    patch(&[[27, 54], [30, 38], [54, 32], [44, 48]], colours.hair);
    patch(&[[46, 32], [70, 38], [73, 54], [52, 47]], colours.hair);
    for x in [41, 59] {
        oval([x, 61], [3.2, 4.8], ON_ACCENT);
    }
}
