//! The names that the release re-exported from other crates, which cargo-semver-checks does not follow.
#![allow(unused_imports)]

use bevy_sinew::prelude::{
    AbilityEvent as _, Access as _, EventKind as _, Extensions as _, Pack as _, Token as _,
    WorldEvent as _,
};
use bevy_sinew::sinew::core::{Quat as _, Vec2 as _, Vec3 as _};
use bevy_sinew::sinew::prelude::{
    AbilityEvent, AbilityId, ActionId, AttributeId, Command, Content, Control, ControllerId,
    CueAction, CuePlayer, CustomStep, DeviceEvent, DeviceId, Diagnostics, EffectId, Event,
    EventKind, Extensions, Feature, Files, Flow, HostCommand, Key, LocalPlayer, Mode, MoveContext,
    Mover, Pack, Pawn, PawnId, Recorder, Refusal, Replay, Save, Simulation, Spawn, StepContext,
    Tag, Tick, Time, Vec2, Vec3, World, WorldEvent,
};
use bevy_sinew::sinew::sim::{HullDef, MeshDef, Shapes};
use bevy_sinew::sinew::{
    ability, anim, collision, combat, content, core, input, movement, net, scenario, sim, stage,
};

fn main() {}
