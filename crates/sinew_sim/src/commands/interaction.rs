//! A pawn's use of an object.

use sinew_ability::{EffectSpec, GameplayEvent};
use sinew_core::{Key, PawnId};

use crate::commands::items;
use crate::tick::runner::TickRunner;
use crate::{HolderId, WorldEvent};

/// Carries out an object's interaction. The conditions are tested again here, since another pawn may have come first.
pub(super) fn apply(tick: &mut TickRunner<'_>, pawn: PawnId, id: HolderId, key: Key) -> Option<()> {
    let content = tick.content;
    let object = tick.world.object(id)?;
    tick.world.pawn(pawn)?.as_interactor(content).allowed(object)?;
    let def = object.def(content)?.interaction.as_ref()?;

    tick.emit(pawn, WorldEvent::Interacted { object: id });
    if def.once {
        tick.change_object(id, |object| object.spent = true);
    }
    if let Some(item) = def.needs.filter(|_| def.spends) {
        items::take(tick, pawn, item, 1);
    }

    for (&effect, index) in def.effects.iter().zip(0..) {
        let mut spec = EffectSpec::new(effect, key.child(index));
        if let Some(source) = tick.world.actor(id) {
            spec = spec.from_source(&content.abilities, source);
        }
        spec.source = Some(id);
        tick.change_actor(pawn, spec.key, |actor| actor.apply(spec));
    }

    for (tag, to, from) in [(def.event, pawn, id), (def.notify, id, pawn)] {
        if let Some(tag) = tag {
            tick.change_actor(to, key.child(to.0.into()), |actor| {
                actor.send(GameplayEvent::new(tag, Some(from), 0.0))
            });
        }
    }

    if def.collect {
        items::collect(tick, pawn, id, key);
    }
    Some(())
}
