//! What the report shows of a whole match, which is less for each tick than of a scenario.

use sinew_ability::AbilityEvent;
use sinew_core::Names;
use sinew_sim::{Content, Event, EventKind, Simulation, World, WorldEvent};

use crate::LogEntry;
use crate::holder_names::KnownObjects;
use crate::tick_state::TickState;
use crate::trace::{Trace, name_or_type};

/// The report of a match notes the pawns' places this many times a second.
const SAMPLES_PER_SECOND: u32 = 10;
/// The most events that the report of a match lists.
const MAX_LOGGED: usize = 50_000;

/// Gathers what the report shows of a match.
pub(crate) struct MatchTracer {
    pub trace: Trace,
    pub log: Vec<LogEntry>,
    names: Names,
    objects: KnownObjects,
}

impl MatchTracer {
    pub(crate) fn new(content: &Content, world: &World) -> Self {
        let mut names = content.names().clone();
        crate::holder_names::declare(&mut names, content, &[], &[], &[]);
        for pawn in world.pawns() {
            names.declare_sparse("pawn", &name_or_type(pawn, &names), pawn.id().0);
        }

        let mut trace = Trace::new(content);
        trace.stride = content.tick_rate().hertz().div_ceil(SAMPLES_PER_SECOND);
        Self { trace, log: Vec::new(), objects: KnownObjects::of_world(world, &mut names), names }
    }

    pub(crate) fn observe(&mut self, simulation: &Simulation) {
        let content = simulation.content();
        let view = simulation.world_view();
        let tick = view.tick().0;

        self.objects.observe(simulation.events(), &mut self.names);
        for event in simulation.events() {
            if let (Some(id), EventKind::World(WorldEvent::Spawned { pawn_type, .. })) =
                (event.pawn, event.kind)
            {
                self.names.declare_sparse(
                    "pawn",
                    &format!("{} {}", content.names().of(pawn_type), id.0),
                    id.0,
                );
            }
        }

        let notable = simulation
            .events()
            .iter()
            .filter(|event| is_notable(event))
            .take(MAX_LOGGED - self.log.len());
        self.log.extend(notable.map(|event| LogEntry::of_event(tick, event, &self.names)));

        // An ability that ends on the tick that it starts is seen only in its event.
        let is_activation = |event: &&Event| {
            matches!(event.kind, EventKind::Ability(AbilityEvent::Activated { .. }))
        };
        let activations = simulation.events().iter().filter(is_activation);
        let log: Vec<_> =
            activations.map(|event| LogEntry::of_event(tick, event, &self.names)).collect();

        let state = TickState::of_world(
            tick,
            content,
            simulation.world(),
            view,
            &self.names,
            &self.objects,
        );
        self.trace.observe(&TickState { log: &log, ..state });
    }
}

/// Whether an event tells the story of a match. Shots, steps and effects are too many to list.
fn is_notable(event: &Event) -> bool {
    use WorldEvent::*;

    match event.kind {
        EventKind::World(what) => !matches!(
            what,
            Fired { .. }
                | Swung { .. }
                | Hit { .. }
                | HitDenied { .. }
                | Impact { .. }
                | Reloaded { .. }
                | Drawn { .. }
                | WeaponRefused { .. }
                | MovementChanged { .. }
                | Jumped
                | Landed { .. }
        ),
        EventKind::Ability(what) => {
            matches!(what, AbilityEvent::Died { .. } | AbilityEvent::Revived { .. })
        }
        _ => false,
    }
}
