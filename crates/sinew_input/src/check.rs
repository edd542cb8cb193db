//! What makes an input definition wrong, beyond its form.

use sinew_core::data::{Loader, Value};

use crate::{ActionKind, ConfigDef, ContextDef, Handler, InputRules};

/// The most bindings in one context.
const MAX_BINDINGS: usize = 1024;

impl InputRules {
    pub(crate) fn check(&self, loader: &mut Loader<'_>) {
        let settings = self.settings();
        let node = loader.root().at("input");
        loader.require_within(node, "motion_dead_zone", settings.motion_dead_zone, 0.0..=0.99);
        loader.require_within(node, "wheel_dead_zone", settings.wheel_dead_zone, 0.0..=0.99);
        loader.require_within(node, "pitch_limit", settings.pitch_limit, 0.0..=90.0);

        loader.require(
            settings.cursor.min.cmple(settings.cursor.max).all(),
            node.at("cursor"),
            "the cursor's `min` must not be above its `max`",
        );

        loader.check_all(&self.actions, |loader, _, action, node| {
            loader.require_within(node, "actuation", action.actuation, 0.001..=1e6)
        });
        loader.check_all(&self.motions, |loader, _, motion, node| {
            loader.require(!motion.is_empty(), node, "a motion needs `inputs`")
        });
        loader.check_all(&self.profiles, |loader, _, profile, node| profile.check(loader, node));
        loader.check_all(&self.contexts, |loader, _, context, node| {
            self.check_context(loader, context, node)
        });
        loader.check_all(&self.configs, |loader, _, config, node| {
            self.check_config(loader, config, node)
        });
    }

    fn check_context(&self, loader: &mut Loader<'_>, context: &ContextDef, node: &Value) {
        let restricted = !context.cells.is_empty() || !context.modes.is_empty();
        loader.require(
            !(context.shared && restricted),
            node.at("shared"),
            "a shared context is in every cell and mode, so it names none",
        );

        loader.require(
            context.bindings.len() <= MAX_BINDINGS,
            node.at("bindings"),
            "a context has at most 1,024 bindings",
        );

        for (binding, node) in context.bindings.iter().zip(node.at("bindings").items()) {
            let action = &self.actions[binding.action];
            loader.require_within(
                node,
                "actuation",
                binding.actuation.unwrap_or(crate::firing::ACTUATION),
                0.001..=1e6,
            );
            if let Some(toward) = binding.toward.filter(|_| loader.is_sound(binding.action)) {
                let fits = action.kind != ActionKind::Button
                    && action.kind.fit(toward.vector()) == toward.vector();
                loader.require(
                    fits,
                    node.at("toward"),
                    "this action has no such axis; set its `kind`",
                );

                loader.require(
                    binding.keys.control().axes() <= 1,
                    node.at("toward"),
                    "`toward` is for a key or one axis",
                );
            }

            if let Some(cell) = context
                .cells
                .iter()
                .find(|cell| !action.cells.is_empty() && !action.cells.contains(cell))
            {
                let action = self.names().of(binding.action);
                let cell = self.names().of(*cell);
                loader.error(
                    node.at("action"),
                    format!(
                        "`{action}` does not list the cell `{cell}`, which this context is for"
                    ),
                );
            }
        }
    }

    fn check_config(&self, loader: &mut Loader<'_>, config: &ConfigDef, node: &Value) {
        for (binding, node) in config.native.iter().zip(node.at("native").items()) {
            let kind = self.actions[binding.action].kind;
            let fits = match binding.handler {
                Handler::Move => kind != ActionKind::Button,
                handler => {
                    !handler.needs_axes() || matches!(kind, ActionKind::Axis2 | ActionKind::Axis3)
                }
            };

            loader.require(
                fits || !loader.is_sound(binding.action),
                node.at("handler"),
                "this handler needs an action with `kind = \"2d\"`",
            );

            loader.require(
                binding.handler != Handler::Wheel(0),
                node.at("handler"),
                "a wheel has 1 or more spokes",
            );
        }

        for (binding, node) in config.abilities.iter().zip(node.at("abilities").items()) {
            loader.require(
                binding.ability.as_ref().is_none_or(|name| !name.trim().is_empty()),
                node.at("ability"),
                "the ability has an empty name",
            );

            if let Some(tag) = self.actions[binding.action].tag.filter(|tag| *tag != binding.tag) {
                let action = self.names().of(binding.action);
                let tag = self.names().tags().name(tag);
                loader.error(node.at("tag"), format!("`{action}` says that its tag is `{tag}`"));
            }
        }
    }
}
