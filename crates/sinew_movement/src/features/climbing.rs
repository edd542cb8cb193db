//! Ladders and climbable walls.

use super::ladder::{GAP, Ladder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::collision::{Body, Capsule, Collision, Contact};

use sinew_core::{Tag, TagQuery, Vec3, math};

use super::{Crossing, LedgeSearch, check_limits, closing};
use crate::{Feature, Mode, MoveContext, Stance};

const LADDER: u8 = 0;
const WALL: u8 = 1;
const TOP_OUT: u8 = 2;

/// Push at a ladder or a climbable surface to climb it. Jump leaps off, and crouch lets go.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Climbing {
    /// Only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// The speed on a ladder; 2.5 by default.
    pub ladder_speed: f32,
    /// The speed on a wall; 1.5 by default.
    pub wall_speed: f32,
    /// Whether every wall can be climbed, whatever its surface.
    pub any_wall: bool,
    /// An input that must be held to stay on a wall. By default none is needed.
    pub grip: Option<Tag>,
    /// The speed away from the wall, of a leap off it; 3 by default.
    pub leap_speed: f32,
}

impl Default for Climbing {
    fn default() -> Self {
        Self {
            when: None,
            ladder_speed: 2.5,
            wall_speed: 1.5,
            any_wall: false,
            grip: None,
            leap_speed: 3.0,
        }
    }
}

/// The state of [`Climbing`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClimbingState {
    /// The path of the latest climb over a top.
    pub crossing: Crossing,
    /// The seconds until the pawn can take hold again.
    pub rest: f32,
    /// Whether the pawn has let go and is still falling. It then takes hold again only by pushing at a ladder.
    #[serde(default)]
    pub let_go: bool,
}

/// The nearest wall at a capsule's chest. Around an outer corner its normal turns, and in an inner one the next wall becomes nearer.
fn wall_at(level: &dyn Collision, body: &Capsule, reach: f32) -> Option<Contact> {
    let chest =
        Capsule { feet: body.centre() - body.up * body.radius, height: 2.0 * body.radius, ..*body };
    let mut nearest: Option<Contact> = None;

    level.contacts(&chest, reach, &mut |contact| {
        let upright = (-0.35..0.6).contains(&contact.normal.dot(body.up))
            && !matches!(contact.body, Body::Pawn(_));
        if upright && nearest.is_none_or(|nearest| contact.distance < nearest.distance) {
            nearest = Some(contact);
        }
    });
    nearest
}

impl Climbing {
    /// The wall that the pawn would hold after moving by `ahead`, if it can be climbed.
    fn hold_at(&self, pawn: &MoveContext<'_>, ahead: Vec3, reach: f32) -> Option<Contact> {
        let wall = wall_at(
            pawn.level,
            &Capsule { feet: pawn.mover.position + ahead, ..pawn.capsule() },
            reach,
        )?;

        let climbable = self.any_wall
            || wall.surface.is_some_and(|surface| pawn.level.surface(surface).climbable);
        (climbable && (self.grip.is_none() || pawn.held(0))).then_some(wall)
    }

    /// The mode to enter and the way into the ladder or wall, if the pawn takes hold of one.
    fn take_hold(&self, state: &ClimbingState, pawn: &MoveContext<'_>) -> Option<(u8, Vec3)> {
        let wish = pawn.mover.wish;
        let falling = pawn.is_falling() && pawn.mover.velocity.dot(pawn.mover.up()) <= 0.0;

        if let Some(ladder) = Ladder::at(pawn.level, &pawn.capsule(), || pawn.heading()) {
            // A pawn that backs off the top catches the ladder too.
            let inward = ladder.inward();
            let catches = falling && !state.let_go && pawn.input.facing.dot(inward) > 0.5;
            let above = ladder.top_above(pawn.mover.position);
            return (wish.dot(inward) > 0.5 && above > 0.5 || catches && above > 0.08)
                .then_some((LADDER, inward));
        }

        let wall = pawn
            .mover
            .wall()
            .filter(|wall| wish.dot(*wall) < -0.5)
            .and_then(|_| self.hold_at(pawn, Vec3::ZERO, 0.1))?;

        Some((WALL, -pawn.mover.level(wall.normal).normalize()))
    }

    /// The velocity on a ladder and the way into it.
    fn on_ladder(&self, pawn: &mut MoveContext<'_>) -> Option<(Vec3, Vec3)> {
        let body = pawn.capsule();
        let ladder = Ladder::at(pawn.level, &body, || pawn.mover.facing.unwrap_or(pawn.heading()))?;
        let inward = ladder.inward();
        let seconds = pawn.seconds();
        let gap = ladder.offset_to_middle(&body);

        let most = math::at_least(ladder.top_above(body.feet) - 0.5, 0.0) / seconds;
        let climb = math::at_most(
            pawn.mover.wish.dot(inward) * self.ladder_speed * pawn.speed_scale(),
            most,
        );

        pawn.hold(wall_at(pawn.level, &body, 0.5).map_or(Body::Fixed, |wall| wall.body));
        Some((ladder.up() * climb + closing(gap, seconds, 2.0), inward))
    }

