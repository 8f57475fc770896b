//! The director's craft, checked as geometry at every venue, in both shapes of picture.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{Vec3, vec2};
use egui::{LayerId, Painter, Rect};
use furlong::viewer::stage::{Egui, Part, Stage, View};
use furlong::viewer::staging::BodySize;
use furlong::viewer::staging::cameras::{Angle, Lens, RIVAL_REACH_M, on_air};
use furlong::viewer::staging::graphics::covered_by_graphics;
use furlong_formats::{Card, Race, SkillBook};
use furlong_track::{Catalogue, Hand};

use crate::cameras::{FULL_FIELD, HORSES, screen};
use crate::harness::Harness;

/// Within this of the line of running, as a sine, a shot is head-on and has no direction.
const HEAD_ON: f32 = 0.35;

struct Moment<'a> {
    stage: &'a Stage,
    followed: Option<usize>,
    time_s: f32,
    angle: Angle,
    lens: Lens,
    painter: &'a Painter,
}

/// Every venue's first and last race, under both rules, followed and not. Fails with what `fault` finds.
fn check_everywhere(fault: impl Fn(&Moment) -> Option<String>) {
    let app = Harness::new();
    let book = SkillBook::builtin();
    let cards = [Card::demo(), Card::parse(FULL_FIELD).unwrap(), Card::parse(HORSES).unwrap()];
    let courses = Catalogue::builtin().entries().iter();
    let courses = courses.filter(|entry| [0, entry.venue.races.len() - 1].contains(&entry.race_index));
    let (mut hands, mut faults) = (BTreeSet::new(), BTreeMap::<String, Vec<String>>::new());
    for (index, course) in courses.enumerate() {
        hands.insert(course.venue.hand == Hand::Left);
        let card = Card { course: course.id.clone(), ..cards[index % cards.len()].clone() };
        let stage = &Stage::new(Race::run(card.lock(&book).unwrap(), (index as u64).into()).unwrap());
        let programme = stage.programme();
        let won_s = stage.time_at_distance(None, stage.track().distance_m()).unwrap();
        let next = |&time_s: &f32| Some(time_s + if time_s < won_s - 12.0 { 1.3 } else { 0.23 });
        let times = std::iter::successors(Some(programme.start_s), next)
            .take_while(|&time_s| time_s < programme.end_s);
        for (time_s, rect) in
            times.flat_map(|time_s| [screen(1280.0, 720.0), screen(720.0, 1280.0)].map(|rect| (time_s, rect)))
        {
            let painter = &Painter::new(app.get::<Egui>().0.clone(), LayerId::background(), rect);
            for followed in [None, Some(index % 9)] {
                let lens = Lens::of(stage, &View { followed, ..View::default() }, time_s, rect);
                let angle = on_air(stage, followed, time_s).0;
                if let Some(fault) = fault(&Moment { stage, followed, time_s, angle, lens, painter }) {
                    let place = format!("{} at {time_s:.1} s, {followed:?}: {fault}", course.name);
                    faults.entry(format!("{angle:?} {:?}", rect.size())).or_default().push(place);
                }
            }
        }
    }
    assert_eq!(hands.len(), 2);
    let summary = faults.iter().map(|(shot, all)| format!("{shot}, {} times: {}", all.len(), all[0]));
    assert!(faults.is_empty(), "{}", summary.collect::<Vec<_>>().join("\n"));
}

impl Moment<'_> {
    fn race_s(&self) -> f32 {
        self.stage.programme().race_time(self.time_s)
    }

    fn is_in_race(&self) -> bool {
        self.stage.programme().part(self.time_s).0 == Part::Race
    }

    fn subject(&self) -> usize {
        let followed = self.followed.filter(|_| self.angle != Angle::Replay);
        followed.unwrap_or_else(|| self.stage.leader_at(self.race_s()))
    }

    fn chest(&self, runner: usize) -> Vec3 {
        let body = BodySize::of(self.stage.timeline().rules);
        body.foot(&self.stage.pose(runner, self.race_s())) + Vec3::Y * body.height_m * 0.7
    }

    fn on_screen(&self, point: Vec3) -> Option<egui::Pos2> {
        self.lens.project(point).filter(|&at| self.lens.rect.contains(at))
    }
}

