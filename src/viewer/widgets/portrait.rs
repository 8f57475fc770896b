//! A runner's head and shoulders, as she will race.

use egui::{Color32, Painter, Rect, Shape, Stroke, vec2};
use furlong_engine::Rules;
use furlong_formats::look::{Accessory, Appearance, Ears, HairStyle, Markings, Silks};

use super::palette::{ACCENT, ON_ACCENT, tint};
use super::{coat_colours, look_colour};

/// `rect` is square.
pub fn portrait(painter: &Painter, rect: Rect, look: &Appearance, rules: Rules) {
    let backdrop = tint(look_colour(look.main).lerp_to_gamma(Color32::WHITE, 0.35), 0.55);
    painter.rect_filled(rect, rect.height() * 0.2, backdrop);
    let square = Square { painter, rect };
    match rules {
        Rules::Uma => square.girl(look),
        Rules::Classic => square.horse_and_silks(look),
    }
}

/// Takes a square of `ui` for it, and gives that square.
pub fn add_portrait(ui: &mut egui::Ui, side: f32, look: &Appearance, rules: Rules) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(side, side));
    portrait(ui.painter(), rect, look, rules);
    rect
}

/// Draws in hundredths of a square, from its top left.
struct Square<'a> {
    painter: &'a Painter,
    rect: Rect,
}

impl Square<'_> {
    fn at(&self, [x, y]: [u8; 2]) -> egui::Pos2 {
        self.rect.lerp_inside(vec2(x.into(), y.into()) / 100.0)
    }

    fn patch(&self, points: &[[u8; 2]], fill: Color32) {
        let points = points.iter().map(|&point| self.at(point)).collect();
        self.painter.add(Shape::convex_polygon(points, fill, Stroke::NONE));
    }

    /// A patch on the left, and its reflection.
    fn pair(&self, points: &[[u8; 2]], fill: Color32) {
        self.patch(points, fill);
        self.patch(&points.iter().rev().map(|&[x, y]| [100 - x, y]).collect::<Vec<_>>(), fill);
    }

    fn oval(&self, centre: [u8; 2], radii: [u8; 2], fill: Color32) {
        let radii = self.at(radii) - self.rect.min;
        self.painter.add(Shape::ellipse_filled(self.at(centre), radii, fill));
    }

    fn girl(&self, look: &Appearance) {
        let [hair, main, trim, skin, eyes] =
            [look.hair, look.main, look.trim, look.skin, look.eyes].map(look_colour);
        let fur = if look.ears == Ears::Covers { main } else { hair };
        self.pair(&[[26, 42], [25, 20], [31, 5], [41, 18], [45, 32]], fur);
        match look.hair_style {
            HairStyle::Long => self.patch(&[[23, 52], [77, 52], [83, 96], [17, 96]], hair),
            HairStyle::Bob => self.patch(&[[22, 52], [78, 52], [76, 78], [24, 78]], hair),
            HairStyle::Spiky => self.pair(&[[24, 50], [36, 66], [12, 74]], hair),
            HairStyle::Ponytail => self.patch(&[[70, 32], [88, 42], [90, 84], [76, 60]], hair),
            HairStyle::Bunches => self.pair(&[[26, 36], [22, 62], [8, 90], [10, 48]], hair),
            HairStyle::Plait => self.oval([75, 76], [7, 18], hair),
            HairStyle::Buns => [19, 81].into_iter().for_each(|x| self.oval([x, 42], [10, 10], hair)),
        }
        self.oval([50, 50], [28, 26], hair);
        self.patch(&[[20, 100], [28, 85], [43, 79], [57, 79], [72, 85], [80, 100]], main);
        self.patch(&[[41, 80], [59, 80], [50, 95]], trim);
        self.oval([50, 59], [21, 21], skin);
        self.patch(&[[27, 54], [30, 38], [54, 32], [44, 48]], hair);
        self.patch(&[[46, 32], [70, 38], [73, 54], [52, 47]], hair);
        if look.markings.on_face() {
            self.patch(&[[49, 29], [55, 37], [49, 51], [44, 37]], Color32::WHITE);
        }
        for x in [41, 59] {
            self.oval([x, 61], [4, 5], eyes.lerp_to_gamma(ON_ACCENT, 0.35));
        }
        match look.ears {
            Ears::LeftRibbon => self.oval([68, 28], [9, 5], main),
            Ears::RightRibbon => self.oval([32, 28], [9, 5], main),
            Ears::Bare | Ears::Covers => {}
        }
        match look.accessory {
            Accessory::Band => self.pair(&[[26, 37], [50, 25], [50, 30], [27, 42]], trim),
            Accessory::Hat => self.patch(&[[44, 13], [57, 13], [60, 27], [41, 27]], main),
            Accessory::Flower => self.oval([29, 42], [6, 6], Color32::WHITE),
            Accessory::Clips => self.patch(&[[28, 41], [38, 44], [37, 49], [27, 46]], main),
            Accessory::Crown => self.pair(&[[42, 14], [54, 27], [43, 27]], ACCENT),
            Accessory::Nothing => {}
        }
    }

    fn horse_and_silks(&self, look: &Appearance) {
        let [coat, mane] = coat_colours(look.coat);
        let [main, trim] = [look.main, look.trim].map(look_colour);
        self.pair(
            &[[4, 100], [9, 66], [24, 58], [24, 100]],
            if look.silks == Silks::Sleeves { trim } else { main },
        );
        self.patch(&[[22, 58], [78, 58], [78, 100], [22, 100]], main);
        match look.silks {
            Silks::Plain | Silks::Sleeves => {}
            Silks::Hoop => self.patch(&[[22, 78], [78, 78], [78, 91], [22, 91]], trim),
            Silks::Stripe => self.patch(&[[42, 58], [58, 58], [58, 100], [42, 100]], trim),
            Silks::Halves => self.patch(&[[50, 58], [78, 58], [78, 100], [50, 100]], trim),
        }
        self.pair(&[[33, 26], [32, 5], [45, 19]], coat);
        self.patch(&[[32, 34], [37, 18], [63, 18], [68, 34], [59, 74], [41, 74]], coat);
        self.oval([50, 73], [11, 9], coat.lerp_to_gamma(ON_ACCENT, 0.5));
        if look.markings.on_face() {
            let tip = if look.markings == Markings::Star { 43 } else { 68 };
            self.patch(&[[50, 26], [55, 35], [50, tip], [45, 35]], Color32::WHITE);
        }
        self.patch(&[[43, 15], [57, 15], [50, 29]], mane);
        for x in [37, 63] {
            self.oval([x, 38], [3, 4], ON_ACCENT);
        }
    }
}
