use furlong_engine::Surface;
use furlong_track::{
    Catalogue, Decimal, Design, Edit, Grip, GroundPlan, Hand, Severity, Template, Venue, WayBend, Wish,
    builtin,
};
use glam::{Vec2, Vec3Swizzles};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

fn reshaped(venue: &Venue, wish: Wish) -> Venue {
    let venue = venue.edited(&Edit::Reshape { way: 0, wish }).unwrap();
    venue.pick(None).unwrap();
    venue
}

fn titles(venue: &Venue) -> Vec<&'static str> {
    venue.draft(&venue.races[0]).unwrap().findings().iter().map(|finding| finding.title).collect()
}

fn position(venue: &Venue, way: usize, grip: Grip) -> Vec2 {
    let (_, to_go) = Grip::all(&venue.ways[way]).into_iter().find(|found| found.0 == grip).unwrap();
    GroundPlan::new(venue.clone()).unwrap().place(way, to_go as f32).position.xz()
}

#[test]
fn templates_race_without_a_warning() {
    for template in Template::ALL {
        assert_eq!(titles(&template.venue()), [""; 0], "{template:?}");
    }
}

#[test]
fn typed_figures_are_met_and_the_loop_stays_closed() {
    let oval = Template::Oval.venue();
    let way = |wish| reshaped(&oval, wish).ways.remove(0);
    assert_eq!(way(Wish::Length(2500)).lap(), Some(2500));
    assert_eq!(way(Wish::Length(900)).lap(), Some(900));
    assert_eq!(way(Wish::Straight { before: 4, metres: 900 }).home_straight(), 900);
    assert_eq!(way(Wish::BendLength { bend: 1, metres: 333 }).bends[1].length, 333);
    assert!((way(Wish::Radius { bend: 3, metres: 75.0 }).bends[3].radius_m() - 75.0).abs() < 0.1);
    assert!((way(Wish::Angle { bend: 2, degrees: 120.0 }).bends[2].angle - 120_000).abs() < 5);
}

#[test]
fn a_dragged_grip_lands_under_the_pointer() {
    let by = Vec2::new(40.0, -25.0);
    let tokyo = builtin("10604").unwrap().venue().clone();
    let chute = tokyo.way_index("turf 2000 chute").unwrap();
    for (venue, way, grip) in [
        (Template::Oval.venue(), 0, Grip::BendMiddle(2)),
        (Template::Pear.venue(), 0, Grip::Straight(2)),
        (tokyo.clone(), 0, Grip::BendStart(1)),
        (tokyo, chute, Grip::Beginning),
    ] {
        let moved = venue.edited(&Edit::Reshape { way, wish: Wish::Move { grip, by } }).unwrap();
        let missed = position(&moved, way, grip).distance(position(&venue, way, grip) + by);
        assert!(missed < 2.0, "{grip:?} missed by {missed}");
    }
    // The end of the last bend can only slide along the home straight.
    let slid = reshaped(&Template::Oval.venue(), Wish::Move { grip: Grip::BendEnd(3), by });
    assert!((slid.ways[0].home_straight() - 420).abs() <= 2, "{}", slid.ways[0].home_straight());
}

#[test]
fn heights_chutes_and_stated_marks_move_with_the_ground() {
    let tokyo = builtin("10604").unwrap().venue().clone();
    let longer = reshaped(&tokyo, Wish::Straight { before: 6, metres: 700 });
    let track = longer.pick(None).unwrap();
    assert_eq!(track.disagreements(), []);
    assert_eq!(track.course.straights.last().unwrap().span.start, 130_000);

    let moved = tokyo.edited(&Edit::MovePost { metres: -100 }).unwrap();
    assert_eq!((moved.ways[0].home_straight(), moved.ways[0].lap()), (425, Some(2083)));
    assert_eq!(moved.pick(None).unwrap().course.slopes.last().unwrap().span.end, 180_000);
    assert!(tokyo.edited(&Edit::MovePost { metres: 100 }).unwrap_err().to_string().contains("home straight"));
}

