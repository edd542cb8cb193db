//! The sync test: finding, on one machine, what would put a client out of step with its server.

use std::collections::VecDeque;
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sinew_content::Save;
use sinew_core::data::{Difference, first_difference};
use sinew_core::{Names, StateHash, Tick};
use sinew_sim::{
    Content, Event, Inputs, Pawn, PawnStep, Role, Simulation, StepOutput, World, WorldView,
};

/// How many ticks are rolled back and simulated again, on every tick.
const ROLLBACK: usize = 8;
/// How many ticks there are from one round trip through a save to the next.
const TICKS_PER_SAVE: u32 = 30;

/// A tick that gave two results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Desync {
    /// The tick that was simulated twice.
    pub tick: Tick,
    /// What was being tried, such as "after a rollback".
    pub stage: &'static str,
    /// The first field that differed, with both values; or what went wrong.
    pub detail: String,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {} differs {}: {}", self.tick, self.stage, self.detail)
    }
}

impl std::error::Error for Desync {}

/// One of the latest ticks, with all that is needed to simulate it again.
struct SavedTick {
    before: World,
    inputs: Inputs,
    events: Vec<Event>,
    /// The hash of the world after the tick.
    hash: StateHash,
}

/// Steps a simulation, and checks each tick in the ways that a network would.
///
/// It rolls back 8 ticks and simulates them again, from a clone and from bytes. It replays each pawn's
/// step alone, from bytes, against its view of the world. Twice a second it goes through a save.
pub struct SyncTest {
    past: VecDeque<SavedTick>,
    /// A second simulation, in which ticks are repeated.
    shadow: Simulation,
    bytes: Vec<u8>,
}

/// Describes the first field in which two values differ, if there is one.
fn compare<T: Serialize + ?Sized>(first: &T, second: &T, names: &Names) -> Result<(), String> {
    if StateHash::of(first) == StateHash::of(second) {
        return Ok(());
    }

    Err(first_difference(first, second, names)
        .as_ref()
        .map_or("a number that is not finite differs".into(), Difference::to_string))
}

fn through_bytes<T: Serialize + DeserializeOwned>(value: &T) -> Result<T, String> {
    postcard::to_stdvec(value)
        .and_then(|bytes| postcard::from_bytes(&bytes))
        .map_err(|error| error.to_string())
}

impl SyncTest {
    /// Prepares to test `simulation` from its next tick on.
    pub fn new(simulation: &Simulation) -> Self {
        Self {
            past: VecDeque::new(),
            shadow: Simulation::new(simulation.content().clone(), simulation.world().clone()),
            bytes: Vec::new(),
        }
    }

    /// Simulates one tick with what is queued, in place of [`Simulation::step`].
    ///
    /// # Errors
    /// The first difference. The tick has been simulated all the same.
    pub fn step(&mut self, simulation: &mut Simulation) -> Result<(), Desync> {
        let content = simulation.content().clone();
        let before = simulation.world().clone();
        let tick = before.tick();

        let mut alone = Ok(());
        let replay_step = |step: PawnStep<'_>| {
            if alone.is_ok() {
                alone = replay_alone(&content, &step);
            }
        };
        let events = simulation.step_observed(replay_step).to_vec();

        if self.past.len() == ROLLBACK {
            self.past.pop_front();
        }

        let world = simulation.world();
        self.past.push_back(SavedTick {
            before,
            inputs: simulation.latest_inputs().clone(),
            events,
            hash: world.hash(),
        });

        self.shadow.restore(&self.past[0].before);
        self.simulate_again(world, "after a rollback")?;

        self.past[0].before.write_bytes(&mut self.bytes);

        let read = World::from_bytes(&content, &self.bytes).map_err(|detail| Desync {
            tick,
            stage: "when serialised",
            detail,
        })?;

        self.shadow = Simulation::new(content.clone(), read);
        self.simulate_again(world, "after a rollback through bytes")?;

        alone.map_err(|detail| Desync { tick, stage: "when a pawn steps alone", detail })?;
        if tick.0 % TICKS_PER_SAVE == TICKS_PER_SAVE - 1 {
            through_save(&content, world).map_err(|detail| Desync {
                tick,
                stage: "after a save and a load",
                detail,
            })?;
        }

        Ok(())
    }

    /// Simulates the saved ticks again in the shadow simulation, and compares each world and its events.
    fn simulate_again(&mut self, now: &World, stage: &'static str) -> Result<(), Desync> {
        let content = self.shadow.content().clone();
        for (index, past) in self.past.iter().enumerate() {
            let desync = |detail| Desync { tick: past.before.tick(), stage, detail };
            self.shadow.step_with(&past.inputs);
            if self.shadow.world().hash() != past.hash {
                let after = self.past.get(index + 1).map_or(now, |next| &next.before);
                compare(after, self.shadow.world(), content.names()).map_err(desync)?;
            }

            compare(&past.events[..], self.shadow.events(), content.names())
                .map_err(|detail| desync(format!("in its events, {detail}")))?;
        }

        Ok(())
    }
}

/// Repeats one pawn's step from serialised copies of its inputs, as a client would.
fn replay_alone(content: &Content, step: &PawnStep<'_>) -> Result<(), String> {
    let mut pawn: Pawn = through_bytes(step.before)?;
    let view: WorldView = through_bytes(step.surroundings)?;
    let mut out = StepOutput::default();

    pawn.step(
        content,
        step.command.map(through_bytes).transpose()?.as_ref(),
        &view,
        Role::Authority,
        &mut out,
    );

    let names = content.names();
    let describe = |detail| format!("in {}, {detail}", pawn.id());
    compare(step.after, &pawn, names).map_err(describe)?;
    compare(step.events, &out.events, names).map_err(describe)?;
    compare(step.intents, out.intents(), names).map_err(describe)
}

fn through_save(content: &Content, world: &World) -> Result<(), String> {
    let json = Save::of_world(content, world).map_err(|problem| problem.message)?.to_json();
    let loaded = Save::from_json("save", &json)
        .and_then(|save| save.world(content))
        .map_err(|problems| problems.to_string())?;
    compare(world, &loaded.value, content.names())
}
