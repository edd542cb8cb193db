//! Taking cover at the anchors of a level's cover graph.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::cover::{CoverAnchor, CoverGraph};
use sinew_core::{Tag, TagQuery, Vec3, math};

use super::{Crossing, LedgeSearch, check_limits, closing};
use crate::{Feature, Mode, MoveContext, Stance};

const HIDE: u8 = 0;
const PEEK: u8 = 1;
const ADVANCE: u8 = 2;
const VAULT: u8 = 3;

const TAKE_INPUT: u8 = 0;
const PEEK_INPUT: u8 = 1;
const ADVANCE_INPUT: u8 = 2;
const LEFT_INPUT: u8 = 3;
const RIGHT_INPUT: u8 = 4;

/// The gap that a pawn keeps from its cover, in metres.
const GAP: f32 = 0.05;

/// Holds a pawn to cover. It slides along, peeks, runs to a linked anchor, and vaults out with jump.
///
/// Its start data is a `u16`: the index in the graph of the anchor to take or to run to.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Cover {
    /// Only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// The input that takes cover and leaves it.
    pub take: Option<Tag>,
    /// The input that is held to lean out at an end, or to stand up behind low cover.
    pub peek: Option<Tag>,
    /// The input that is held to slide to the left end and lean out there.
    pub peek_left: Option<Tag>,
    /// The input that is held to slide to the right end and lean out there.
    pub peek_right: Option<Tag>,
    /// The input that runs to the linked anchor that the pawn heads for.
    pub advance: Option<Tag>,
    /// The greatest distance from which cover can be taken; 2 by default.
    pub reach: f32,
    /// The least `dot(approach, −normal)`; 0.2 by default.
    pub min_approach: f32,
    /// The height of the lowest cover; 0.6 by default.
    pub min_height: f32,
    /// Cover lower than this is crouched behind, and can be vaulted; 1.45 by default.
    pub vault_height: f32,
    /// The speed along the cover; 2.5 by default.
    pub slide_speed: f32,
    /// The speed into cover and between anchors; 6 by default.
    pub run_speed: f32,
    /// How far past an end the pawn leans; 0.4 by default.
    pub lean: f32,
}

impl Default for Cover {
    fn default() -> Self {
        Self {
            when: None,
            take: None,
            peek: None,
            peek_left: None,
            peek_right: None,
            advance: None,
            reach: 2.0,
            min_approach: 0.2,
            min_height: 0.6,
            vault_height: 1.45,
            slide_speed: 2.5,
            run_speed: 6.0,
            lean: 0.4,
        }
    }
}

/// The state of [`Cover`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoverState {
    /// The index in the graph of the anchor that the pawn is at, or runs to.
    pub anchor: u16,
    /// The index of the anchor that the pawn runs from.
    pub from: u16,
    /// Whether the pawn leans out to the left (−1), to the right (1), or neither.
    pub lean: i8,
    /// The latest vault.
    pub crossing: Crossing,
}

/// A pawn's place at an anchor.
struct CoverPosition {
    /// The level unit vector away from the cover.
    out: Vec3,
    /// The level unit vector to the right of a pawn that faces the cover.
    right: Vec3,
    /// The pawn's distance from the anchor along `out`.
    away: f32,
    /// The pawn's distance from the anchor along `right`.
    along: f32,
    /// How far along the pawn can go each way, and stay hidden.
    room: f32,
}

impl CoverPosition {
    /// The place of a pawn that has its feet at `feet`.
    fn new(anchor: &CoverAnchor, feet: Vec3, pawn: &MoveContext<'_>) -> Self {
        let radius = pawn.def.radius;
        let out = pawn.mover.level(anchor.normal).normalize_or_zero();
        let offset = feet - anchor.position;
        let right = pawn.mover.up().cross(out);

        Self {
            out,
            right,
            away: offset.dot(out),
            along: offset.dot(right),
            room: math::at_least(anchor.width / 2.0 - radius, 0.0),
        }
    }

    /// From the pawn to a place against the cover.
    fn to(&self, along: f32, radius: f32) -> Vec3 {
        self.right * (along - self.along) + self.out * (radius + GAP - self.away)
    }

    fn to_nearest(&self, radius: f32) -> Vec3 {
        self.to(math::between(self.along, -self.room, self.room), radius)
    }
}

