//! The changes that keep a venue whole: loops stay closed, and what lies on them moves with them.

use furlong_engine::Surface;
use glam::{DVec2, Vec2};

use super::LoopPlace;
use super::solver::{LEVER_M, Sketch, angle_of, close_by_angles, is_angle, length_of, straight_before};
use crate::easing::EASE_REACH_M;
use crate::line::direction;
use crate::soundness::MIN_BEND_M;
use crate::{Figure, Form, GroundPlan, Height, Role, TrackError, Venue, Way, WayBend};

const NEW_BEND_M: i32 = 80;
const NEW_BEND_MILLIDEGREES: i32 = 12_000;
const NEW_CHUTE_M: i32 = 250;

/// A point of a way that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grip {
    /// The middle of the straight before this bend. One past the last bend is the final straight.
    Straight(usize),
    /// Where this bend begins.
    BendStart(usize),
    /// Half-way round this bend.
    BendMiddle(usize),
    /// Where this bend ends.
    BendEnd(usize),
    /// The free end of a chute or an open way.
    Beginning,
}

/// What the user asks of a way. The rest of it gives as little as it can.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    /// `by` is in world X and Z.
    Move {
        /// The point in hand.
        grip: Grip,
        /// In metres.
        by: Vec2,
    },
    /// The lap, or the length of a way that is no loop.
    Length(i32),
    /// Straights are counted as in [`Grip::Straight`].
    Straight {
        /// The straight, by the bend that follows it.
        before: usize,
        /// The new value.
        metres: i32,
    },
    /// Sets a bend's length.
    BendLength {
        /// An index among the way's bends.
        bend: usize,
        /// The new value.
        metres: i32,
    },
    /// Sets a bend's radius.
    Radius {
        /// An index among the way's bends.
        bend: usize,
        /// The new value.
        metres: f64,
    },
    /// Sets how far a bend turns.
    Angle {
        /// An index among the way's bends.
        bend: usize,
        /// The new angle.
        degrees: f64,
    },
}

/// A change to a venue. Ways, races, bends and heights are given by index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    /// Changes a way's shape.
    Reshape {
        /// An index among the venue's ways.
        way: usize,
        /// What is asked of it.
        wish: Wish,
    },
    /// Closes a loop that was opened by hand.
    Close {
        /// An index among the venue's ways.
        way: usize,
    },
    /// Bends the middle of a straight.
    AddBend {
        /// An index among the venue's ways.
        way: usize,
        /// The straight, by the bend that follows it.
        before: usize,
    },
    /// Makes two bends of one.
    SplitBend {
        /// An index among the venue's ways.
        way: usize,
        /// An index among the way's bends.
        bend: usize,
    },
    /// Takes a bend out.
    RemoveBend {
        /// An index among the venue's ways.
        way: usize,
        /// An index among the way's bends.
        bend: usize,
    },
    /// Adds a height, or moves the one at `replacing`.
    SetHeight {
        /// An index among the venue's ways.
        way: usize,
        /// An index among the way's heights.
        replacing: Option<usize>,
        /// Where, in metres before the post.
        to_go: i32,
        /// The height there.
        height: Height,
    },
    /// Takes a height out.
    RemoveHeight {
        /// An index among the venue's ways.
        way: usize,
        /// Among the way's heights.
        index: usize,
    },
    /// Moves the winning post on down the home straight, or back.
    MovePost {
        /// How far.
        metres: i32,
    },
    /// Moves the gate, and lengthens its chute if need be.
    SetDistance {
        /// An index among the venue's races.
        race: usize,
        /// The new value.
        metres: i32,
    },
    /// Starts the race from a chute or loop, or plainly from its own way.
    SetStart {
        /// An index among the venue's races.
        race: usize,
        /// The way to start from.
        from: Option<usize>,
    },
    /// Continues the straight after this bend backwards, as a chute.
    AddChute {
        /// An index among the venue's ways.
        way: usize,
        /// An index among the way's bends.
        bend: usize,
    },
    /// Adds a second loop beside this one, and a race on it.
    AddLoop {
        /// The loop to follow.
        way: usize,
        /// Where the new one lies.
        place: LoopPlace,
    },
    /// Takes the way out, with its chutes and the races that finish on it.
    RemoveWay {
        /// An index among the venue's ways.
        way: usize,
    },
    /// Of a way and its chutes.
    SetGround {
        /// An index among the venue's ways.
        way: usize,
        /// Turf or dirt.
        surface: Surface,
        /// As [`Way::width`](crate::Way::width).
        width: Figure,
    },
}

