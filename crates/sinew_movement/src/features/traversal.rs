//! Vaulting, hurdling, mantling, and hanging from ledges.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_core::{TagQuery, Vec3, math};

use super::{Crossing, Ledge, LedgeSearch, NoLedge, check_limits, closing};
use crate::{Feature, Mode, MoveContext, MoveMode, Stance};

const VAULT: u8 = 0;
const HURDLE: u8 = 1;
const MANTLE: u8 = 2;
const HANG: u8 = 3;

/// How much further than its own reach a server believes a client's ledge to be, in metres.
const HINT_TOLERANCE: f32 = 0.3;
/// How far above its head a hanging pawn's hands are, in metres.
const HANG_REACH: f32 = 0.15;

/// Jump at an obstacle to get over it or onto it. Fall past a ledge while pushing at it to hang.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Traversal {
    /// Only while the pawn's tags pass this.
    pub when: Option<TagQuery>,
    /// The widest gap to an obstacle, at rest; 0.5 by default. A running pawn reaches 0.1 s further.
    pub reach: f32,
    /// The height of the lowest obstacle; 0.5 by default.
    pub min_height: f32,
    /// The highest hurdle; 0.9 by default.
    pub hurdle_height: f32,
    /// The thickest hurdle; 0.5 by default.
    pub hurdle_depth: f32,
    /// The least speed for a hurdle, in which the pawn keeps its speed; 4 by default.
    pub hurdle_speed: f32,
    /// The highest vault; 1.45 by default.
    pub vault_height: f32,
    /// The thickest vault; 1.2 by default.
    pub vault_depth: f32,
    /// The speed of a vault; 4.5 by default.
    pub vault_speed: f32,
    /// The highest mantle from the ground; 2 by default. In the air it is `vault_height`.
    pub mantle_height: f32,
    /// The speed of a mantle; 3 by default.
    pub mantle_speed: f32,
    /// Whether the pawn hangs from ledges; true by default.
    pub hang: bool,
    /// The speed sideways along a ledge; 1.5 by default.
    pub shimmy_speed: f32,
}

impl Default for Traversal {
    fn default() -> Self {
        Self {
            when: None,
            reach: 0.5,
            min_height: 0.5,
            hurdle_height: 0.9,
            hurdle_depth: 0.5,
            hurdle_speed: 4.0,
            vault_height: 1.45,
            vault_depth: 1.2,
            vault_speed: 4.5,
            mantle_height: 2.0,
            mantle_speed: 3.0,
            hang: true,
            shimmy_speed: 1.5,
        }
    }
}

/// The state of [`Traversal`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TraversalState {
    /// The path of the latest vault, hurdle or mantle.
    pub crossing: Crossing,
    /// The seconds until the pawn can hang again.
    pub rest: f32,
}

impl Traversal {
    /// The mode for an obstacle, and its speed. `depth` is `None` for one with no far side.
    fn choose(&self, height: f32, depth: Option<f32>, speed: f32) -> (u8, f32) {
        match depth {
            Some(depth)
                if height <= self.hurdle_height
                    && depth <= self.hurdle_depth + 0.1
                    && speed >= self.hurdle_speed =>
            {
                (HURDLE, speed)
            }
            Some(_) if height <= self.vault_height => (VAULT, self.vault_speed),
            _ => (MANTLE, self.mantle_speed),
        }
    }

    /// The pawn's own search, and failing that, one toward the client's hint that reaches a little further.
    fn find(search: &LedgeSearch<'_>, pawn: &MoveContext<'_>) -> Result<Ledge, NoLedge> {
        search.find(pawn.heading()).or_else(|why| {
            let hinted = pawn.hint::<Vec3>().ok_or(why)? - pawn.mover.position;
            let mut wider = *search;
            wider.reach += HINT_TOLERANCE;

            let ledge =
                wider.find(pawn.mover.level(hinted).normalize_or_zero()).map_err(|_| why)?;
            let agrees = hinted.distance(edge(&ledge, pawn)) <= HINT_TOLERANCE
                && ledge.inward.dot(pawn.heading()) > 0.0;
            if agrees { Ok(ledge) } else { Err(why) }
        })
    }

