//! The built-in systems. They use only the public calls that a game's own systems have.

mod attachments;
mod flight;
pub(crate) mod flight_step;
mod kills;
mod lifetimes;
mod noises;
mod paths;
mod respawn;
mod roster;
mod trails;
pub(crate) mod triggers;
mod wounds;

use crate::{Audience, Extensions, TickPhase};

pub(crate) fn add_built_in(extensions: &mut Extensions) {
    extensions
        .add_system("flight", TickPhase::Motion, flight::Flights)
        .add_system("attachments", TickPhase::Motion, attachments::Attachments)
        .add_system("triggers", TickPhase::Overlaps, triggers::Triggers)
        .add_system("lifetimes", TickPhase::End, lifetimes::Lifetimes)
        .add_system("respawn", TickPhase::End, respawn::Respawn)
        .add_system("trails", TickPhase::End, trails::Trails)
        .add_system("paths", TickPhase::End, paths::Paths::default())
        .add_system("noises", TickPhase::Reactions, noises::KeepNoises)
        .add_system("roster", TickPhase::Reactions, roster::Roster)
        .add_system("kills", TickPhase::Reactions, kills::Kills)
        .add_state::<wounds::Wounds>("sinew.wounds", Audience::Server);
}
