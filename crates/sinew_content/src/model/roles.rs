//! What each node of a scene is for, by its name or its property `sinew`.

use sinew_core::level::VolumeKind;
use sinew_core::{Id, Names, did_you_mean};
use sinew_import::{Scene, SceneNode};
use sinew_sim::{LevelId, ObjectDefId};

use super::node;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Solid,
    /// The node has no collision, and nor do its children.
    Skipped,
    Hull,
    Volume(VolumeKind),
    Start,
    Object(ObjectDefId),
    Cover,
    Patrol,
}

/// The values of the property `sinew`, but for `object`.
const VALUES: [(&str, Role); 10] = [
    ("solid", Role::Solid),
    ("none", Role::Skipped),
    ("hull", Role::Hull),
    ("water", Role::Volume(VolumeKind::Water)),
    ("ladder", Role::Volume(VolumeKind::Ladder)),
    ("zero_g", Role::Volume(VolumeKind::ZeroG)),
    ("volume", Role::Volume(VolumeKind::Air)),
    ("start", Role::Start),
    ("cover", Role::Cover),
    ("patrol", Role::Patrol),
];

/// The first words of the names that say what meshes are.
const SHAPE_PREFIXES: [(&str, Role); 8] = [
    ("nocollision_", Role::Skipped),
    ("ucx_", Role::Hull),
    ("ubx_", Role::Hull),
    ("ucp_", Role::Hull),
    ("usp_", Role::Hull),
    ("water_", Role::Volume(VolumeKind::Water)),
    ("ladder_", Role::Volume(VolumeKind::Ladder)),
    ("zerog_", Role::Volume(VolumeKind::ZeroG)),
];

/// The first words of the names of markers. Artists give meshes such names too, so these count only on an empty node.
const MARKER_PREFIXES: [(&str, Role); 4] = [
    ("start", Role::Start),
    ("playerstart", Role::Start),
    ("cover", Role::Cover),
    ("patrol", Role::Patrol),
];

/// A node's role, and the node that gives it that: itself, or one that it is under.
#[derive(Clone, Copy)]
pub(super) struct Assigned {
    pub role: Role,
    pub by: usize,
}

/// The role of each node of a scene.
pub(super) struct Roles(pub Vec<Assigned>);

impl Roles {
    /// The roles in a level, or with `None` in a prop or a type of object.
    pub(super) fn of(
        scene: &Scene<'_>,
        names: &Names,
        level: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let nodes = &scene.nodes;
        let mut has_children = vec![false; nodes.len()];
        let mut has_mesh_below: Vec<_> = nodes.iter().map(|node| node.mesh.is_some()).collect();
        for (index, parent) in
            nodes.iter().enumerate().rev().filter_map(|(index, node)| Some((index, node.parent?)))
        {
            has_children[parent] = true;
            has_mesh_below[parent] |= has_mesh_below[index];
        }

        let mut roles = Vec::<Assigned>::with_capacity(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            let inherited =
                node.parent.map(|parent| roles[parent]).filter(|above| passes_down(above, nodes));
            if let Some(skipped) = inherited.filter(|above| above.role == Role::Skipped) {
                roles.push(skipped);
                continue;
            }

            let is_empty = node.mesh.is_none() && !has_children[index];
            let own = own_role(node, is_empty, names, level).map_err(node::blame(node))?;
            let warning = match own {
                Some(Role::Hull | Role::Volume(_)) if !has_mesh_below[index] => {
                    Some("it has no mesh, so it makes nothing".into())
                }
                None if is_empty && level.is_some() => misnamed_object(node, names),
                _ => None,
            };
            warnings.extend(warning.map(node::blame(node)));

            let own = own.map(|role| Assigned { role, by: index });
            roles.push(own.or(inherited).unwrap_or(Assigned { role: Role::Solid, by: index }));
        }
        Ok(Self(roles))
    }
}

/// Whether a role holds for the children of a node that has it. A shape's does only if its mesh is on a child.
fn passes_down(assigned: &Assigned, nodes: &[SceneNode]) -> bool {
    match assigned.role {
        Role::Solid => false,
        Role::Hull | Role::Volume(_) | Role::Cover => nodes[assigned.by].mesh.is_none(),
        Role::Skipped | Role::Start | Role::Object(_) | Role::Patrol => true,
    }
}

/// The role that a node's own properties or name give it.
fn own_role(
    node: &SceneNode,
    is_empty: bool,
    names: &Names,
    level: Option<&str>,
) -> Result<Option<Role>, String> {
    if !is_in_level(node, names, level)? {
        return Ok(Some(Role::Skipped));
    }
    if let Some(value) = node::text(node, "sinew") {
        return role_of_property(node, &value.to_lowercase(), names).map(Some);
    }

    let name = node.name.to_lowercase();
    if let Some((_, role)) = SHAPE_PREFIXES.into_iter().find(|(prefix, _)| name.starts_with(prefix))
    {
        return Ok(Some(role));
    }
    if level.is_none() {
        return Ok(None);
    }

    let first_word = name.split(['_', '.']).next().unwrap_or_default();
    let marker = MARKER_PREFIXES.into_iter().find(|(prefix, _)| is_empty && first_word == *prefix);
    let object = || named_type(node, names).filter(|_| first_word == "object").map(Role::Object);
    Ok(marker.map(|(_, role)| role).or_else(object))
}

/// Whether a node's property `levels`, if it has one, lists this level.
fn is_in_level(node: &SceneNode, names: &Names, level: Option<&str>) -> Result<bool, String> {
    let Some((listed, level)) = node::text(node, "levels").zip(level) else { return Ok(true) };

    let mut is_listed = false;
    for name in listed.split([',', ';']).map(str::trim).filter(|name| !name.is_empty()) {
        let id: LevelId =
            names.find(name).ok_or_else(|| node::unknown(LevelId::KIND, name, names))?;
        is_listed |= names.of(id) == level;
    }
    Ok(is_listed)
}

fn role_of_property(node: &SceneNode, value: &str, names: &Names) -> Result<Role, String> {
    if value == "object" {
        let object_type = node::id(node, "type", names)?.or_else(|| named_type(node, names));
        return object_type
            .map(Role::Object)
            .ok_or_else(|| "an object needs the property `type`".into());
    }

    VALUES.into_iter().find(|(known, _)| *known == value).map(|(_, role)| role).ok_or_else(|| {
        let known = || VALUES.iter().map(|(known, _)| *known).chain(["object"]);
        let help = did_you_mean(value, known())
            .unwrap_or_else(|| format!("it is one of {}", known().collect::<Vec<_>>().join(", ")));
        format!("`sinew` cannot be `{value:.40}`; {help}")
    })
}

/// The type of object that the most words after the first of a node's name make up.
fn named_type(node: &SceneNode, names: &Names) -> Option<ObjectDefId> {
    const MAX_NAME_BYTES: usize = 256;

    let words = Some(node::after_prefix(node)).filter(|words| words.len() <= MAX_NAME_BYTES);
    std::iter::successors(words, |words| Some(words.rsplit_once('_')?.0))
        .find_map(|name| names.find(name))
}

/// The warning for an empty node that is named as an object of no known type. Some exporters name every node `Object_4` or so.
fn misnamed_object(node: &SceneNode, names: &Names) -> Option<String> {
    let wanted = node::after_prefix(node).split('_').next()?;
    let is_meant =
        node.name.to_lowercase().starts_with("object_") && wanted.starts_with(char::is_alphabetic);
    is_meant
        .then(|| format!("it places nothing: {}", node::unknown(ObjectDefId::KIND, wanted, names)))
}
