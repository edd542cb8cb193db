//! How much an actor can have, and the memory that it reserves for that.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{AbilityRules, Actor};

/// How much one pawn can have, as `[capacities]` sets it. Past one, the refusal is the same everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Capacities {
    /// The most lasting effects on one pawn; 32 by default.
    pub effects: u16,
    /// The most abilities granted to one pawn; 64 by default.
    pub granted: u16,
    /// The most abilities that one pawn runs at once; 8 by default.
    pub running: u8,
    /// The most targets of one `find`; 32 by default.
    pub targets: u8,
    /// How many links a chain of effects, events and abilities may have in one tick; 8 by default.
    pub chain_depth: u8,
}

impl Default for Capacities {
    fn default() -> Self {
        Self { effects: 32, granted: 64, running: 8, targets: 32, chain_depth: 8 }
    }
}

impl Actor {
    /// How much the actor can have: its own capacities, or else the pack's. The depth of a chain is always the pack's.
    #[inline]
    pub fn capacities(&self, rules: &AbilityRules) -> Capacities {
        self.capacities.unwrap_or(rules.capacities())
    }

    /// Gives the actor capacities of its own, or with `None` the pack's. It keeps whatever it has already.
    #[doc(hidden)]
    pub fn set_capacities(&mut self, capacities: Option<Capacities>) {
        self.capacities = capacities;
    }

    /// Reserves room for the actor's capacities, so that ticks do not allocate as it gains things. A list that no
    /// capacity bounds is given what is usual. If it outgrows that, it allocates once and keeps the room.
    #[doc(hidden)]
    pub fn make_room(&mut self, rules: &AbilityRules) {
        let room = self.capacities(rules);
        let effects = usize::from(room.effects);
        let runs = usize::from(room.running);
        let grants = usize::from(room.granted).min(rules.abilities.len() * 2);

        self.attributes.make_room(rules.attributes.len().min(256));
        self.effects.make_room(effects);
        self.captures.make_room(if rules.has_captures { effects } else { 0 });
        self.loops.make_room(effects.div_ceil(4).min(8));
        self.tags.make_room((effects + runs).min(32));
        self.loose_tags.make_room(runs.clamp(4, 8));

        self.grants.make_room(grants);
        self.cooldowns.make_room(grants.min(rules.cooldown_count));
        self.held.make_room(grants.min(8));
        self.runs.make_room(runs);
        // A running ability has a frame for the step that it is at, and one for each list or loop around that.
        self.frames.make_room(runs * 3);
        self.targets.make_room(usize::from(room.targets));
    }

    /// The bytes of memory that the actor takes, with what it has reserved.
    #[doc(hidden)]
    pub fn footprint(&self) -> usize {
        let lists = [
            self.attributes.heap_bytes(),
            self.effects.heap_bytes(),
            self.cooldowns.heap_bytes(),
            self.runs.heap_bytes(),
            self.held.heap_bytes(),
            self.tags.heap_bytes(),
            self.loose_tags.heap_bytes(),
            self.captures.heap_bytes(),
            self.grants.heap_bytes(),
            self.frames.heap_bytes(),
            self.targets.heap_bytes(),
            self.loops.heap_bytes(),
            self.clipped.heap_bytes(),
            self.loop_targets.heap_bytes(),
            self.shared.heap_bytes(),
        ];

        size_of::<Self>() + lists.iter().sum::<usize>()
    }
}
