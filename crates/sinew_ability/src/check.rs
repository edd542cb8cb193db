//! The checks of attributes, effects and abilities that their types alone cannot make.

use sinew_core::data::{Loader, Value};
use sinew_core::{TagQuery, Time, math};

use crate::attribute::{Limit, OnMaxChange};
use crate::magnitude::MAX_INPUTS;
use crate::step::{Change, MAX_STEPS, Recipient, Remove, Step, Wait};
use crate::{
    AbilityDef, AbilityId, AbilityRules, Activation, AttributeDef, EffectDef, EffectId, Magnitude,
    MagnitudeInput, NetPolicy, Operation,
};

impl AbilityRules {
    pub(crate) fn check(&self, loader: &mut Loader<'_>) {
        loader.require_within(
            loader.root().at("capacities"),
            "chain_depth",
            self.capacities().chain_depth.into(),
            1.0..=32.0,
        );

        loader.check_all(&self.curves, |loader, _, points, node| {
            loader.require(
                math::is_piecewise(points),
                node,
                "a curve needs [level, value] points whose levels rise",
            );
        });

        loader.check_all(&self.attributes, |loader, _, def, node| {
            self.check_attribute(loader, def, node)
        });
        loader.check_all(&self.effects, |loader, id, def, node| {
            self.check_effect(loader, id, def, node)
        });
        loader.check_all(&self.abilities, |loader, id, def, node| {
            self.check_ability(loader, id, def, node)
        });
    }

    fn check_attribute(&self, loader: &mut Loader<'_>, def: &AttributeDef, node: &Value) {
        let number =
            |limit, absent| if let Some(Limit::Number(number)) = limit { number } else { absent };
        let within = (number(def.min, f32::MIN)..=number(def.max, f32::MAX)).contains(&def.default);

        loader.require(
            within || def.derived.is_some(),
            node.at("default"),
            "the default is outside `min` and `max`",
        );

        let follows =
            def.on_max_change == OnMaxChange::Clamp || def.max.and_then(Limit::attribute).is_some();
        loader.require(follows, node.at("on_max_change"), "this needs `max` to be an attribute");
        loader.require(
            def.min.is_some() || !def.fatal && def.empty_tag.is_none(),
            node,
            "`fatal` and `empty_tag` need a `min`",
        );

        loader.require(
            def.drains.is_empty() || def.fills.is_empty(),
            node.at("fills"),
            "a meta attribute drains or fills, not both",
        );

        loader.require(
            def.is_meta() || def.event.is_none(),
            node.at("event"),
            "`event` is for an attribute with `drains` or `fills`",
        );

        loader.require(
            !def.is_meta() || def.default == 0.0 && def.derived.is_none(),
            node,
            "a meta attribute rests at 0",
        );

        let plain = |target: &_| {
            !self.attributes[*target].is_meta() && self.attributes[*target].derived.is_none()
        };

        loader.require(
            def.drains.iter().chain(&def.fills).all(plain),
            node,
            "a meta attribute cannot pass to a meta or derived one",
        );

        let own = def
            .derived
            .iter()
            .flat_map(|magnitude| magnitude.inputs(self))
            .all(|input| matches!(input, MagnitudeInput::Attribute { .. }));

        loader.require(
            own,
            node.at("derived"),
            "a derived attribute can read only other attributes",
        );
    }