impl Cover {
    /// The mode of a pawn that is hidden behind cover.
    pub const IN_COVER: Mode = Mode::new("in_cover");
    /// The mode of a pawn that leans out of cover.
    pub const PEEKING: Mode = Mode::new("peeking");
    /// The mode of a pawn that moves from one piece of cover to another.
    pub const CHANGING_COVER: Mode = Mode::new("changing_cover");

    /// Whether a pawn that stands along +Y, and comes along the unit vector `approach`, can take this cover.
    ///
    /// # Errors
    /// `too_low` or `wrong_angle`.
    pub fn admits(&self, anchor: &CoverAnchor, approach: Vec3) -> Result<(), &'static str> {
        self.admits_facing(anchor, anchor.normal.with_y(0.0).normalize_or_zero(), approach)
    }

    /// As [`Cover::admits`], where `out` is the level unit vector away from the cover.
    fn admits_facing(
        &self,
        anchor: &CoverAnchor,
        out: Vec3,
        approach: Vec3,
    ) -> Result<(), &'static str> {
        if anchor.height < self.min_height {
            Err("too_low")
        } else if approach.dot(-out) < self.min_approach {
            Err("wrong_angle")
        } else {
            Ok(())
        }
    }

    /// The nearest anchor in reach that admits the pawn, or the nearest one's reason.
    fn choose(
        &self,
        graph: &CoverGraph,
        asked: Option<u16>,
        pawn: &MoveContext<'_>,
    ) -> Result<u16, &'static str> {
        let feet = pawn.mover.position;
        let radius = pawn.def.radius;
        let candidates = graph
            .anchors
            .iter()
            .zip(0..=u16::MAX)
            .filter(|&(_, index)| asked.is_none_or(|asked| asked == index));

        let near = candidates.filter_map(|(anchor, place)| {
            let spot = CoverPosition::new(anchor, feet, pawn);
            let gap = spot.to_nearest(radius).length();
            let level = (feet - anchor.position).dot(pawn.mover.up()).abs() < 1.0;
            (spot.away > 0.0 && gap <= self.reach && level).then(|| {
                (self.admits_facing(anchor, spot.out, pawn.heading()).map(|()| place), gap)
            })
        });

        let best = near.min_by(|(a, a_gap), (b, b_gap)| {
            a.is_err().cmp(&b.is_err()).then(a_gap.total_cmp(b_gap))
        });
        best.map_or(Err("no_cover"), |(outcome, _)| outcome)
    }

    /// The linked anchor that was asked for, or that is most nearly along `heading`.
    fn neighbour(
        &self,
        graph: &CoverGraph,
        from: u16,
        asked: Option<u16>,
        pawn: &MoveContext<'_>,
    ) -> Option<u16> {
        let linked = graph.neighbours(from.into()).iter().filter_map(|&place| {
            let anchor =
                graph.anchors.get(place).filter(|anchor| anchor.height >= self.min_height)?;
            Some((
                u16::try_from(place).ok()?,
                pawn.mover
                    .level(anchor.position - pawn.mover.position)
                    .normalize_or_zero()
                    .dot(pawn.heading()),
            ))
        });

        let wanted = linked
            .filter(|(place, alignment)| asked.map_or(*alignment > 0.3, |asked| asked == *place));
        wanted.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(place, _)| place)
    }

    /// Slides the pawn along its cover, and leans it out or stands it up to peek.
    fn hide(&self, state: &mut CoverState, anchor: &CoverAnchor, pawn: &mut MoveContext<'_>) {
        let radius = pawn.def.radius;
        let seconds = pawn.seconds();
        let low = anchor.height < self.vault_height;
        let spot = CoverPosition::new(anchor, pawn.mover.position, pawn);

        let ends = [(-1, anchor.peek_left), (1, anchor.peek_right)].into_iter();
        let open = ends
            .filter(|&(side, open)| open && spot.along * f32::from(side) >= spot.room - 0.1)
            .map(|(side, _)| side);

        let toward = |side: &i8| {
            f32::from(*side)
                * (spot.along
                    + pawn.mover.wish.dot(spot.right)
                    + pawn.input.facing.dot(spot.right) * 0.1)
        };

        let asked = i8::from(pawn.held(RIGHT_INPUT)) - i8::from(pawn.held(LEFT_INPUT));
        state.lean = open
            .filter(|side| asked == 0 || *side == asked)
            .max_by(|a, b| toward(a).total_cmp(&toward(b)))
            .filter(|_| asked != 0 || pawn.held(PEEK_INPUT))
            .unwrap_or(0);

        let over = low && state.lean == 0 && pawn.held(PEEK_INPUT);
        pawn.enter(if over || state.lean != 0 { PEEK } else { HIDE });
        pawn.set_stance(if low && !over || pawn.input.crouch {
            Stance::Crouching
        } else {
            Stance::Standing
        });

        pawn.mover.facing = Some(-spot.out);
        pawn.mover.rail = Some(spot.right);

        let push = if asked == 0 { pawn.mover.wish.dot(spot.right) } else { asked.into() };
        let slide = push * self.slide_speed * pawn.speed_scale();
        let velocity = match state.lean {
            0 if spot.along.abs() <= spot.room + 0.005 => {
                let slide = math::between(
                    slide,
                    math::at_most(-spot.room - spot.along, 0.0) / seconds,
                    math::at_least(spot.room - spot.along, 0.0) / seconds,
                );

                spot.right * slide + closing(spot.to(spot.along, radius), seconds, self.run_speed)
            }
            0 => closing(spot.to_nearest(radius), seconds, self.run_speed),
            side => closing(
                spot.to(f32::from(side) * (anchor.width / 2.0 + self.lean), radius),
                seconds,
                self.run_speed,
            ),
        };

        pawn.walk(velocity);
    }

    /// Runs toward an anchor, around the end of the cover that it left and of the one that it goes to.
    fn advance(&self, from: Option<&CoverAnchor>, to: &CoverAnchor, pawn: &mut MoveContext<'_>) {
        let feet = pawn.mover.position;
        let radius = pawn.def.radius;
        let there = CoverPosition::new(to, feet, pawn);
        let mut way = there.to_nearest(radius);

        let round = |anchor: &CoverAnchor, spot: &CoverPosition, side: f32| {
            spot.to(side.signum() * (anchor.width / 2.0 + 2.0 * radius), radius)
        };
        if there.away < radius {
            way = round(to, &there, there.along);
        }

        if let Some((from, here)) = from.map(|from| (from, CoverPosition::new(from, feet, pawn))) {
            let goal = CoverPosition::new(from, feet + way, pawn);
            if here.away > 0.0
                && goal.away < radius
                && here.along.abs() < from.width / 2.0 + 1.5 * radius
            {
                way = round(from, &here, goal.along);
            }
        }

        let velocity = closing(way, pawn.seconds(), self.run_speed * pawn.speed_scale());
        pawn.mover.rail = None;
        pawn.mover.facing = way.try_normalize();
        pawn.walk(velocity);

        if there.to_nearest(radius).length() < 0.2 {
            pawn.enter(HIDE);
        } else if (pawn.mover.position - feet).dot(velocity)
            < 0.05 * velocity.length_squared() * pawn.seconds()
        {
            pawn.refuse(Crossing::BLOCKED);
            pawn.leave();
        }
    }

    /// Starts a vault over low cover, or says why there can be none.
    fn vault(
        &self,
        state: &mut CoverState,
        anchor: &CoverAnchor,
        pawn: &mut MoveContext<'_>,
    ) -> Result<(), &'static str> {
        let search = LedgeSearch::of(pawn, 0.5, [self.min_height / 2.0, self.vault_height]);
        let inward = -CoverPosition::new(anchor, pawn.mover.position, pawn).out;
        let ledge = search.find(inward).ok().filter(|_| anchor.height < self.vault_height);
        let ledge =
            ledge.ok_or(if anchor.height < self.vault_height { "no_room" } else { "too_high" })?;

        let across = match search.depth(&ledge, 1.2) {
            Some(depth) if !search.can_land(&ledge, depth) => return Err("landing_blocked"),
            depth => depth.map_or(0.02, |depth| depth + pawn.def.radius),
        };

        pawn.enter(VAULT);
        pawn.mover.rail = None;
        state.crossing = Crossing::begin(pawn, &ledge, across, 4.5);
        Ok(())
    }

    /// Acts on the pawn's input: takes cover, leaves it, runs to the next anchor, or vaults.
    fn decide(
        &self,
        state: &mut CoverState,
        graph: &CoverGraph,
        pawn: &mut MoveContext<'_>,
    ) -> Result<(), &'static str> {
        let asked = pawn.start_data::<u16>();
        let take = pawn.pressed(TAKE_INPUT);
        match (pawn.mode(), graph.anchors.get(usize::from(state.anchor))) {
            (None, _)
                if (take || asked.is_some())
                    && pawn.is_available()
                    && pawn.mover.ground().is_some() =>
            {
                state.anchor = self.choose(graph, asked, pawn)?;
                pawn.enter(HIDE);
            }
            (None | Some(VAULT), _) => {}
            (Some(_), anchor) if take || anchor.is_none() || pawn.mover.ground().is_none() => {
                pawn.leave()
            }
            (Some(HIDE | PEEK), _)
                if pawn.pressed(ADVANCE_INPUT)
                    || asked.is_some_and(|asked| asked != state.anchor) =>
            {
                let next = self.neighbour(graph, state.anchor, asked, pawn).ok_or("no_link")?;
                state.from = state.anchor;
                state.anchor = next;
                state.lean = 0;
                pawn.enter(ADVANCE);
            }
            (Some(HIDE | PEEK), Some(anchor)) => {
                let spot = CoverPosition::new(anchor, pawn.mover.position, pawn);
                let radius = pawn.def.radius;
                if pawn.mover.wish.dot(spot.out) > 0.85
                    || spot.to_nearest(radius).length() > self.reach + self.lean + radius
                {
                    pawn.leave();
                } else if pawn.take_jump() {
                    self.vault(state, anchor, pawn)?;
                }
            }
            _ => {}
        }

        Ok(())
    }
}

