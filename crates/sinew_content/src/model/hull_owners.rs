//! Which node each hull stands in for, as Unreal's `UCX_` names say.

use std::collections::BTreeMap;

use sinew_import::SceneNode;

use super::node::{after_prefix, split_copy_number, split_number};
use super::roles::{Role, Roles};

/// The most nodes of one name that are compared by their distance from a hull. A kit may have thousands.
const MAX_COMPARED: usize = 256;

/// The solid nodes of a scene, by their names in lower case.
struct Candidates<'s> {
    nodes: &'s [SceneNode],
    by_name: BTreeMap<String, Vec<usize>>,
    by_name_and_parent: BTreeMap<(String, Option<usize>), Vec<usize>>,
}

/// For each node that makes hulls, the node that they stand in for.
pub(super) fn find(nodes: &[SceneNode], roles: &Roles) -> BTreeMap<usize, usize> {
    let with_role = |wanted: &'static [Role]| {
        let own = roles.0.iter().enumerate().filter(|(index, assigned)| assigned.by == *index);
        own.filter(move |(_, assigned)| wanted.contains(&assigned.role)).map(|(index, _)| index)
    };
    if with_role(&[Role::Hull]).next().is_none() {
        return BTreeMap::new();
    }

    let mut candidates =
        Candidates { nodes, by_name: BTreeMap::new(), by_name_and_parent: BTreeMap::new() };
    for index in
        with_role(&[Role::Solid, Role::Cover]).filter(|&index| !nodes[index].name.is_empty())
    {
        let name = nodes[index].name.to_lowercase();
        candidates.by_name.entry(name.clone()).or_default().push(index);
        candidates.by_name_and_parent.entry((name, nodes[index].parent)).or_default().push(index);
    }

    with_role(&[Role::Hull]).filter_map(|hull| Some((hull, candidates.owner_of(hull)?))).collect()
}

impl Candidates<'_> {
    /// `UCX_Rock_01.002` is of the first that there is of `Rock_01.002`, `Rock.002`, `Rock_01` and `Rock`.
    fn owner_of(&self, index: usize) -> Option<usize> {
        let hull = &self.nodes[index];
        let (_, copy_number) = split_copy_number(&hull.name);
        let whole = after_prefix(hull).to_lowercase();
        let (unnumbered, _) = split_number(&whole);
        let names = [
            format!("{whole}{copy_number}"),
            format!("{unnumbered}{copy_number}"),
            whole.clone(),
            unnumbered.into(),
        ];

        // Blender numbers a copy and its children apart, so a parent's own number does not matter.
        let parent = hull.parent.filter(|&parent| {
            let name = self.nodes[parent].name.to_lowercase();
            !whole.is_empty() && [whole.as_str(), unnumbered].contains(&split_copy_number(&name).0)
        });
        parent.or_else(|| names.into_iter().find_map(|name| self.nearest_named(name, index)))
    }

    /// The node with this name that is nearest to a hull, of its siblings if any has the name.
    fn nearest_named(&self, name: String, index: usize) -> Option<usize> {
        let hull = &self.nodes[index];
        let anywhere = self.by_name.get(&name)?;
        let named = self.by_name_and_parent.get(&(name, hull.parent)).unwrap_or(anywhere);

        // Those that are compared are the ones that the file lists nearest to the hull.
        let first = named.partition_point(|other| *other < index).saturating_sub(MAX_COMPARED / 2);
        let distance =
            |index: &usize| self.nodes[*index].place.translation.distance(hull.place.translation);
        named[first..]
            .iter()
            .copied()
            .take(MAX_COMPARED)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
