//! A game's extensions, as one pack's content holds them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use schemars::SchemaGenerator;
use sinew_core::Span;
use sinew_core::data::{Loader, StateKind};

use crate::content::hashes::UNHASHED_SECTIONS;
use crate::extend::SystemEntry;
use crate::{Audience, Brain, Extensions, Section};

struct LinkedState {
    type_id: TypeId,
    kind: StateKind,
    audience: Audience,
}

/// The systems and brains to run, the kinds of state, and the sections that the pack has filled in.
pub(crate) struct LinkedExtensions {
    pub systems: Vec<SystemEntry>,
    pub brains: Vec<Arc<dyn Brain>>,
    states: Vec<LinkedState>,
    sections: Vec<Box<dyn Any + Send + Sync>>,
}

impl LinkedExtensions {
    pub(crate) fn read(loader: &mut Loader<'_>, extensions: &Extensions) -> Self {
        refuse_taken_names(loader, extensions);

        let states = extensions.states.iter().map(|state| LinkedState {
            type_id: state.type_id,
            kind: (state.declare)(&mut loader.names, state.name),
            audience: state.audience,
        });

        Self {
            systems: extensions.systems.clone(),
            brains: extensions.brains.iter().map(|(_, brain)| brain.clone()).collect(),
            states: states.collect(),
            sections: extensions
                .sections
                .iter()
                .filter_map(|section| section.read(loader))
                .collect(),
        }
    }

    pub(crate) fn section<S: Section>(&self) -> Option<&S> {
        self.sections.iter().find_map(|section| section.downcast_ref())
    }

    /// The kind that a type of state was declared as.
    pub(crate) fn state_kind(&self, type_id: TypeId) -> Option<StateKind> {
        self.states.iter().find(|state| state.type_id == type_id).map(|state| state.kind)
    }

    /// The clients that get a kind of state, or `None` if it is no holder's state.
    pub(crate) fn audience(&self, kind: StateKind) -> Option<Audience> {
        self.states.iter().find(|state| state.kind == kind).map(|state| state.audience)
    }

    /// Whether any state is declared for this audience.
    pub(crate) fn has_state_for(&self, audience: Audience) -> bool {
        self.states.iter().any(|state| state.audience == audience)
    }
}

/// Reports each section that has the name of one of Sinew's, and each state that has the name of a step or a feature.
fn refuse_taken_names(loader: &mut Loader<'_>, extensions: &Extensions) {
    if !extensions.sections.is_empty() {
        let built_in = extensions.built_in_section_schemas(&mut SchemaGenerator::default());
        let taken: Vec<_> = built_in
            .iter()
            .map(|(name, _)| *name)
            .chain(UNHASHED_SECTIONS)
            .chain(["tables"])
            .collect();

        for section in extensions.sections.iter().filter(|section| taken.contains(&section.name)) {
            let message = format!(
                "the game's section `{}` has the name of one of Sinew's; rename it",
                section.name
            );
            loader.problems.error(Span::default(), message);
        }
    }

    for state in &extensions.states {
        if extensions
            .abilities
            .names()
            .chain(extensions.movement.names())
            .any(|name| name == state.name)
        {
            let message = format!(
                "the game's state `{}` has the name of a step or a feature; rename it",
                state.name
            );
            loader.problems.error(Span::default(), message);
        }
    }
}
