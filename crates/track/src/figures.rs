use furlong_engine::Rules;

use crate::venue::radians;
use crate::{Track, WayBend};

/// The figures that sum a race's ground up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    /// Of the loop on which it finishes.
    pub lap_m: Option<i32>,
    /// From the last bend to the post.
    pub home_straight_m: i32,
    /// None on a straight course.
    pub tightest_radius_m: Option<f64>,
    /// Negative is downhill.
    pub steepest_percent: f64,
    /// From its lowest point to its highest.
    pub height_range_m: f64,
    /// All the turning towards the inner rail, from the gate to the post.
    pub turning_radians: f64,
}

impl Figures {
    /// The ground that the rules charge for running the whole race one lane further out.
    pub fn lost_per_lane_m(&self, rules: Rules) -> f64 {
        let extra_m = self.turning_radians * rules.lane_width().to_num::<f64>();
        // The uma rules divide each step by the ratio of the step before, so only every other one pays.
        if rules == Rules::Uma { extra_m / 2.0 } else { extra_m }
    }
}

impl Track {
    /// Sums its ground up.
    pub fn figures(&self) -> Figures {
        let finish = self.finishing_way();
        let distance = self.course.distance_m as i32;
        let turning: i32 = self.course.bends.iter().map(|bend| bend.angle_millidegrees.max(0)).sum();
        let ground: Vec<_> = (0..=distance).map(|metres| self.place(metres as f32, 0.0)).collect();
        let heights = || ground.iter().map(|point| f64::from(point.position.y));
        let gradients = ground.iter().map(|point| point.forward.y / point.forward.with_y(0.0).length());
        Figures {
            lap_m: finish.lap(),
            home_straight_m: finish.home_straight(),
            tightest_radius_m: (1..=distance)
                .filter_map(|to_go| self.bend_at(to_go))
                .map(WayBend::radius_m)
                .reduce(f64::min),
            steepest_percent: f64::from(gradients.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0))
                * 100.0,
            height_range_m: heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min),
            turning_radians: radians(turning.into()),
        }
    }
}