    /// Starts a hurdle, a vault or a mantle over `ledge`, or says why there can be none.
    fn cross(
        &self,
        state: &mut TraversalState,
        search: &LedgeSearch<'_>,
        ledge: &Ledge,
        pawn: &mut MoveContext<'_>,
    ) -> Result<(), &'static str> {
        let depth = search.depth(ledge, self.vault_depth);
        // The path's speed is scaled on each tick, and the pawn's own has been already.
        let approach_speed =
            pawn.mover.velocity.dot(ledge.inward) / math::at_least(pawn.speed_scale(), 0.01);
        let (mode, speed) = self.choose(ledge.height, depth, approach_speed);
        let across = match depth.filter(|_| mode != MANTLE) {
            Some(depth) if !search.can_land(ledge, depth) => return Err("landing_blocked"),
            Some(depth) => depth + pawn.def.radius,
            None => 0.02,
        };

        pawn.leave_hint(&(pawn.mover.position + edge(ledge, pawn)));
        pawn.enter(mode);
        state.crossing = Crossing::begin(pawn, ledge, across, speed);
        Ok(())
    }

    /// A search for a ledge at the hands of a pawn that hangs.
    fn at_hands<'a>(pawn: &MoveContext<'a>, reach: f32, give: f32) -> LedgeSearch<'a> {
        let hands = pawn.def.height + HANG_REACH;
        LedgeSearch::of(pawn, reach, [hands - give, hands + 0.2])
    }

    /// Moves a pawn that hangs: it drops, leaps off, climbs up, or shimmies.
    fn hang(&self, state: &mut TraversalState, pawn: &mut MoveContext<'_>) {
        let mut search = Self::at_hands(pawn, 0.4, 0.6);
        let facing = pawn.mover.facing.unwrap_or_default();
        let Some(ledge) = search.find(facing).ok().filter(|_| !pawn.input.crouch) else {
            return pawn.leave();
        };

        if pawn.take_jump() {
            let pulls_away = pawn.mover.wish.dot(ledge.inward) < -0.5;
            if pulls_away {
                pawn.jump_off(pawn.mover.up() * pawn.def.takeoff_speed() - ledge.inward * 3.0);
            } else {
                pawn.enter(MANTLE);
                state.crossing = Crossing::begin(pawn, &ledge, 0.02, self.mantle_speed);
            }

            return;
        }

        let side = ledge.inward.cross(pawn.mover.up());
        let along = pawn.mover.wish.dot(side);
        search.body.feet += side * (along.signum() * pawn.def.radius);

        let shimmy = if along != 0.0 && search.find(ledge.inward).is_ok() {
            along * self.shimmy_speed * pawn.speed_scale()
        } else {
            0.0
        };

        let gap = ledge.inward * (ledge.distance - pawn.def.radius - 0.02)
            + pawn.mover.up() * (ledge.height - pawn.def.height - HANG_REACH);
        pawn.mover.facing = Some(ledge.inward);
        pawn.hold(ledge.body);
        pawn.glide(side * shimmy + closing(gap, pawn.seconds(), 4.0));
    }
}

/// From a pawn's feet to the edge.
fn edge(ledge: &Ledge, pawn: &MoveContext<'_>) -> Vec3 {
    ledge.inward * ledge.distance + pawn.mover.up() * ledge.height
}

