//! Ability steps that reach props and other pawns' bodies.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_core::{Tag, Vec3, math};
use sinew_input::Aim;
use sinew_movement::Mover;

use crate::deeds::Deed;
use crate::scenery::Scenery;
use crate::steps::Requests;
use crate::{PawnDefId, Spawn, Surroundings};

pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Switch>("switch")
        .add_step::<Summon>("spawn")
        .add_step::<Push>("push")
        .add_step::<Face>("face");
}

fn ask(step: &mut StepContext<'_, '_>, deed: Option<Deed>) -> Flow {
    deed.zip(step.part_mut::<Requests>())
        .map_or(Flow::Cancel, |(deed, requests)| (requests.deeds.push(deed), Flow::Done).1)
}

fn within(range: f32) -> Result<(), String> {
    (0.0..=1000.0)
        .contains(&range.abs())
        .then_some(())
        .ok_or_else(|| "a distance or a speed here is at most 1,000".into())
}

/// Turns the nearest prop with a tag on or off. It cancels the ability if none is in range.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Switch {
    /// One of the prop's `tags`.
    tag: Tag,
    /// From the pawn's feet to the prop's middle.
    range: f32,
    /// What it becomes; those that are so already are passed over. By default it is turned the other way.
    on: Option<bool>,
}

impl CustomStep for Switch {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let nearest = (|| {
            let scenery = step.part::<std::sync::Arc<Scenery>>()?;
            let around = step.part::<Surroundings>()?;
            let feet = step.part::<Mover>()?.position;
            let tagged = around.switches.iter().filter(|state| {
                Some(state.on) != self.on
                    && scenery.props[state.prop].tags.iter().any(|tag| tag.matches(self.tag))
            });

            let near = tagged
                .map(|state| (scenery.middle(state.prop, state.clock).distance(feet), state))
                .filter(|near| near.0 <= self.range);
            near.min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, state)| Deed::SetProp { prop: state.prop, on: !state.on })
        })();

        ask(step, nearest)
    }

    fn check(&self) -> Result<(), String> {
        within(self.range)
    }
}

/// Adds a pawn to this one's team and squad, at the end of the tick.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Summon {
    /// Its sort.
    #[serde(rename = "type")]
    pawn_type: PawnDefId,
    /// How far in front; 0 by default.
    #[serde(default)]
    ahead: f32,
}

impl CustomStep for Summon {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let spawn = (|| {
            let own = step.part::<Surroundings>()?.view_of(step.actor().id())?;
            let yaw = step.part::<Aim>()?.yaw();
            let mut spawn =
                Spawn::new(self.pawn_type, own.capsule.feet + own.facing() * self.ahead)
                    .in_team(own.team);
            spawn.yaw = yaw;
            spawn.squad = own.squad;
            Some(Deed::Spawn(spawn))
        })();

        ask(step, spawn)
    }

    fn check(&self) -> Result<(), String> {
        within(self.ahead)
    }
}

/// Gives each target of the latest `find` a velocity.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Push {
    /// Away from the pawn; toward it if negative.
    #[serde(default)]
    speed: f32,
    /// Upward.
    #[serde(default)]
    up: f32,
    /// Pushes only those who are further than this, which with a negative speed is a tow.
    #[serde(default)]
    beyond: f32,
}

impl CustomStep for Push {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        for index in 0.. {
            let Some(target) = step.target(index) else { break };
            let push = (|| {
                let pawn = target.pawn?;
                let mover = step.part::<Mover>()?;
                let (way, distance) = mover
                    .level(step.part::<Surroundings>()?.capsule_of(pawn)?.feet - mover.position)
                    .normalize_and_length();

                (distance >= self.beyond).then_some(Deed::Push {
                    pawn,
                    velocity: way * self.speed + mover.up() * self.up,
                })
            })();

            ask(step, push);
        }

        Flow::Done
    }

    fn check(&self) -> Result<(), String> {
        [self.speed, self.up, self.beyond].into_iter().try_for_each(within)
    }
}

/// Turns the pawn, and its player's view, to the first target of the latest `find`. It cancels the ability if that is gone or dead.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Face {}

impl CustomStep for Face {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let aim = (|| {
            let around = step.part::<Surroundings>()?;
            let target = step.target(0)?;
            let point: Vec3 = target.pawn.map_or(Some(target.point), |pawn| {
                around
                    .seen(pawn)
                    .filter(|seen| !seen.view.dead)
                    .map(|seen| seen.capsule().axis()[1])
            })?;

            let look = step.part::<Mover>()?.frame().conjugate()
                * (point - around.capsule_of(step.actor().id())?.axis()[1]);
            math::in_world(look).then(|| crate::mind::aim_along(look, [0.0; 2]))
        })();

        aim.zip(step.part_mut::<Requests>())
            .map_or(Flow::Cancel, |(aim, requests)| (requests.aim = Some(aim), Flow::Done).1)
    }
}
