use serde::{Deserialize, Serialize};

word_enum! {
    /// The going.
    Ground { #[default] Firm = 1, Good, Soft, Heavy }
}
word_enum!(Weather { #[default] Sunny = 1, Cloudy, Rainy, Snowy });
word_enum!(Season { #[default] Spring = 1, Summer, Autumn, Winter, Blossom });
word_enum!(TimeOfDay { Morning = 1, #[default] Day, Evening, Night });
word_enum!(Grade {
    #[default] G1 = 100, G2 = 200, G3 = 300, Open = 400, PreOpen = 700, Maiden = 800, Debut = 900, Daily = 999
});

/// The day on which a race is run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// How wet it is.
    pub ground: Ground,
    /// Only skills read it.
    pub weather: Weather,
    /// Only skills read it.
    pub season: Season,
    /// Only skills and the lighting read it.
    pub time: TimeOfDay,
    /// The race's standing.
    pub grade: Grade,
}