impl Feature for Traversal {
    const NAME: &'static str = "traversal";
    const MODES: &'static [Mode] = &[
        Mode::new("vaulting"),
        Mode::new("hurdling"),
        Mode::new("mantling"),
        Mode::new("hanging"),
    ];
    const REASONS: &'static [&'static str] = &["no_room", "landing_blocked", Crossing::BLOCKED];
    const ACTS_AFTER_MOVEMENT: bool = false;
    const CHANGES_SPEED: bool = false;
    type State = TraversalState;

    fn check(&self) -> Result<(), String> {
        check_limits(&[
            ("reach", self.reach, 5.0),
            ("mantle_height", self.mantle_height, 20.0),
            ("vault_height", self.vault_height, 20.0),
            ("hurdle_height", self.hurdle_height, self.vault_height.max(0.9)),
            ("min_height", self.min_height, self.mantle_height.max(self.vault_height)),
            ("vault_depth", self.vault_depth, 6.0),
            ("hurdle_depth", self.hurdle_depth, 6.0),
            ("hurdle_speed", self.hurdle_speed, 200.0),
            ("vault_speed", self.vault_speed, 50.0),
            ("mantle_speed", self.mantle_speed, 50.0),
            ("shimmy_speed", self.shimmy_speed, 50.0),
        ])?;

        let moves = self.vault_speed.min(self.mantle_speed).min(self.hurdle_speed) > 0.0;
        if moves {
            Ok(())
        } else {
            Err("the speeds of vaults, hurdles and mantles must be above 0".into())
        }
    }

    fn take_over_jump(&self, state: &mut TraversalState, pawn: &mut MoveContext<'_>) -> bool {
        if !pawn.is_available()
            || !pawn.passes(self.when.as_ref())
            || pawn.mover.stance() == Stance::Prone
        {
            return false;
        }

        let reach =
            self.reach + 0.1 * math::between(pawn.mover.velocity.dot(pawn.heading()), 0.0, 20.0);
        let highest = if pawn.is_falling() {
            self.vault_height
        } else {
            math::at_least(self.mantle_height, self.vault_height)
        };

        let search = LedgeSearch::of(pawn, reach, [self.min_height, highest]);

        let outcome = match Self::find(&search, pawn) {
            Ok(ledge) => self.cross(state, &search, &ledge, pawn),
            Err(NoLedge::Nothing) => return false,
            Err(_) => Err("no_room"),
        };

        // A press that waits in the buffer is refused once.
        if let Err(reason) = outcome
            && pawn.jump_pressed()
        {
            pawn.refuse(reason);
        }
        outcome.is_ok()
    }

    fn before_movement(&self, state: &mut TraversalState, pawn: &mut MoveContext<'_>) {
        state.rest = math::at_least(state.rest - pawn.seconds(), 0.0);

        let up = pawn.mover.up();
        let falling = -pawn.mover.velocity.dot(pawn.mover.up());
        let reaching = pawn.is_falling()
            && falling >= 0.0
            && pawn.mover.wish != Vec3::ZERO
            && !pawn.input.crouch;

        if !(self.hang
            && reaching
            && state.rest == 0.0
            && pawn.is_available()
            && pawn.passes(self.when.as_ref()))
        {
            return;
        }

        let Ok(ledge) = Self::at_hands(pawn, 0.2, 0.4).find(pawn.heading()) else { return };
        let room_below = pawn
            .level
            .cast_ray(pawn.mover.position, -up, pawn.def.height + HANG_REACH - ledge.height + 0.25)
            .is_none();

        if room_below && pawn.set_stance(Stance::Standing) {
            pawn.enter(HANG);
            pawn.mover.facing = Some(ledge.inward);
        }
    }

    fn step(&self, state: &mut TraversalState, mode: u8, pawn: &mut MoveContext<'_>) {
        match mode {
            HANG => {
                state.rest = 0.5;
                self.hang(state, pawn);
            }
            _ => {
                state.crossing.follow(pawn, if mode == MANTLE { 0.5 } else { 1.0 });
            }
        }
    }

    fn mode_changed(&self, state: &mut TraversalState, _: MoveMode, pawn: &mut MoveContext<'_>) {
        if pawn.mode().is_none() {
            state.crossing = Crossing::default();
        }
    }

    fn is_counting(&self, state: &TraversalState) -> bool {
        state.rest > 0.0
    }

    /// The shape of the path, which stays the same while it is followed.
    fn shown(&self, state: &TraversalState) -> TraversalState {
        TraversalState { crossing: state.crossing.shown(), rest: 0.0 }
    }
}