impl Grip {
    /// Every grip of a way, with its metres to go.
    pub fn all(way: &Way) -> Vec<(Self, f64)> {
        let sketch = Sketch::of(way);
        let is_long = |before: usize| sketch.figures[straight_before(before)] >= f64::from(NEW_BEND_M);
        // The home straight is the line that everything else is measured from.
        let is_free = |before: usize| before < way.bends.len() && (before > 0 || way.lap().is_none());
        let mut grips = Vec::from_iter(way.lap().is_none().then_some(Self::Beginning));
        for bend in 0..way.bends.len() {
            grips.extend((is_free(bend) && is_long(bend)).then_some(Self::Straight(bend)));
            grips.extend([Self::BendStart(bend), Self::BendMiddle(bend)]);
            let touches_next =
                way.bends.get(bend + 1).is_some_and(|next| next.start == way.bends[bend].end());
            grips.extend((!touches_next).then_some(Self::BendEnd(bend)));
        }
        let end = f64::from(*way.extent().start());
        grips.into_iter().map(|grip| (grip, end + grip.metres_to_end(&sketch))).collect()
    }

    /// The figure of its piece, and how far through that piece it lies.
    fn piece(self) -> (usize, f64) {
        match self {
            Self::Beginning => (0, 0.0),
            Self::Straight(before) => (straight_before(before), 0.5),
            Self::BendStart(bend) => (length_of(bend), 0.0),
            Self::BendMiddle(bend) => (length_of(bend), 0.5),
            Self::BendEnd(bend) => (length_of(bend), 1.0),
        }
    }

    fn metres_to_end(self, sketch: &Sketch) -> f64 {
        let (figure, share) = self.piece();
        sketch.metres_from(figure) - share * sketch.figures[figure]
    }
}

impl Venue {
    /// The venue after the edit. An edit that cannot be made says why, and changes nothing.
    ///
    /// # Panics
    /// If the edit gives an index that the venue lacks.
    pub fn edited(&self, edit: &Edit) -> Result<Self, TrackError> {
        let mut venue = self.clone();
        venue.apply(edit).map_err(|problem| TrackError::broken(&self.name, problem))?;
        venue.mend_starts();
        venue.check_figures()?;
        Ok(venue)
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), String> {
        match *edit {
            Edit::Reshape { way, wish } => return self.reshape(way, Some(wish)),
            Edit::Close { way } => return self.reshape(way, None),
            Edit::AddBend { way, before } => return self.add_bend(way, before),
            Edit::SplitBend { way, bend } => self.split_bend(way, bend),
            Edit::RemoveBend { way, bend } => {
                if self.ways[way].lap().is_some() && self.ways[way].bends.len() <= 3 {
                    return Err("a loop needs three bends to close".into());
                }
                self.ways[way].bends.remove(bend);
                return self.reshape(way, None);
            }
            Edit::SetHeight { way, replacing, to_go, height } => {
                self.set_height(way, replacing, to_go, height)
            }
            Edit::RemoveHeight { way, index } => drop(self.ways[way].heights.remove(index)),
            Edit::MovePost { metres } => return self.move_post(metres),
            Edit::SetDistance { race, metres } => self.races[race].distance = metres,
            Edit::SetStart { race, from } => self.set_start(race, from),
            Edit::AddChute { way, bend } => self.add_chute(way, bend),
            Edit::AddLoop { way, place } => return self.add_loop(way, place),
            Edit::RemoveWay { way } => self.remove_way(way),
            Edit::SetGround { way, surface, width } => {
                for member in self.family(way) {
                    self.ways[member].surface = surface;
                    self.ways[member].width = width;
                }
                let named_for_surface = self.ways[way].name.parse::<Surface>().is_ok();
                if named_for_surface && self.way_index(surface.into()).is_none() {
                    self.rename_way(way, surface.into());
                }
            }
        }
        Ok(())
    }