impl Feature for Cover {
    const NAME: &'static str = "cover";
    const MODES: &'static [Mode] =
        &[Self::IN_COVER, Self::PEEKING, Self::CHANGING_COVER, Mode::new("vaulting_cover")];
    const REASONS: &'static [&'static str] = &[
        "no_cover",
        "too_low",
        "wrong_angle",
        "no_link",
        "too_high",
        "no_room",
        "landing_blocked",
        Crossing::BLOCKED,
    ];
    const ACTS_AFTER_MOVEMENT: bool = false;
    const CHANGES_SPEED: bool = false;
    type State = CoverState;

    fn inputs(&self) -> Vec<Option<Tag>> {
        vec![self.take, self.peek, self.advance, self.peek_left, self.peek_right]
    }

    fn check(&self) -> Result<(), String> {
        check_limits(&[
            ("reach", self.reach, 50.0),
            ("min_approach", self.min_approach, 1.0),
            ("min_height", self.min_height, 20.0),
            ("vault_height", self.vault_height, 20.0),
            ("slide_speed", self.slide_speed, 50.0),
            ("run_speed", self.run_speed, 50.0),
            ("lean", self.lean, 5.0),
        ])
    }

    fn before_movement(&self, state: &mut CoverState, pawn: &mut MoveContext<'_>) {
        if !pawn.passes(self.when.as_ref()) {
            if pawn.mode().is_some() {
                pawn.leave();
            }
            return;
        }

        let outcome = match pawn.level.cover() {
            Some(graph) => self.decide(state, graph, pawn),
            None if pawn.mode().is_some() => return pawn.leave(),
            None if pawn.pressed(TAKE_INPUT) => Err("no_cover"),
            None => Ok(()),
        };
        if let Err(reason) = outcome {
            pawn.refuse(reason);
        }
    }

    fn step(&self, state: &mut CoverState, mode: u8, pawn: &mut MoveContext<'_>) {
        let anchors = pawn.level.cover().map_or(&[][..], |graph| &graph.anchors);
        match (mode, anchors.get(usize::from(state.anchor))) {
            (VAULT, _) => {
                state.crossing.follow(pawn, 1.0);
            }
            (ADVANCE, Some(anchor)) => {
                self.advance(anchors.get(usize::from(state.from)), anchor, pawn)
            }
            (_, Some(anchor)) => self.hide(state, anchor, pawn),
            (_, None) => pawn.leave(),
        }
    }

    fn mode_changed(&self, state: &mut CoverState, _: crate::MoveMode, pawn: &mut MoveContext<'_>) {
        if pawn.mode().is_none() {
            *state = CoverState::default();
        }
    }

    fn shown(&self, state: &CoverState) -> CoverState {
        CoverState {
            anchor: state.anchor,
            lean: state.lean,
            crossing: state.crossing.shown(),
            from: 0,
        }
    }
}