#[test]
fn a_chute_takes_a_start_out_of_a_bend() {
    let apply = |venue: Venue, edit| venue.edited(&edit).unwrap();
    let venue = apply(Template::Oval.venue(), Edit::SetDistance { race: 0, metres: 1400 });
    assert_eq!(titles(&venue), ["Starts in a bend"]);
    let venue =
        apply(apply(venue, Edit::AddChute { way: 0, bend: 1 }), Edit::SetStart { race: 0, from: Some(1) });
    assert_eq!((titles(&venue), venue.races[0].distance), (Vec::new(), 1400));
    let venue = apply(venue, Edit::SetDistance { race: 0, metres: 1700 });
    assert_eq!(venue.pick(None).unwrap().course.corners.len(), 2);
    assert_eq!(apply(venue, Edit::RemoveWay { way: 1 }).pick(None).unwrap().course.corners.len(), 4);
}

#[test]
fn tight_bends_and_crossings_are_errors() {
    let wish = Wish::Radius { bend: 0, metres: 20.0 };
    let tight = Template::Oval.venue().edited(&Edit::Reshape { way: 0, wish }).unwrap();
    assert_eq!(titles(&tight), ["Too tight"]);
    assert!(tight.pick(None).unwrap_err().to_string().contains("open the bend to 31 m"));

    // A kidney whose waist is pulled through the home straight.
    let points = [(0, 0), (1400, 0), (1400, -500), (1000, -500), (700, -150), (400, -500), (0, -500)];
    let kidney = Venue::sketched(&points.map(|(x, z)| Vec2::new(x as f32, z as f32))).unwrap();
    assert!(kidney.hand == Hand::Left && kidney.pick(None).is_ok());
    let wish = Wish::Move { grip: Grip::BendMiddle(3), by: Vec2::new(0.0, 330.0) };
    let crossed = kidney.edited(&Edit::Reshape { way: 0, wish }).unwrap();
    let finding = crossed.draft(&crossed.races[0]).unwrap().findings().remove(0);
    assert_eq!((finding.title, finding.severity), ("Crosses itself", Severity::Error));
    assert!(finding.position.z.abs() < 20.0 && crossed.pick(None).is_err());
}

#[test]
fn a_copy_races_as_its_original_until_its_shape_changes() {
    let track = builtin("10608").unwrap();
    let mut design = Design::copy_of(&track).unwrap();
    let copy = design.venue().pick(None).unwrap().course;
    assert_eq!(copy.id, "my-tokyo-3400");
    assert_eq!(
        furlong_engine::Course { id: "10608".into(), name: track.course.name.clone(), ..copy },
        track.course
    );
    design.edit(&Edit::SetHeight { way: 0, replacing: None, to_go: 100, height: Decimal(-4000) }).unwrap();
    assert!(design.venue().pick(None).unwrap().course.slopes.iter().any(|slope| slope.gradient == -20_000));
}

fn random_edit(venue: &Venue, luck: &mut ChaCha8Rng) -> Edit {
    let mut below = |limit: usize| luck.next_u32() as usize % limit.max(1);
    let (way, race) = (below(venue.ways.len()), below(venue.races.len()));
    let ground = &venue.ways[way];
    let bend = below(ground.bends.len());
    let before = below(ground.bends.len() + 1);
    let grips = Grip::all(ground);
    let reshape = |wish| Edit::Reshape { way, wish };
    match (below(18), ground.bends.get(bend).map(WayBend::radius_m)) {
        (0, Some(radius)) => reshape(Wish::Radius { bend, metres: radius * (0.3 + below(20) as f64 / 10.0) }),
        (1, Some(_)) => reshape(Wish::Angle { bend, degrees: below(220) as f64 - 40.0 }),
        (2, Some(_)) => reshape(Wish::BendLength { bend, metres: below(600) as i32 }),
        (3, Some(_)) => Edit::SplitBend { way, bend },
        (4, Some(_)) => Edit::RemoveBend { way, bend },
        (5, Some(_)) => Edit::AddChute { way, bend },
        (6, _) => reshape(Wish::Length(below(5000) as i32)),
        (7, _) => reshape(Wish::Straight { before, metres: below(1000) as i32 }),
        (8, _) => Edit::AddBend { way, before },
        (9, _) => {
            let to_go = ground.extent().start() + below(ground.length() as usize) as i32;
            let height = Decimal(below(9000) as i32);
            Edit::SetHeight {
                way,
                replacing: (!ground.heights.is_empty()).then(|| below(ground.heights.len())),
                to_go,
                height,
            }
        }
        (10, _) if !ground.heights.is_empty() => {
            Edit::RemoveHeight { way, index: below(ground.heights.len()) }
        }
        (11, _) => Edit::MovePost { metres: below(300) as i32 - 200 },
        (12, _) => Edit::SetDistance { race, metres: below(6500) as i32 },
        (13, _) => Edit::SetStart { race, from: (below(4) > 0).then_some(way) },
        (14, _) => Edit::RemoveWay { way },
        (15, _) => Edit::SetGround {
            way,
            surface: [Surface::Turf, Surface::Dirt][below(2)],
            width: Decimal(below(45_000) as i32),
        },
        _ => {
            let by = Vec2::new(below(400) as f32, below(400) as f32) - 200.0;
            reshape(Wish::Move { grip: grips[below(grips.len())].0, by })
        }
    }
}

