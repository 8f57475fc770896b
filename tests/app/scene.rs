//! The 3D picture, and what is written over it.

use bevy::math::uvec2;
use furlong::viewer::shell::{Layout, Screen};
use furlong::viewer::stage::{
    CameraKind, Egui, MapFraming, Overlays, Quality, ShowRace, Stage, View, ViewMode,
};
use furlong::viewer::staging::cameras::Lens;
use furlong::viewer::staging::overlays::track_marks;
use furlong::viewer::staging::tags::{FURTHEST, Numbers, SMALL_FIGURE, Tags, captioned_skill, is_unique};
use furlong::viewer::staging::{BodySize, DrawnField, figures};
use furlong::viewer::views::scene::{outlines, slit_scan};
use furlong::viewer::widgets::look_colour;
use furlong_engine::units::Reading;
use furlong_engine::{Agreement, Rules, RunnerAgreement, Season, TimeOfDay, Weather};
use furlong_formats::{Card, Race, SkillBook};
use image::RgbaImage;

use crate::cameras::{FULL_FIELD, HORSES, moments, race_of, screen};
use crate::harness::{Harness, demo_race};

#[test]
fn name_tags_stay_by_their_runners_in_the_picture_and_off_the_pack_and_each_other() {
    let app = Harness::showing(race_of(FULL_FIELD));
    let (stage, context) = (app.get::<Stage>(), app.get::<Egui>());
    let cameras = [CameraKind::Director, CameraKind::Chase, CameraKind::FirstPerson, CameraKind::Overhead];
    let (mut frames, mut shown, mut captioned) = (0, 0, 0);
    for rect in [screen(1280.0, 720.0), screen(640.0, 360.0), screen(540.0, 960.0)] {
        let painter = egui::Painter::new(context.0.clone(), egui::LayerId::background(), rect);
        for (step, time_s) in moments(stage, 0.61).enumerate() {
            let view = View {
                camera: cameras[step % 4],
                followed: (step % 3 == 0).then_some(step % 18),
                ..View::default()
            };
            let figures = &outlines(stage, app.get(), &view, time_s, &Lens::of(stage, &view, time_s, rect));
            let tags = Tags { painter: &painter, stage, time_s, figures, numbers: Numbers::InTags }
                .lay_out(&view, None);
            for (index, tag) in tags.iter().enumerate() {
                assert!(tag.rect.expand(FURTHEST).intersects(tag.outline), "at {time_s} s");
                let mut pack = figures.iter().filter(|figure| figure.outline.height() < SMALL_FIGURE);
                assert!(pack.all(|figure| !figure.outline.intersects(tag.rect)), "at {time_s} s");
                assert!(rect.expand(0.1).contains_rect(tag.rect), "at {time_s} s");
                assert!(tags[..index].iter().all(|other| !other.rect.intersects(tag.rect)), "at {time_s} s");
            }
            frames += 1;
            shown += tags.len();
            captioned += tags.iter().filter(|tag| tag.rect.height() > 30.0).count();
        }
    }
    assert!(shown > 3 * frames && captioned > 50, "{shown} tags and {captioned} captions in {frames} frames");
}

#[test]
fn the_slit_scan_meets_the_winner_at_her_finishing_time() {
    const SIZE: [usize; 2] = [200, 160];
    for stage in [demo_race(1), race_of(HORSES)].map(Stage::new) {
        let finish_s = stage.time_at_distance(None, stage.track().distance_m()).unwrap();
        let looks = stage.appearances(&SkillBook::builtin());
        let scan = slit_scan(&stage, &looks, finish_s - 0.1, finish_s + 0.3, SIZE);
        let empty = |y| scan[(SIZE[0] - 1, y)];
        // Only a girl's head counts: her hand or foot may reach the line first.
        let rows: Vec<_> =
            (0..SIZE[1]).filter(|&y| (130..SIZE[0]).any(|x| scan[(x, y)] != empty(y))).collect();
        let head = &rows[..rows.len() / if stage.timeline().rules == Rules::Uma { 3 } else { 1 }];
        let nose = (0..SIZE[0]).rfind(|&x| head.iter().any(|&y| scan[(x, y)] != empty(y))).unwrap();
        assert!(nose.abs_diff(150) <= 3, "her nose is in column {nose}");
        let kit = look_colour(looks[stage.leader_at(stage.duration())].main);
        assert!(scan.pixels.contains(&kit));
    }
}

fn mean(picture: &RgbaImage, rows: std::ops::Range<u32>) -> [f32; 3] {
    let pixels: Vec<_> = picture.enumerate_pixels().filter(|(_, y, _)| rows.contains(y)).collect();
    [0, 1, 2].map(|channel| {
        pixels.iter().map(|(_, _, pixel)| f32::from(pixel[channel])).sum::<f32>() / pixels.len() as f32
    })
}

