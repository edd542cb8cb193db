//! Ability steps that reach props and other pawns' bodies.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext, Target};
use sinew_core::{Tag, math};
use sinew_input::Aim;
use sinew_movement::Mover;

use crate::content::level_table::LevelTable;
use crate::content::pawn::PawnDefId;
use crate::pawn::targeting::aim_along;
use crate::steps::request::{request, send_command};
use crate::world::command::WorldCommand;
use crate::world::prop::PropState;
use crate::world::spawn::Spawn;
use crate::world::view::WorldView;

pub(super) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Switch>("switch")
        .add_step::<Summon>("spawn")
        .add_step::<Push>("push")
        .add_step::<Face>("face");
}

/// Refuses a distance or a speed that is out of range.
fn check_size(value: f32) -> Result<(), String> {
    if value.abs() <= 1000.0 {
        Ok(())
    } else {
        Err("a distance or a speed here is at most 1,000".into())
    }
}

/// Turns the nearest prop with a tag on or off. It cancels the ability if none is in range.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Switch {
    /// One of the prop's `tags`.
    tag: Tag,
    /// The most metres from the pawn's feet to the prop's middle.
    range: f32,
    /// What the prop becomes; props that are so already are passed over. By default it is turned the other way.
    on: Option<bool>,
}

impl Switch {
    fn nearest_prop(&self, step: &StepContext<'_, '_>) -> Option<PropState> {
        let level_table = step.part::<Arc<LevelTable>>()?;
        let view = step.part::<WorldView>()?;
        let feet = step.part::<Mover>()?.position;

        let has_tag = |prop| level_table.props[prop].tags.iter().any(|tag| tag.matches(self.tag));
        let distance =
            |state: &PropState| level_table.middle(state.prop, state.clock).distance(feet);
        let (_, nearest) = view
            .props
            .iter()
            .filter(|state| Some(state.on) != self.on && has_tag(state.prop))
            .map(|state| (distance(state), *state))
            .filter(|&(distance, _)| distance <= self.range)
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(nearest)
    }
}

impl CustomStep for Switch {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let Some(state) = self.nearest_prop(step) else { return Flow::Cancel };
        send_command(step, WorldCommand::SetProp { prop: state.prop, on: !state.on });
        Flow::Done
    }

    fn check(&self) -> Result<(), String> {
        check_size(self.range)
    }
}

/// Adds a pawn to this one's team and squad, at the end of the tick.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Summon {
    /// The new pawn's `[pawns.NAME]` definition.
    #[serde(rename = "type")]
    pawn_type: PawnDefId,
    /// How many metres in front of this pawn the new one appears; 0 by default.
    #[serde(default)]
    ahead: f32,
}

impl Summon {
    fn spawn(&self, step: &StepContext<'_, '_>) -> Option<Spawn> {
        let own = step.part::<WorldView>()?.view_of(step.actor().id())?;
        let feet = own.capsule.feet + own.facing() * self.ahead;

        let mut spawn = Spawn::new(self.pawn_type, feet).in_team(own.team);
        spawn.yaw = step.part::<Aim>()?.yaw();
        spawn.squad = own.squad;
        Some(spawn)
    }
}

impl CustomStep for Summon {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let Some(spawn) = self.spawn(step) else { return Flow::Cancel };
        send_command(step, WorldCommand::Spawn(spawn));
        Flow::Done
    }

    fn check(&self) -> Result<(), String> {
        check_size(self.ahead)
    }
}

/// Gives each target of the latest `find` a velocity.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Push {
    /// The speed away from the pawn, in metres a second; toward it if negative.
    #[serde(default)]
    speed: f32,
    /// The upward speed, in metres a second.
    #[serde(default)]
    up: f32,
    /// Only targets that are further than this many metres are pushed. With a negative speed, that is a tow.
    #[serde(default)]
    beyond: f32,
}

impl Push {
    /// The push for one target, if it is a pawn and far enough away.
    fn command(&self, step: &StepContext<'_, '_>, target: Target) -> Option<WorldCommand> {
        let pawn = target.pawn?;
        let mover = step.part::<Mover>()?;
        let feet = step.part::<WorldView>()?.capsule_of(pawn)?.feet;

        let (away, distance) = mover.level(feet - mover.position).normalize_and_length();
        let velocity = away * self.speed + mover.up() * self.up;
        (distance >= self.beyond).then_some(WorldCommand::Push { pawn, velocity })
    }
}

impl CustomStep for Push {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        for index in 0.. {
            let Some(target) = step.target(index) else { break };
            if let Some(command) = self.command(step, target) {
                send_command(step, command);
            }
        }

        Flow::Done
    }

    fn check(&self) -> Result<(), String> {
        [self.speed, self.up, self.beyond].into_iter().try_for_each(check_size)
    }
}

/// Turns the pawn, and its player's view, to the first target of the latest `find`. It cancels the ability if that is gone or dead.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Face {}

/// The aim from the pawn's eyes to those of its first target.
fn aim_at_target(step: &StepContext<'_, '_>) -> Option<Aim> {
    let view = step.part::<WorldView>()?;
    let target = step.target(0)?;
    let point = match target.pawn {
        Some(pawn) => view.seen(pawn).filter(|seen| !seen.view.dead)?.capsule().axis()[1],
        None => target.point,
    };

    let eyes = view.capsule_of(step.actor().id())?.axis()[1];
    let look = step.part::<Mover>()?.frame().conjugate() * (point - eyes);
    math::in_world(look).then(|| aim_along(look, [0.0; 2]))
}

impl CustomStep for Face {
    type State = ();

    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let Some(aim) = aim_at_target(step) else { return Flow::Cancel };
        request(step, |requests| requests.aim = Some(aim));
        Flow::Done
    }
}
