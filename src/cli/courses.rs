use std::path::Path;

use anyhow::Result;
use furlong_engine::{Era, Rules, Span, StraightKind, Surface};
use furlong_formats::{Courses, find_track_in};
use furlong_track::{Entry, Hand, Track};
use serde::Serialize;

use super::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// An id, a name such as "Tokyo turf 2400", or a course file. Without one, every course is listed
    course: Option<String>,
    /// Print its 1001 keyframes as CSV
    #[arg(long, requires = "course", conflicts_with_all = ["svg", "ron"])]
    keyframes: bool,
    /// Print its plan as SVG
    #[arg(long, requires = "course", conflicts_with_all = ["ron", "json"])]
    svg: bool,
    /// Print it as a course file, to edit
    #[arg(long, requires = "course", conflicts_with = "json")]
    ron: bool,
    /// Whose marks to give, where the servers differ: global or japan
    #[arg(long, default_value_t)]
    era: Era,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    name: &'a str,
    japanese_name: Option<String>,
    distance: u32,
    surface: Surface,
    hand: Hand,
    builtin: bool,
}

/// In metres, seconds and percent.
#[derive(Serialize)]
struct Described<'a> {
    id: &'a str,
    name: &'a str,
    distance: u32,
    surface: Surface,
    hand: Hand,
    width: f32,
    lap: Option<i32>,
    home_straight: i32,
    tightest_radius: Option<f64>,
    steepest_slope: f64,
    lost_per_lane: f64,
    threshold_stats: Vec<String>,
    marks: Vec<Mark>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Mark {
    name: String,
    start: f64,
    end: f64,
}

#[derive(Serialize)]
struct Frame {
    distance: f32,
    position: [f32; 3],
    rotation: [f32; 4],
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let home = context.home()?;
    let courses = Courses::load(Some(&home), args.era);
    courses.unread.iter().for_each(output::passed_over);
    let Some(course) = &args.course else { return list(courses.catalogue.entries(), context) };
    let track = find_track_in(args.era, course, Path::new(""), Some(&home))?;
    if args.keyframes {
        let frames = track.keyframes().into_iter().map(|keyframe| Frame {
            distance: keyframe.distance_m,
            position: keyframe.position.into(),
            rotation: keyframe.rotation.into(),
        });
        context.report(&Vec::from_iter(frames), || track.keyframes_csv())
    } else if args.svg {
        output::print(track.plan_svg())
    } else if args.ron {
        output::print(track.venue().to_ron())
    } else {
        let described = Described::of(&track);
        context.report(&[&described], || described.text())
    }
}

fn list(entries: &[Entry], context: &Context) -> Result<()> {
    let listed = entries.iter().map(|entry| Listed {
        id: &entry.id,
        name: &entry.name,
        japanese_name: entry.japanese_name(),
        distance: entry.distance_m,
        surface: entry.surface,
        hand: entry.venue.hand,
        builtin: entry.builtin,
    });
    let listed: Vec<_> = listed.collect();
    let row = |course: &Listed| {
        let japanese = course.japanese_name.as_deref().unwrap_or_default();
        let source = if course.builtin { "built in" } else { "yours" };
        [course.id, course.name, &format!("{} m", course.distance), hand(course.hand), source, japanese]
            .map(str::to_owned)
    };
    context.report(&listed, || {
        output::table(&["Id", "Name", ">Distance", "Hand", "Source", "In Japanese"], listed.iter().map(row))
    })
}

fn hand(hand: Hand) -> &'static str {
    if hand == Hand::Left { "left" } else { "right" }
}

impl<'a> Described<'a> {
    fn of(track: &'a Track) -> Self {
        let course = &track.course;
        let figures = track.figures();
        let mark = |name: String, span: Span| Mark {
            name,
            start: f64::from(span.start) / 100.0,
            end: f64::from(span.end) / 100.0,
        };
        let corners = course.corners.iter().enumerate();
        let corners =
            corners.map(|(index, &span)| mark(format!("Corner {}", course.corner_number(index)), span));
        let straights = course.straights.iter().map(|straight| {
            let side = match straight.kind {
                StraightKind::Stand => "Home",
                StraightKind::Back => "Back",
                StraightKind::False => "False",
            };
            mark(format!("{side} straight"), straight.span)
        });
        let slopes = course
            .slopes
            .iter()
            .map(|slope| mark(format!("Slope {:+} %", f64::from(slope.gradient) / 1e4), slope.span));
        let mut marks: Vec<_> = corners.chain(straights).chain(slopes).collect();
        marks.sort_by(|a, b| a.start.total_cmp(&b.start));
        Self {
            id: &course.id,
            name: &course.name,
            distance: course.distance_m,
            surface: course.surface,
            hand: track.venue().hand,
            width: track.width_m(),
            lap: figures.lap_m,
            home_straight: figures.home_straight_m,
            tightest_radius: figures.tightest_radius_m,
            steepest_slope: figures.steepest_percent,
            lost_per_lane: figures.lost_per_lane_m(Rules::Uma),
            threshold_stats: course.threshold_stats.iter().map(ToString::to_string).collect(),
            marks,
            warnings: track.findings().into_iter().map(|finding| finding.message).collect(),
        }
    }

    fn text(&self) -> String {
        let figures = [
            Some(format!("{}-handed, {:.1} m wide", hand(self.hand), self.width)),
            self.lap.map(|lap| format!("lap {lap} m")),
            Some(format!("home straight {} m", self.home_straight)),
            self.tightest_radius.map(|radius| format!("tightest radius {radius:.0} m")),
            Some(format!("steepest slope {:+.1} %", self.steepest_slope)),
            Some(format!("{:.1} m lost per lane", self.lost_per_lane)),
            (!self.threshold_stats.is_empty())
                .then(|| format!("rewards {}", self.threshold_stats.join(" and "))),
        ];
        let figures: String = figures.iter().flatten().map(|figure| format!("  {figure}\n")).collect();
        let row = |mark: &Mark| [mark.name.clone(), format!("{} m", mark.start), format!("{} m", mark.end)];
        let marks = output::table(&["Mark", ">From", ">To"], self.marks.iter().map(row));
        let warnings: String = self.warnings.iter().map(|warning| format!("\nNote: {warning}")).collect();
        format!("{} ({})\n{figures}\n{marks}\n{warnings}", self.name, self.id)
    }
}