#[test]
fn the_field_never_runs_against_the_position_strip() {
    check_everywhere(|moment| {
        let place = moment.stage.pose(moment.subject(), moment.race_s()).placement;
        let strip_runs_right = place.forward.cross(place.outward).y < 0.0;
        let with_strip = moment.lens.right.dot(place.forward) * if strip_runs_right { 1.0 } else { -1.0 };
        (moment.time_s >= 0.0 && with_strip < -HEAD_ON).then(|| format!("{with_strip}"))
    });
}

#[test]
fn no_shot_is_of_an_empty_post_or_a_fisheye() {
    check_everywhere(|moment| {
        let is_lost = moment.time_s >= 0.0 && moment.on_screen(moment.chest(moment.subject())).is_none();
        let spread = moment.lens.spread.min_element();
        (is_lost || spread > 0.8).then(|| format!("lost: {is_lost}, spread {spread}"))
    });
}

#[test]
fn a_followed_runners_nearest_rival_is_in_frame() {
    check_everywhere(|moment| {
        let stage = moment.stage;
        let her = moment.followed.filter(|_| moment.is_in_race())?;
        let own = Some(stage.pose(her, moment.time_s)).filter(|pose| pose.past_line_s.is_none())?;
        let others = stage.poses(moment.time_s).enumerate().filter(|(runner, _)| *runner != her);
        let apart = others.map(|(runner, pose)| {
            (runner, vec2(pose.distance_m - own.distance_m, pose.lane_m - own.lane_m).length())
        });
        let (rival, apart_m) =
            apart.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|nearest| nearest.1 < RIVAL_REACH_M)?;
        moment.on_screen(moment.chest(rival)).is_none().then(|| format!("{apart_m} m away"))
    });
}

#[test]
fn no_placed_runner_is_behind_the_graphics_at_the_finish() {
    check_everywhere(|moment| {
        let stage = moment.stage;
        let to_go_m = stage.track().distance_m() - stage.pose(moment.subject(), moment.race_s()).distance_m;
        // The strip down an upright picture's edge is left to the phone, and holds nothing of ours.
        let mut plates = covered_by_graphics(moment.painter, stage, moment.time_s).to_vec();
        plates.retain(|plate| plate.height() < moment.lens.rect.height());
        let is_hidden = |runner: &usize| {
            let is_watched = match moment.angle {
                Angle::Salute => *runner == moment.subject(),
                _ => stage.frames_at(moment.time_s)[*runner].place <= 3 && moment.followed.is_none(),
            };
            let at = moment.on_screen(moment.chest(*runner));
            is_watched && at.is_some_and(|at| plates.iter().any(|plate: &Rect| plate.contains(at)))
        };
        let hidden =
            (0..stage.runner_count()).filter(|_| moment.is_in_race() && to_go_m < 150.0).find(is_hidden);
        hidden.map(|runner| format!("runner {runner}, {to_go_m} m out"))
    });
}

#[test]
fn no_pole_fills_the_frame() {
    check_everywhere(|moment| {
        let track = moment.stage.track();
        let poles = (0..track.course.distance_m)
            .step_by(200)
            .map(|to_go_m| track.place(track.distance_m() - to_go_m as f32, -1.9));
        let parts =
            poles.flat_map(|pole| [1.0, 2.0, 3.15].map(|height_m| pole.position + Vec3::Y * height_m));
        // A pole's disc is 1.12 m across.
        let shares = parts
            .filter(|&part| moment.on_screen(part).is_some())
            .map(|part| moment.lens.share_of_height(part, 1.12));
        shares.reduce(f32::max).filter(|&share| share > 0.5).map(|share| format!("{share} of its height"))
    });
}