#[test]
fn the_picture_shows_the_day_the_surface_and_the_ghost() {
    let mut app = Harness::rendering(demo_race(1), Screen { size_px: uvec2(320, 180), scale: 1.0 });
    let mut picture = |show: ShowRace| {
        app.send(show);
        let mut view = app.get_mut::<View>();
        (view.panels_hidden, view.graphics, view.camera, view.followed) =
            (true, false, CameraKind::Chase, Some(0));
        app.seek(45.0);
        app.picture()
    };
    let on = |change: fn(&mut furlong_engine::Conditions)| {
        let mut race: Race = demo_race(1);
        change(&mut race.timeline.conditions);
        ShowRace::recorded(race)
    };
    let (sky, ground) = (0..6, 160..180);
    let fine = picture(on(|_| {}));
    let ([red, _, blue], [turf_red, turf_green, _]) = (mean(&fine, sky.clone()), mean(&fine, ground.clone()));
    assert!(blue > red + 30.0 && turf_green > turf_red + 30.0);
    assert!(mean(&picture(on(|day| day.time = TimeOfDay::Night)), sky.clone())[2] < blue * 0.6);
    assert!(mean(&picture(on(|day| day.weather = Weather::Rainy)), sky)[2] < blue - 20.0);
    assert!(mean(&picture(on(|day| day.weather = Weather::Snowy)), ground.clone())[0] > turf_red + 30.0);
    assert!(picture(on(|day| day.season = Season::Autumn)) != fine);

    let dirt =
        picture(ShowRace::recorded(race_of(&FULL_FIELD.replace("Kyoto turf 2200", "Tokyo dirt 2100"))));
    let [red, green, _] = mean(&dirt, ground);
    assert!(red > green);

    // A ghost that runs exactly as she does is not drawn; one a stride ahead is.
    assert!(picture(on(|_| {}).with_ghost(demo_race(1).timeline)) == fine);
    let mut ahead = demo_race(1).timeline;
    ahead.frames.iter_mut().for_each(|frame| frame.distance += Reading::ONE);
    assert!(picture(on(|_| {}).with_ghost(ahead)) != fine);
}

#[test]
fn the_whole_fields_ghosts_are_drawn_on_request_and_never_over_a_runner() {
    let mut app = Harness::rendering(demo_race(1), Screen { size_px: uvec2(480, 270), scale: 1.0 });
    app.app.world_mut().insert_resource(Layout::Picture);
    // Everyone's ghost is just outside her, between her and the camera.
    let mut wider = demo_race(1).timeline;
    wider.frames.iter_mut().for_each(|frame| frame.lane += Reading::from_num(0.02));
    for mode in [ViewMode::ThreeD, ViewMode::TwoD] {
        let mut picture = |show: ShowRace, overlays: Overlays| {
            app.send(show);
            let mut view = app.get_mut::<View>();
            *view = View {
                mode,
                overlays,
                graphics: false,
                tags: false,
                ceremony: false,
                chosen_quality: Some(Quality::Medium),
                ..View::default()
            };
            app.seek(112.0);
            let poses = Vec::from_iter(app.get::<Stage>().poses(112.0));
            let ghosts = figures(app.get(), app.get(), &poses, 112.0).len() - poses.len();
            (app.picture(), ghosts)
        };
        let what_if = || ShowRace::recorded(demo_race(1)).with_ghost(wider.clone());
        let (plain, none) = picture(ShowRace::recorded(demo_race(1)), Overlays::default());
        let (hers, one) = picture(what_if(), Overlays::default());
        let (all, nine) = picture(what_if(), Overlays { ghosts: true, ..Overlays::default() });
        assert_eq!([none, one, nine], [0, 1, 9]);
        let changed =
            |picture: &RgbaImage| picture.pixels().zip(plain.pixels()).filter(|(a, b)| a != b).count();
        assert!(
            changed(&hers) > 50 && changed(&all) > 2 * changed(&hers),
            "{mode}: {}, {}",
            changed(&hers),
            changed(&all)
        );
        // Only the runners' clothes and hair are this dark or this red.
        let of_runners = |picture: &RgbaImage| {
            let low = picture.rows().skip(140).flatten();
            low.filter(|pixel| pixel[1] < 60).count()
        };
        assert!(
            of_runners(&plain) > 100 && of_runners(&all) * 10 > of_runners(&plain) * 9,
            "{mode}: {} of {}",
            of_runners(&all),
            of_runners(&plain)
        );
    }
}

