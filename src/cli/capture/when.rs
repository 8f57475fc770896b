//! The options that say which moments to film.

use std::path::PathBuf;

use anyhow::ensure;

use crate::viewer::export::{self, Composition, Contents, Format, Moment, Reel};
use crate::viewer::stage::Stage;

#[derive(clap::Args)]
pub struct When {
    /// The moment of a still; repeat it for several [default: finish]
    #[arg(long, value_name = "T", conflicts_with_all = ["from", "to", "highlights"])]
    at: Vec<Moment>,
    /// Where a clip starts [default: 0]
    #[arg(long, value_name = "T")]
    from: Option<Moment>,
    /// Where a clip ends [default: end]
    #[arg(long, value_name = "T")]
    to: Option<Moment>,
    /// Cut a short clip: the start, the decisive moves, and the finish in slow motion
    #[arg(long, conflicts_with_all = ["from", "to"])]
    highlights: bool,
    /// Film a shot list [default: the one beside FILE, for a clip with no range or camera]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["at", "from", "to", "highlights", "speed", "view", "camera", "orbit", "follow"])]
    pub shots: Option<PathBuf>,
    /// Race seconds for each second of the clip
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    speed: f64,
}

impl When {
    pub fn is_unstated(&self) -> bool {
        !self.highlights && self.at.is_empty() && self.from.or(self.to).is_none() && self.speed == 1.0
    }

    pub fn reel(
        &self,
        stage: &Stage,
        composition: &Composition,
        format: Format,
        fps: u32,
    ) -> anyhow::Result<Reel> {
        let view = &composition.view;
        let time_s = |moment: Moment| moment.time_s(stage, view.followed);
        if self.highlights {
            return Ok(Reel::of_shots(&export::highlights(stage, self.speed)?, fps, stage)?.seen_in(view));
        }
        if !self.at.is_empty() {
            ensure!(
                format == Format::Png,
                "--at takes a still, so end the name in .png, or use --from and --to"
            );
            return Ok(Reel::stills(
                self.at.iter().copied().map(time_s).collect::<anyhow::Result<Vec<_>>>()?,
                view,
            ));
        }
        if format == Format::Png && self.from.is_none() && self.to.is_none() {
            let moment =
                if matches!(composition.contents, Contents::Sheet(_)) { Moment::End } else { Moment::Finish };
            return Ok(Reel::stills([time_s(moment)?], view));
        }
        let range_s = self.from.map_or(Ok(0.0), time_s)?..time_s(self.to.unwrap_or(Moment::End))?;
        Reel::clip(range_s, self.speed, fps, stage, view)
    }
}
