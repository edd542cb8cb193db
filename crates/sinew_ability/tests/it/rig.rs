//! Three actors with every attribute and ability of a small pack.

use std::sync::Arc;

use sinew_ability::{
    AbilityEvent, AbilityExtensions, AbilityRules, AbilityWorld, Actor, ActorMut, GameplayEvent,
    Refusal,
};
use sinew_core::data::describe;
use sinew_core::{Id, Key, PawnId, Tag, TickRate};

pub(crate) const HERO: PawnId = PawnId(0);
pub(crate) const FOE: PawnId = PawnId(1);
pub(crate) const THIRD: PawnId = PawnId(2);

pub(crate) const TAGS: &str =
    "tags.declare = ['A', 'B', 'C', 'Stun', 'Input', 'Hit', 'Cue', 'Kind.Fire', 'Kind.Frost']\n";

pub(crate) struct Rig {
    pub rules: Arc<AbilityRules>,
    pub world: AbilityWorld,
    pub hertz: u32,
    seen: Vec<(PawnId, AbilityEvent)>,
}

impl Rig {
    /// `attributes` and `abilities` are the names for everyone's sets.
    pub(crate) fn with(
        attributes: &[&str],
        abilities: &[&str],
        pack: &str,
        extensions: &AbilityExtensions,
    ) -> Self {
        let text = format!(
            "{TAGS}attribute_sets.All = {attributes:?}\nability_sets.All = {abilities:?}\n{pack}"
        );
        let rules = AbilityRules::from_toml_with(&text, extensions).unwrap();
        let mut world = AbilityWorld::new(rules.clone(), 1);
        for _ in 0..3 {
            world.spawn(&[Id::from_index(0)], &[Id::from_index(0)]);
        }

        Self { rules, world, hertz: 60, seen: Vec::new() }
    }

    pub(crate) fn new(attributes: &[&str], pack: &str) -> Self {
        Self::with(attributes, &[], pack, &AbilityExtensions::default())
    }

    /// One attribute, `X`, with no limits.
    pub(crate) fn x(pack: &str) -> Self {
        Self::able(&[], pack)
    }

    pub(crate) fn able(abilities: &[&str], pack: &str) -> Self {
        Self::with(
            &["X"],
            abilities,
            &format!("attributes.X = 100\n{pack}"),
            &AbilityExtensions::default(),
        )
    }

    pub(crate) fn id<I: Id>(&self, name: &str) -> I {
        self.rules.names().find(name).unwrap()
    }

    pub(crate) fn tag(&self, name: &str) -> Tag {
        self.rules.names().tag(name).unwrap()
    }

    pub(crate) fn hero(&self) -> &Actor {
        self.world.actor(HERO).unwrap()
    }

    pub(crate) fn act<T>(&mut self, change: impl FnOnce(&mut ActorMut<'_>) -> T) -> T {
        self.world.act(HERO, change).unwrap()
    }

    /// Applies an effect to the hero.
    pub(crate) fn try_apply(&mut self, source: PawnId, effect: &str) -> Result<Key, Refusal> {
        self.world.apply(source, HERO, self.id(effect))
    }

    pub(crate) fn apply(&mut self, effects: &[&str]) -> &mut Self {
        for effect in effects {
            self.try_apply(FOE, effect).unwrap();
        }
        self
    }

    pub(crate) fn activate(&mut self, ability: &str) -> Result<(), Refusal> {
        let ability = self.id(ability);
        self.act(|hero| hero.activate(ability, &[]))
    }

    pub(crate) fn set(&mut self, pawn: PawnId, attribute: &str, value: f32) -> &mut Self {
        let attribute = self.id(attribute);
        self.world.act(pawn, |actor| actor.set_base(attribute, value));
        self
    }

    pub(crate) fn loose(&mut self, tag: &str, on: bool) -> &mut Self {
        let tag = self.tag(tag);
        self.act(|hero| if on { hero.add_tag(tag) } else { hero.remove_tag(tag) });
        self
    }

    pub(crate) fn send(&mut self, tag: &str, magnitude: f32) -> &mut Self {
        let event = GameplayEvent::new(self.tag(tag), Some(FOE), magnitude);
        self.act(|hero| hero.send(event));
        self
    }

    pub(crate) fn wait(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..(seconds * self.hertz as f32).round() as u32 {
            self.seen.extend(self.world.events());
            self.world.tick(TickRate::try_from(self.hertz).unwrap().tick_length());
        }
        self
    }

    pub(crate) fn value(&self, attribute: &str) -> f32 {
        self.hero().value(self.id(attribute)).unwrap()
    }

    pub(crate) fn stacks(&self, effect: &str) -> u32 {
        self.hero().stacks(self.id(effect))
    }

    pub(crate) fn has(&self, tag: &str) -> bool {
        self.hero().tags().has(self.tag(tag))
    }

    pub(crate) fn running(&self) -> Vec<&str> {
        self.hero().running().map(|ability| self.rules.names().of(ability)).collect()
    }

    /// How many events of any actor so far start with this text.
    pub(crate) fn count(&self, start: &str) -> usize {
        self.seen
            .iter()
            .chain(self.world.events())
            .filter(|event| describe(&event.1, self.rules.names()).starts_with(start))
            .count()
    }
}

/// An effect that lasts until it is removed, with one modifier of `X`.
pub(crate) fn lasting(name: &str, change: &str) -> String {
    format!(
        "effects.{name} = {{ infinite = true, modifiers = [{{ attribute = 'X', {change} }}] }}\n"
    )
}
