//! Copies of an actor for other machines, with its secrets left out.

use sinew_core::{Tag, Time};

use crate::actor::{Run, Slot};
use crate::{AbilityEvent, AbilityId, AbilityRules, Actor, AttributeId, EffectId};

impl Actor {
    /// Copies into `shown`, which began as [`Actor::new`], what other players may see of this actor.
    ///
    /// That is its cell, whether it is dead, its looping cues that are not local, and the attributes, tags and running
    /// abilities that the three filters pass.
    #[doc(hidden)]
    pub fn show(
        &self,
        shown: &mut Self,
        attribute: impl Fn(AttributeId) -> bool,
        tag: impl Fn(Tag) -> bool,
        ability: impl Fn(AbilityId) -> bool,
    ) {
        let bare = |run: &Run| Run {
            key: Default::default(),
            derived: 0,
            level: 0.0,
            started: Time::ZERO,
            instigator: None,
            event: 0.0,
            ..*run
        };

        shown.runs.clear();
        shown.runs.extend(self.runs.iter().filter(|run| ability(run.ability)).map(bare));
        shown.id = self.id;
        shown.cell = self.cell;
        shown.dead = self.dead;

        let slots = self.attributes.iter().filter(|slot| slot.mounted && attribute(slot.attribute));
        shown.attributes.clear();
        shown.attributes.extend(slots.map(|slot| Slot { base: slot.current, ..*slot }));
        shown.tags.clear();
        shown.tags.extend(self.tags.iter().filter(|held| tag(*held)));
        shown.loops.clear();
        shown.loops.extend(self.loops.iter().filter(|cue| !cue.local));
    }

    /// Drops every trace of some attributes, tags and effects. The attributes are left at their defaults.
    #[doc(hidden)]
    pub fn conceal(
        &mut self,
        rules: &AbilityRules,
        attribute: impl Fn(AttributeId) -> bool,
        tag: impl Fn(Tag) -> bool,
        effect: impl Fn(EffectId) -> bool,
    ) {
        for slot in self.attributes.iter_mut().filter(|slot| attribute(slot.attribute)) {
            let default = rules.attributes[slot.attribute].default;
            slot.base = default;
            slot.current = default;
        }

        self.shared.retain(|shared| !attribute(shared.attribute));
        self.clipped.retain(|clipped| !attribute(clipped.attribute));
        self.effects.retain(|active| !effect(active.effect));
        let effects = &self.effects;
        self.captures.retain(|capture| {
            let secret =
                matches!(capture.input, crate::MagnitudeInput::Attribute { attribute: read, .. } if attribute(read));
            !secret && effects.iter().any(|active| active.handle == capture.handle)
        });

        for tags in [&mut self.tags, &mut self.loose_tags] {
            tags.retain(|held| !tag(held));
        }

        // `due` would reveal when a concealed effect next acts.
        self.due = Time::ZERO;
    }

    /// Reports how the attributes and tags differ from those of `before`, as events with no source.
    #[doc(hidden)]
    pub fn changes_since(&self, before: &Self, mut report: impl FnMut(AbilityEvent)) {
        for (attribute, new) in self.attributes() {
            if let Some(old) = before.value(attribute).filter(|old| *old != new) {
                report(AbilityEvent::AttributeChanged { attribute, old, new, source: None });
            }
        }

        let removed = before.tags.iter().filter(|tag| !self.tags.has_exact(*tag));
        for tag in removed {
            report(AbilityEvent::TagRemoved { tag });
        }

        let added = self.tags.iter().filter(|tag| !before.tags.has_exact(*tag));
        for tag in added {
            report(AbilityEvent::TagAdded { tag });
        }
    }
}