    fn check_effect(&self, loader: &mut Loader<'_>, id: EffectId, def: &EffectDef, node: &Value) {
        loader.require(
            !def.infinite || def.duration.is_none(),
            node.at("infinite"),
            "an effect has a `duration` or is `infinite`, not both",
        );

        let positive = def
            .duration
            .as_ref()
            .and_then(|duration| duration.constant())
            .is_none_or(|seconds| seconds > 0.0);

        loader.require(positive, node.at("duration"), "a duration must be above 0; leave it out for an instant effect, or set `infinite = true`");
        loader.require(
            def.period.is_none_or(|period| period >= Time::from_millis(1)),
            node.at("period"),
            "a period is at least 0.001 s",
        );

        loader.require_within(
            node,
            "chance",
            def.chance.as_ref().and_then(|chance| chance.constant()).unwrap_or(1.0),
            0.0..=1.0,
        );

        loader.require(
            def.stacking.iter().all(|stacking| stacking.limit != Some(0)),
            node.at("stacking"),
            "a stack limit is 1 or more",
        );

        let lasting = [
            "period",
            "grants_tags",
            "grants_abilities",
            "active_if",
            "immunity",
            "stacking",
            "on_expire",
            "on_remove",
            "loop_cues",
        ];

        for key in lasting.into_iter().filter(|key| def.is_instant() && node.get(key).is_some()) {
            loader.error(
                node.at(key),
                format!("`{key}` is for an effect with a `duration`, or an `infinite` one"),
            );
        }

        let granted = || def.grants_tags.iter().copied();
        let flips = |query: &TagQuery| {
            query.deciding_tag(granted()).is_some_and(|tag| granted().any(|own| own.matches(tag)))
                && !query.matches(granted())
        };

        loader.require(
            !def.active_if.as_ref().is_some_and(flips),
            node.at("active_if"),
            "this effect grants the tag that inhibits it",
        );

        let inputs = &self.effect_facts[id].inputs;
        if inputs.len() > MAX_INPUTS {
            loader.error(
                node,
                format!(
                    "an effect and its follow-ons can read at most {MAX_INPUTS} different values"
                ),
            );
        }

        let help = "`elapsed`, `event`, `targets` and `held` belong to an ability; pass one in with `set` and read it with caller(…)";
        loader.require(!inputs.iter().any(|input| input.is_of_ability()), node, help);

        let help = "an effect reads only its source and its target; pass anything else in with `set` and read it with caller(…)";
        loader.require(
            !inputs.iter().any(|input| matches!(input, MagnitudeInput::Outside(_))),
            node,
            help,
        );
        for (modifier, node) in def.modifiers.iter().zip(node.at("modifiers").items()) {
            let (operation, magnitude) = modifier.change();
            loader.require(
                operation != Operation::Divide || magnitude.constant() != Some(0.0),
                node,
                "this divides by zero",
            );

            let on_base = def.is_instant() || def.period.is_some();
            let derived = self.attributes[modifier.attribute].derived.is_some();
            loader.require(
                !(on_base && derived),
                node.at("attribute"),
                "a derived attribute's base cannot be changed; use a lasting effect with no period",
            );
        }
    }