#[test]
fn overlays_and_signs_are_marked_where_the_engine_could_not_follow_her() {
    let mut race = demo_race(1);
    let her = (0..9).find(|&runner| race.timeline.at(450)[runner].keep_band.is_some()).unwrap();
    let mut runners = vec![RunnerAgreement::default(); 9];
    runners[her].unsure.extend([440..460, 1600..1800]);
    let sure = Stage::new(race.clone());
    race.timeline.agreement = Some(Agreement { runners, ..Agreement::default() });
    let mut app = Harness::showing(race);
    let stage = app.get::<Stage>().clone();
    let off = Overlays::default();
    let each = [
        Overlays { vision: true, ..off },
        Overlays { blocking: true, ..off },
        Overlays { target_lane: true, ..off },
        Overlays { keep_band: true, ..off },
    ];
    for (mode, overlays) in
        [ViewMode::ThreeD, ViewMode::TwoD].into_iter().flat_map(|mode| each.map(|overlays| (mode, overlays)))
    {
        let view = View {
            mode,
            overlays,
            followed: Some(her),
            camera: CameraKind::Orbit,
            orbit: "0,80,90".parse().unwrap(),
            map: MapFraming { span_m: Some(120.0), ..MapFraming::default() },
            ..View::default()
        };
        *app.get_mut::<View>() = view.clone();
        for (tick, is_marked) in [(450, true), (470, false)] {
            let time_s = stage.time_of(tick);
            app.seek(time_s);
            assert_eq!(app.sees(": unsure"), is_marked, "{mode}, {overlays:?}");
            let lines = |stage| track_marks(stage, &view, time_s, 0.0..2400.0).lines.len();
            assert_eq!(lines(&stage) > lines(&sure), is_marked, "hatched or dashed: {overlays:?}");
        }
    }
    let has_doubt = |app: &Harness| {
        app.texts().iter().any(|(text, _)| text.ends_with('?') && *text == text.to_uppercase())
    };
    assert!(!has_doubt(&app));
    app.seek(stage.time_of(1650));
    assert!(has_doubt(&app));
}

#[test]
fn no_lesser_skill_displaces_a_uniques_caption() {
    let mut race = demo_race(1);
    let stage = Stage::new(race.clone());
    let fired = &race.timeline.activations;
    let index = fired.iter().position(|own| own.tick > 0 && is_unique(&stage, own.skill)).unwrap();
    let (unique, mut lesser) = (fired[index].clone(), fired[index].clone());
    lesser.skill = fired.iter().find(|own| !is_unique(&stage, own.skill)).unwrap().skill;
    lesser.tick += 3;
    race.timeline.activations = vec![unique.clone(), lesser.clone()];
    let stage = Stage::new(race);
    let caption = |tick| captioned_skill(&stage, unique.runner.into(), stage.time_of(tick)).unwrap().1.skill;
    assert_eq!(caption(lesser.tick + 2), unique.skill);
}

#[test]
fn bodies_are_drawn_apart_without_jumps_and_at_their_true_distances() {
    let (mut truly_inside, mut drawn_inside, mut furthest, mut longest_step) = (0, 0, 0.0_f32, 0.0_f32);
    // Horses are long for the room that their rules give them, so they have the worst crushes.
    let horses = Card::parse(HORSES).unwrap().lock(&SkillBook::builtin()).unwrap();
    let crushes = (1..=8_u64).map(|seed| Race::run(horses.clone(), seed.into()).unwrap());
    for stage in crushes.chain([race_of(FULL_FIELD)]).map(Stage::new) {
        let new_field = || DrawnField::new(&stage, &stage.appearances(&SkillBook::builtin()));
        let (field, solid_m) = (new_field(), BodySize::solid_m(stage.timeline().rules));
        let inside_another = |poses: &[furlong::viewer::stage::Pose]| {
            let pairs =
                poses.iter().enumerate().flat_map(|(index, a)| poses[..index].iter().map(move |b| (a, b)));
            let apart =
                pairs.map(|(a, b)| bevy::math::vec2(a.distance_m - b.distance_m, a.lane_m - b.lane_m).abs());
            apart.filter(|apart| apart.cmplt(solid_m * 0.85).all()).count()
        };
        let mut before = field.poses(&stage, 0.0);
        for time_s in moments(&stage, 0.05) {
            let (drawn, truth) = (field.poses(&stage, time_s), Vec::from_iter(stage.poses(time_s)));
            truly_inside += inside_another(&truth);
            drawn_inside += inside_another(&drawn);
            for ((drawn, truth), before) in drawn.iter().zip(&truth).zip(&before) {
                assert_eq!(drawn.distance_m, truth.distance_m);
                furthest = furthest.max((drawn.lane_m - truth.lane_m).abs() / solid_m.y);
                longest_step = longest_step.max((drawn.lane_m - before.lane_m).abs() / solid_m.y);
            }
            before = drawn;
        }
        let lanes =
            |field: &DrawnField| Vec::from_iter(field.poses(&stage, 70.3).iter().map(|pose| pose.lane_m));
        assert_eq!(lanes(&new_field()), lanes(&field), "sought, and played to");
    }
    let found = format!(
        "{drawn_inside} of {truly_inside} overlaps left; in widths, {furthest} out and {longest_step} a step"
    );
    println!("{found}");
    assert!(truly_inside > 100 && drawn_inside == 0 && furthest < 3.0 && longest_step < 0.35, "{found}");
}