    fn add_bend(&mut self, way: usize, before: usize) -> Result<(), String> {
        let straight = Sketch::of(&self.ways[way]).figures[straight_before(before)] as i32;
        let ground = &mut self.ways[way];
        let end = ground.bends.get(before).map_or(*ground.extent().start(), |bend| bend.start);
        if straight < NEW_BEND_M + 2 * EASE_REACH_M {
            return Err(format!("a new bend needs a straight of {} m", NEW_BEND_M + 2 * EASE_REACH_M));
        }
        let start = end + (straight + NEW_BEND_M) / 2;
        let angle = NEW_BEND_MILLIDEGREES;
        ground.bends.insert(before, WayBend { start, length: NEW_BEND_M, angle, role: Role::Corner });
        self.reshape(way, Some(Wish::Angle { bend: before, degrees: f64::from(angle) / 1000.0 }))
    }

    fn split_bend(&mut self, way: usize, bend: usize) {
        let whole = self.ways[way].bends[bend];
        let length = whole.length / 2;
        let angle = (i64::from(whole.angle) * i64::from(length) / i64::from(whole.length)) as i32;
        let role = if whole.role == Role::Corner { Role::Continues } else { whole.role };
        let rest = WayBend {
            start: whole.start - length,
            length: whole.length - length,
            angle: whole.angle - angle,
            role,
        };
        self.ways[way].bends.splice(bend..=bend, [WayBend { length, angle, ..whole }, rest]);
    }

    fn set_height(&mut self, way: usize, replacing: Option<usize>, to_go: i32, height: Height) {
        let is_chute = matches!(self.ways[way].form, Form::Chute { .. });
        let heights = &mut self.ways[way].heights;
        if heights.is_empty() && !is_chute {
            // A lone height would lift the whole way, so the post is pinned first.
            heights.push((0, Height::default()));
        }
        if let Some(index) = replacing {
            heights.remove(index);
        }
        heights.retain(|point| point.0 != to_go);
        heights.insert(heights.partition_point(|point| point.0 > to_go), (to_go, height));
    }

    fn add_chute(&mut self, way: usize, bend: usize) {
        let parent = &self.ways[way];
        let at = (parent.bends[bend].end() - EASE_REACH_M).max(0);
        let name = (1..).map(|number| format!("chute {number}")).find(|name| self.way_index(name).is_none());
        let form = Form::Chute { joins: parent.name.clone(), at, length: NEW_CHUTE_M };
        let name = name.unwrap_or_default();
        self.ways.push(Way { name, form, bends: Vec::new(), heights: Vec::new(), ..*parent });
    }

    fn remove_way(&mut self, way: usize) {
        let gone = self.family(way);
        let ways = self.clone();
        let is_gone = |name: &str| ways.way_index(name).is_some_and(|way| gone.contains(&way));
        self.ways.retain(|way| !is_gone(&way.name));
        self.races.retain(|race| !is_gone(&race.on));
        self.races.iter_mut().for_each(|race| drop(race.from.take_if(|from| is_gone(from))));
    }

