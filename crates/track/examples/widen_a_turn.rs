//! Opens out the last corner of a built-in course, and prints the figures and the new venue file.

use furlong_engine::Rules;
use furlong_track::{Design, Edit, Track, TrackError, Wish, builtin};

fn describe(track: &Track) {
    let figures = track.figures();
    println!(
        "{}: lap {} m, tightest radius {:.0} m, {:.1} m lost per lane",
        track.course.name,
        figures.lap_m.unwrap_or_default(),
        figures.tightest_radius_m.unwrap_or_default(),
        figures.lost_per_lane_m(Rules::Uma)
    );
}

fn main() -> Result<(), TrackError> {
    let track = builtin("Kawasaki dirt 1400")?;
    describe(&track);

    let mut design = Design::copy_of(&track)?;
    design.edit(&Edit::Reshape { way: 0, wish: Wish::Radius { bend: 3, metres: 110.0 } })?;
    describe(&design.venue().pick(None)?);
    print!("{}", design.venue().to_ron());
    Ok(())
}