    fn check_ability(
        &self,
        loader: &mut Loader<'_>,
        id: AbilityId,
        def: &AbilityDef,
        node: &Value,
    ) {
        let nodes = &self.bodies[id].nodes;
        // The first node is the list that holds the ability's own steps.
        if nodes.len() > MAX_STEPS + 1 {
            loader.error(node.at("steps"), format!("an ability has at most {MAX_STEPS} steps"));
        }

        let waits_for_input =
            nodes.iter().any(|node| matches!(node.step, Step::Wait(Wait::Press | Wait::Release)));
        let needs_input =
            def.motion.is_some() || def.activation == Activation::Held || waits_for_input;

        loader.require(
            def.input.is_some() || !needs_input,
            node,
            "a motion, `held`, or a wait for a press or release needs an `input` tag",
        );

        loader.require(
            def.cooldown.iter().all(|cooldown| cooldown.charges != Some(0)),
            node.at("cooldown"),
            "there must be 1 or more charges",
        );

        let payable = def.cost.keys().all(|&attribute| {
            !self.attributes[attribute].is_meta() && self.attributes[attribute].derived.is_none()
        });
        loader.require(payable, node.at("cost"), "a cost cannot be in a meta or derived attribute");

        let own_tags = || def.owns.iter().copied();
        let cancels_itself =
            own_tags().any(|tag| def.cancelled_by.iter().any(|other| tag.matches(*other)));

        loader.require(
            !cancels_itself,
            node.at("cancelled_by"),
            "this ability owns the tag that cancels it",
        );

        let prices = def.cost.values().chain(def.cooldown.iter().map(|cooldown| &cooldown.time));
        let reads_own =
            !prices.clone().flat_map(|price| price.inputs(self)).any(MagnitudeInput::is_outside);
        loader.require(reads_own, node, "a cost or a cooldown reads only its own holder; test anything else with the step `need`");

        let magnitudes = nodes.iter().flat_map(|node| node.step.magnitudes()).chain(prices);
        let has_caller = magnitudes
            .flat_map(|magnitude| magnitude.inputs(self))
            .any(|input| matches!(input, MagnitudeInput::Caller(_)));
        loader.require(
            !has_caller,
            node,
            "an ability has no caller; `caller` belongs in an effect",
        );

        for flaw in
            nodes.iter().filter_map(|node| self.flaw_in(&node.step, loader)).collect::<Vec<_>>()
        {
            loader.error(node.at("steps"), flaw);
        }

        if def.net == NetPolicy::Local {
            let cosmetic = |step: &Step| match step {
                Step::Window { tags, .. } => tags.is_empty(),
                Step::Apply(_)
                | Step::Remove(_)
                | Step::Change(_)
                | Step::Send(_)
                | Step::Activate(_)
                | Step::ResetCooldown(_)
                | Step::Custom(_) => false,
                _ => true,
            };

            let touches = ["cost", "owns", "blocks", "cancels", "group"]
                .iter()
                .any(|key| node.get(key).is_some());

            loader.require(
                !touches && nodes.iter().all(|node| cosmetic(&node.step)),
                node.at("net"),
                "a local ability may only wait, find and play cues",
            );
        }
    }

    /// The error in one step's settings, if there is one.
    fn flaw_in(&self, step: &Step, loader: &Loader<'_>) -> Option<String> {
        let flaw = match step {
            Step::Apply(apply) if apply.while_active && apply.to != Recipient::Own => {
                "`while_active` is for an effect on the ability's own pawn"
            }
            Step::Apply(apply) if loader.is_sound(apply.effect) => {
                let unset = |input: &MagnitudeInput| {
                    if let MagnitudeInput::Caller(tag) = input {
                        Some(*tag).filter(|tag| !apply.set.contains_key(tag))
                    } else {
                        None
                    }
                };

                let tag = self.effect_facts[apply.effect].inputs.iter().find_map(unset)?;
                let effect = self.names().of(apply.effect);
                let tag = self.names().tags().name(tag);
                return Some(format!(
                    "`{effect}` needs a number from its caller: add `set = {{ \"{tag}\" = … }}`"
                ));
            }
            Step::Remove(remove) if remove.effect.is_some() == remove.tags.is_some() => {
                "`remove` takes an `effect` or `tags`"
            }
            Step::Wait(Wait::Attribute { above: None, below: None, .. }) => {
                "a wait for an attribute needs `above` or `below`"
            }
            Step::Change(Change { add, set, .. }) if add.is_some() == set.is_some() => {
                "`change` takes `add` or `set`"
            }
            Step::Change(change) if self.attributes[change.attribute].derived.is_some() => {
                "a derived attribute's base cannot be changed"
            }
            Step::Repeat { times: Some(count), .. }
            | Step::Remove(Remove { stacks: Some(count), .. })
                if !is_count(count) =>
            {
                "`times` and `stacks` are whole numbers, from 0 up"
            }
            Step::Call(_) => {
                "a routine is called by its present name, since a call follows no redirect"
            }
            Step::Find(find) => find.flaw()?,
            _ => return None,
        };

        Some(flaw.into())
    }
}

/// Whether a magnitude can be a count, as far as is known at load.
fn is_count(magnitude: &Magnitude) -> bool {
    magnitude.constant().is_none_or(|count| count >= 0.0 && count.fract() == 0.0)
}
