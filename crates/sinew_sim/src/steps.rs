//! Ability steps that reach beyond the ability crate. They use only the public extension trait.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sinew_ability::{AbilityExtensions, CustomStep, Flow, StepContext};
use sinew_core::{CellId, Tag, Time, Vec2, Vec3, math};
use sinew_input::{Aim, ModeId};
use sinew_movement::{Mover, MoverDef};

use crate::Flags;

/// What steps ask of their pawn and of the world. It is carried out when the step's turn is over.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub cell: Option<CellId>,
    pub mode: Option<ModeId>,
    pub flags: Vec<(CellId, Tag, Option<i32>)>,
}

pub(crate) fn add_built_in(extensions: &mut AbilityExtensions) {
    extensions
        .add_step::<Dash>("dash")
        .add_step::<Mount>("mount")
        .add_step::<SetMode>("set_mode")
        .add_step::<SetFlag>("set_flag")
        .add_step::<ClearFlag>("clear_flag")
        .add_step::<NeedFlag>("need_flag");
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Heading {
    /// The way that the pawn is asked to walk, or else forward.
    #[default]
    Input,
    Forward,
    Back,
}

/// Moves the pawn a distance in a time, whatever its input. A later dash or a teleport ends it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Dash {
    /// In metres.
    distance: f32,
    time: Time,
    #[serde(default)]
    toward: Heading,
    /// The most speed that it keeps afterwards; none by default.
    #[serde(default)]
    exit_speed: f32,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Dashing {
    direction: Option<Vec3>,
}

impl CustomStep for Dash {
    type State = Dashing;

    fn update(&self, state: &mut Dashing, step: &mut StepContext<'_, '_>) -> Flow {
        let (dt, key) = (step.dt(), step.key());
        let forward =
            math::stick_to_world(Vec2::Y, step.part::<Aim>().map_or(0.0, |aim| aim.yaw()));
        let Some(mover) = step.part_mut::<Mover>() else { return Flow::Done };
        // The mover keeps the time, since a dash that an event starts begins after that tick's move.
        let left = match mover.forced() {
            _ if state.direction.is_none() => self.time,
            Some((handle, age)) if handle == key && age < self.time => self.time - age,
            _ => return Flow::Done,
        };
        let direction = *state.direction.get_or_insert(match self.toward {
            Heading::Input => mover.wish.normalize_or(forward),
            Heading::Forward => forward,
            Heading::Back => -forward,
        });
        // A last tick that is only partly dash goes only part of the way.
        let share = if left < dt { left.seconds() / dt.seconds() } else { 1.0 };
        mover.force(key, direction * (self.distance / self.time.seconds() * share));
        Flow::Continue
    }

    fn clean_up(&self, _: &Dashing, step: &mut StepContext<'_, '_>) {
        let key = step.key();
        step.part_mut::<Mover>().into_iter().for_each(|mover| mover.release(key, self.exit_speed));
    }

    fn check(&self) -> Result<(), String> {
        let possible = self.exit_speed >= 0.0
            && (0.0..=MoverDef::MAX_SPEED).contains(&(self.distance / self.time.seconds()));
        possible.then_some(()).ok_or_else(|| {
            format!("a dash needs a time above 0, and speeds from 0 to {} m/s", MoverDef::MAX_SPEED)
        })
    }
}

fn request(step: &mut StepContext<'_, '_>, ask: impl FnOnce(&mut Requests)) -> Flow {
    step.part_mut::<Requests>().map(ask);
    Flow::Done
}

/// Mounts the pawn in a cell.
#[derive(Deserialize, JsonSchema)]
struct Mount(CellId);

impl CustomStep for Mount {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| requests.cell = Some(self.0))
    }
}

/// Sets the pawn's mode.
#[derive(Deserialize, JsonSchema)]
struct SetMode(ModeId);

impl CustomStep for SetMode {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| requests.mode = Some(self.0))
    }
}

/// Sets a narrative flag.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SetFlag {
    cell: CellId,
    flag: Tag,
    /// 1 by default.
    value: Option<i32>,
}

impl CustomStep for SetFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| {
            requests.flags.push((self.cell, self.flag, self.value.or(Some(1))))
        })
    }
}

/// Clears a narrative flag.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClearFlag {
    cell: CellId,
    flag: Tag,
}

impl CustomStep for ClearFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        request(step, |requests| requests.flags.push((self.cell, self.flag, None)))
    }
}

/// Cancels the ability unless a narrative flag is set, in any cell's namespace.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NeedFlag {
    cell: CellId,
    flag: Tag,
    /// The value that it must have; any by default.
    value: Option<i32>,
}

impl CustomStep for NeedFlag {
    type State = ();
    fn update(&self, (): &mut (), step: &mut StepContext<'_, '_>) -> Flow {
        let flag = step.part::<Flags>().and_then(|flags| flags.get(self.cell, self.flag));
        if flag.is_some_and(|flag| self.value.is_none() || flag.value == self.value) {
            Flow::Done
        } else {
            Flow::Cancel
        }
    }
}