    /// The velocity on a wall and the way into it. The pawn goes only where there is more wall to hold.
    fn on_wall(&self, pawn: &mut MoveContext<'_>) -> Option<(Vec3, Vec3)> {
        let wall = self.hold_at(pawn, Vec3::ZERO, 0.4)?;
        let stick = pawn.stick() * self.wall_speed * pawn.speed_scale();
        let seconds = pawn.seconds();

        let right = pawn.mover.up().cross(wall.normal).normalize();
        let side = right * stick.x;
        let rise = wall.normal.cross(right) * stick.y;
        let holds = |velocity: &Vec3| self.hold_at(pawn, *velocity * seconds * 2.0, 0.4).is_some();
        let velocity = [side + rise, rise, side].into_iter().find(holds).unwrap_or(Vec3::ZERO);
        pawn.hold(wall.body);

        // On a wall that leans, the feet or the head touch before the chest does.
        let touches = pawn.mover.wall().is_some() && wall.distance > GAP;
        let pull = if touches {
            Vec3::ZERO
        } else {
            closing(wall.normal * (GAP - wall.distance), seconds, 1.0)
        };

        Some((velocity + pull, -pawn.mover.level(wall.normal).normalize()))
    }
}

impl Feature for Climbing {
    const NAME: &'static str = "climbing";
    const MODES: &'static [Mode] =
        &[Mode::new("on_ladder"), Mode::new("on_wall"), Mode::new("topping_out")];
    const REASONS: &'static [&'static str] = &[Crossing::BLOCKED];
    const ACTS_AFTER_MOVEMENT: bool = false;
    const CHANGES_SPEED: bool = false;
    type State = ClimbingState;

    fn inputs(&self) -> Vec<Option<Tag>> {
        vec![self.grip]
    }

    fn check(&self) -> Result<(), String> {
        check_limits(&[
            ("ladder_speed", self.ladder_speed, 50.0),
            ("wall_speed", self.wall_speed, 10.0),
            ("leap_speed", self.leap_speed, 50.0),
        ])
    }

    fn before_movement(&self, state: &mut ClimbingState, pawn: &mut MoveContext<'_>) {
        state.rest = math::at_least(state.rest - pawn.seconds(), 0.0);
        state.let_go &= pawn.is_falling();
        if state.rest == 0.0
            && pawn.is_available()
            && !pawn.input.crouch
            && pawn.passes(self.when.as_ref())
            && let Some((mode, inward)) = self.take_hold(state, pawn)
            && pawn.set_stance(Stance::Standing)
        {
            pawn.enter(mode);
            pawn.mover.facing = Some(inward);
        }
    }

    fn step(&self, state: &mut ClimbingState, mode: u8, pawn: &mut MoveContext<'_>) {
        if mode == TOP_OUT {
            state.crossing.follow(pawn, 0.5);
            return;
        }

        state.rest = 0.4;
        state.let_go = pawn.input.crouch;
        let hold = if mode == LADDER { self.on_ladder(pawn) } else { self.on_wall(pawn) };
        let Some((velocity, inward)) =
            hold.filter(|_| !pawn.input.crouch && pawn.passes(self.when.as_ref()))
        else {
            return pawn.leave();
        };

        let up = pawn.mover.up();
        let rising = if mode == LADDER { pawn.mover.wish.dot(inward) } else { pawn.stick().y };
        pawn.mover.facing = Some(inward);

        if pawn.take_jump() {
            return pawn.jump_off(up * pawn.def.takeoff_speed() - inward * self.leap_speed);
        } else if rising > 0.1
            && let Ok(ledge) =
                LedgeSearch::of(pawn, 0.5, [0.05, pawn.def.height * 0.6]).find(inward)
        {
            pawn.enter(TOP_OUT);
            state.crossing = Crossing::begin(pawn, &ledge, 0.02, 2.5);
            state.crossing.follow(pawn, 0.5);
            return;
        }

        let wanted = velocity.dot(up) * pawn.seconds();
        let reached_the_ground = pawn.glide(velocity).dot(up) > wanted / 2.0 && rising < -0.1;
        if reached_the_ground {
            pawn.leave();
        }
    }

    fn is_counting(&self, state: &ClimbingState) -> bool {
        state.rest > 0.0
    }

    fn shown(&self, state: &ClimbingState) -> ClimbingState {
        ClimbingState { crossing: state.crossing.shown(), ..ClimbingState::default() }
    }
}