#[test]
fn random_edits_keep_loops_closed_survive_a_save_and_undo_to_the_start() {
    let (mut made, mut tried) = (0, 0);
    for seed in 0..60 {
        let mut luck = ChaCha8Rng::seed_from_u64(seed);
        let entries = Catalogue::builtin().entries();
        let start = match Template::ALL.get(seed as usize % 6) {
            Some(template) => template.venue(),
            None => (*entries[luck.next_u32() as usize % entries.len()].venue).clone(),
        };
        let mut design = Design::new(start.clone()).unwrap();
        let mut states = vec![start];
        for _ in 0..30 {
            let edit = random_edit(design.venue(), &mut luck);
            let outcome = design.edit(&edit);
            design.settle();
            tried += 1;
            let venue = design.venue();
            if states.last() == Some(venue) {
                continue;
            }
            made += 1;
            assert!(outcome.is_ok() && !titles(venue).contains(&"Loop is open"), "seed {seed}: {edit:?}");
            assert_eq!(Venue::from_ron(&venue.to_ron()).unwrap(), *venue, "seed {seed}: {edit:?}");
            states.push(venue.clone());
        }
        for state in states.iter().rev() {
            assert_eq!(design.venue(), state, "seed {seed}");
            design.undo();
        }
        assert!(!design.can_undo());
        for state in &states {
            assert_eq!(design.venue(), state, "seed {seed}");
            design.redo();
        }
    }
    assert!(made * 2 > tried, "only {made} of {tried} edits could be made");
}

#[test]
fn a_drag_is_one_step_to_undo() {
    let mut design = Design::new(Template::Oval.venue()).unwrap();
    for metres in [1900, 2000, 2100] {
        design.edit(&Edit::Reshape { way: 0, wish: Wish::Length(metres) }).unwrap();
    }
    design.undo();
    assert!(*design.venue() == Template::Oval.venue() && !design.can_undo());
    design.redo();
    assert!(design.venue().ways[0].lap() == Some(2100) && !design.can_redo());
}

#[test]
fn a_second_loop_inside_or_round_the_first_is_fit_to_race_on() {
    use furlong_track::LoopPlace;
    let copies = ["Tokyo turf 2400", "Sapporo turf 1200"].map(|name| {
        furlong_track::Design::copy_of(&furlong_track::builtin(name).unwrap()).unwrap().venue().clone()
    });
    let loops = Template::ALL.map(Template::venue).into_iter().filter(|venue| venue.ways[0].lap().is_some());
    for venue in loops.chain(copies) {
        for place in [LoopPlace::Inside, LoopPlace::Outer] {
            let both = venue.edited(&Edit::AddLoop { way: 0, place }).unwrap();
            let track = both.track(both.races.last().unwrap()).unwrap();
            let (first, second) = (&both.ways[0], track.finishing_way());
            assert_eq!(*first, venue.ways[0]);
            assert_eq!(second.length() < first.length(), place == LoopPlace::Inside);
            assert_eq!(second.surface != first.surface, place == LoopPlace::Inside);
            let findings = track.findings();
            assert!(
                findings.iter().all(|found| found.title != "Loops overlap"),
                "{}: {findings:?}",
                venue.name
            );
        }
    }
}