    pub(super) fn reshape(&mut self, index: usize, wish: Option<Wish>) -> Result<(), String> {
        let mut way = self.ways[index].clone();
        let mut sketch = Sketch::of(&way);
        let pin = |sketch: &mut Sketch, figure: usize, value: f64| {
            let start = sketch.figures[figure];
            sketch.give[figure] = 0.0;
            // A large change is made in stages, so that the loop keeps its look on the way there.
            let stages = ((value - start).abs() / 60.0).ceil().clamp(1.0, 40.0) as i32;
            (1..=stages).fold(0.0, |_, stage| {
                sketch.figures[figure] = start + (value - start) * f64::from(stage) / f64::from(stages);
                sketch.solve(|_| Vec::new())
            })
        };
        let mut spare = None;
        let left = match wish {
            None if close_by_angles(&mut way, None) && keeps_its_look(&self.ways[index], &way) => {
                self.ways[index] = way;
                return Ok(());
            }
            None => sketch.solve(|_| Vec::new()),
            Some(Wish::Length(metres)) => sketch.solve(|sketch| vec![sketch.length() - f64::from(metres)]),
            Some(Wish::Straight { before, metres }) => {
                pin(&mut sketch, straight_before(before), metres.max(0).into())
            }
            Some(Wish::BendLength { bend, metres }) => {
                pin(&mut sketch, length_of(bend), metres.max(MIN_BEND_M).into())
            }
            Some(Wish::Angle { bend, degrees }) => {
                spare = Some(bend);
                pin(&mut sketch, angle_of(bend), degrees.to_radians() * LEVER_M)
            }
            Some(Wish::Radius { bend, metres }) => {
                spare = Some(bend);
                let radians = way.bends[bend].radians();
                let length = (metres * radians.abs()).round().max(MIN_BEND_M.into());
                sketch.figures[angle_of(bend)] = (length / metres.max(1.0)).copysign(radians) * LEVER_M;
                sketch.give[angle_of(bend)] = 0.0;
                pin(&mut sketch, length_of(bend), length)
            }
            Some(Wish::Move { grip, by }) => {
                let target = sketch.point(grip.metres_to_end(&sketch)) + self.on_way(index, by)?;
                stiffen_far_from(&mut sketch, grip.piece().0);
                // The ends of the home straight can only slide along it.
                let slides = match grip {
                    Grip::BendStart(bend) => bend == 0 && way.lap().is_some(),
                    Grip::BendEnd(bend) => bend + 1 == way.bends.len(),
                    _ => way.bends.is_empty(),
                };
                sketch.solve(|sketch| {
                    let missed = sketch.point(grip.metres_to_end(sketch)) - target;
                    if slides { vec![missed.x] } else { vec![missed.x, missed.y] }
                });
                // A grip that cannot get there goes as near as a closed loop allows.
                sketch.solve(|_| Vec::new())
            }
        };
        if left < 0.5 && sketch.length() < 1e5 {
            sketch.round_into(&mut way);
            if close_by_angles(&mut way, spare) {
                self.replace_shape(index, way);
                return Ok(());
            }
        }
        Err("the loop cannot close that way: make a smaller change, or add a bend".into())
    }

    /// A move in the world, as the way's own sketch sees it.
    fn on_way(&self, way: usize, by: Vec2) -> Result<DVec2, String> {
        let on_plan = self.hand.plan_from_world(by);
        let Form::Chute { at, .. } = self.ways[way].form else { return Ok(on_plan) };
        let plan = GroundPlan::new(self.clone()).map_err(|error| error.to_string())?;
        Ok(direction(-plan.lines[way].at(at.into()).heading).rotate(on_plan))
    }
}

/// Whether every bend still turns about as far as it did.
fn keeps_its_look(before: &Way, after: &Way) -> bool {
    before.bends.iter().zip(&after.bends).all(|(before, after)| (before.angle - after.angle).abs() < 10_000)
}

/// Lets a drag change the pieces beside the grip far more than the rest.
fn stiffen_far_from(sketch: &mut Sketch, held: usize) {
    let is_straight = |figure: &usize| figure.is_multiple_of(3) && sketch.figures[*figure] > 0.0;
    let first = (0..held).rev().find(is_straight).unwrap_or(0);
    let last = (held + 1..sketch.figures.len()).find(is_straight).unwrap_or(sketch.figures.len());
    for (figure, give) in sketch.give.iter_mut().enumerate() {
        if !(first..=last).contains(&figure) {
            *give *= if is_angle(figure) { 0.4 } else { 0.15 };
        }
    }
}
