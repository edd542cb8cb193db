//! The solids and the volumes of a scene.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::DAffine3;
use sinew_core::cover::CoverAnchor;
use sinew_core::level::{SurfaceId, VolumeKind};
use sinew_core::{Names, Vec3, math};
use sinew_import::{Primitive, Scene, SceneNode};
use sinew_sim::{MeshDef, Shapes};

use super::roles::{Assigned, Role, Roles};
use super::{hull_owners, hull_pieces, markers, node, upright};

/// The most triangles in a scene, with each copy of a mesh counted.
const MAX_TRIANGLES: usize = 2_000_000;
/// The most names of materials that are listed as no surface.
const MAX_OTHER_MATERIALS: usize = 64;

/// What the meshes of a scene make.
#[derive(Default)]
pub(super) struct Built {
    pub shapes: Shapes,
    /// The anchors along the meshes that are marked as cover.
    pub cover: Vec<CoverAnchor>,
    pub other_materials: BTreeSet<String>,
}

pub(super) struct ShapeBuilder<'s> {
    scene: &'s Scene<'s>,
    names: &'s Names,
    meshes: BTreeMap<usize, Rc<[Primitive]>>,
    triangles: usize,
    built: Built,
}

impl<'s> ShapeBuilder<'s> {
    pub(super) fn build(
        scene: &'s Scene<'s>,
        roles: &Roles,
        names: &'s Names,
    ) -> Result<Built, String> {
        let mut builder =
            Self { scene, names, meshes: BTreeMap::new(), triangles: 0, built: Built::default() };
        let nodes = &scene.nodes;
        let owners = hull_owners::find(nodes, roles);
        let replaced = replaced_nodes(nodes, owners.values().copied().collect());
        let given = given_surfaces(nodes, roles, names)?;

        // A hull takes the first surface that it finds on its node, or under it.
        let mut owners_surfaces = BTreeMap::new();
        for (index, owner) in
            replaced.iter().enumerate().filter_map(|(index, owner)| Some((index, (*owner)?)))
        {
            let materials = nodes[index].mesh.map(|mesh| scene.materials(mesh)).unwrap_or_default();
            let surface = given[index]
                .or_else(|| materials.iter().find_map(|material| builder.surface_of(material)));
            if let Some(surface) = surface.filter(|_| roles.0[index].role != Role::Hull) {
                owners_surfaces.entry(owner).or_insert(surface);
            }
        }

        for (index, node) in nodes.iter().enumerate() {
            let Assigned { role, by } = roles.0[index];
            let owners_surface =
                owners.get(&by).and_then(|owner| owners_surfaces.get(owner)).copied();
            let is_solid = replaced[index].is_none();

            let added = match role {
                Role::Solid if is_solid => builder.add_solid(node, given[index]),
                Role::Cover if is_solid => {
                    builder.add_solid(node, given[index]).and(builder.add_cover(node, &nodes[by]))
                }
                Role::Cover => builder.add_cover(node, &nodes[by]),
                Role::Hull => builder.add_hulls(node, given[index], owners_surface),
                Role::Volume(kind) => builder.add_volumes(node, &nodes[by], kind),
                _ => Ok(()),
            };
            added.map_err(node::blame(if node.name.is_empty() {
                &nodes[node.parent.unwrap_or(index)]
            } else {
                node
            }))?;
        }
        Ok(builder.built)
    }

    /// A node's mesh, whose copies are counted toward the limit. A node with no mesh has no primitives.
    fn mesh_of(&mut self, node: &SceneNode) -> Result<Rc<[Primitive]>, String> {
        let Some(index) = node.mesh else { return Ok(Rc::default()) };
        let mesh = match self.meshes.get(&index) {
            Some(mesh) => mesh.clone(),
            None => self.scene.mesh(index)?.into(),
        };
        self.meshes.insert(index, mesh.clone());

        let each: usize =
            mesh.iter().map(|part| part.triangles.len().max(part.vertices.len() / 3)).sum();
        self.triangles = self.triangles.saturating_add(each.saturating_mul(node.copies.len()));
        if self.triangles > MAX_TRIANGLES {
            return Err(
                "the scene has more than 2,000,000 triangles; give it simpler collision meshes"
                    .into(),
            );
        }
        Ok(mesh)
    }

    /// The surface that has a material's name, with or without Blender's number.
    fn surface_of(&self, material: &str) -> Option<SurfaceId> {
        self.names.find(material).or_else(|| self.names.find(node::split_copy_number(material).0))
    }

    fn add_solid(&mut self, node: &SceneNode, given: Option<SurfaceId>) -> Result<(), String> {
        let mesh = self.mesh_of(node)?;
        let mut surfaces = Vec::new();
        for material in mesh.iter().map(|part| part.material.as_deref()) {
            let surface = given.or_else(|| self.surface_of(material?));
            if surface.is_none() && self.built.other_materials.len() < MAX_OTHER_MATERIALS {
                self.built.other_materials.extend(material.map(String::from));
            }
            surfaces.push(surface);
        }

        for &place in &node.copies {
            for (part, &surface) in mesh.iter().zip(&surfaces) {
                let mut solid = in_world(part, place)?;
                solid.surface = surface;
                self.built.shapes.meshes.push(solid);
            }
        }
        Ok(())
    }

    fn add_hulls(
        &mut self,
        node: &SceneNode,
        given: Option<SurfaceId>,
        of_owner: Option<SurfaceId>,
    ) -> Result<(), String> {
        let mesh = self.mesh_of(node)?;
        let of_material = mesh.iter().find_map(|part| self.surface_of(part.material.as_deref()?));
        let surface = given.or(of_material).or(of_owner);

        for &place in node.copies.iter().filter(|_| !mesh.is_empty()) {
            let mut triangles = Vec::new();
            for part in mesh.iter() {
                triangles.extend(in_world(part, place)?.corners());
            }

            let pieces = hull_pieces::split(&triangles)?;
            for mut hull in pieces.hulls {
                hull.surface = surface;
                self.built.shapes.hulls.push(hull);
            }
            for mut sheet in pieces.sheets {
                sheet.surface = surface;
                self.built.shapes.meshes.push(sheet);
            }
        }
        Ok(())
    }

    /// Adds the box around each copy of a node's mesh. `marked` is the node that says what they are.
    fn add_volumes(
        &mut self,
        node: &SceneNode,
        marked: &SceneNode,
        kind: VolumeKind,
    ) -> Result<(), String> {
        let mesh = self.mesh_of(node)?;
        let tag = node::tag(marked, self.names)?;

        for &place in &node.copies {
            let mut volume = upright::volume("a volume", kind, vertices_of(&mesh), place)?;
            volume.tag = tag;
            self.built.shapes.volumes.push(volume);
        }
        Ok(())
    }

    /// Adds cover along both sides of each copy of a node's mesh.
    fn add_cover(&mut self, node: &SceneNode, marked: &SceneNode) -> Result<(), String> {
        let mesh = self.mesh_of(node)?;
        for &place in &node.copies {
            let bounds = upright::volume("cover", VolumeKind::Air, vertices_of(&mesh), place)?;
            markers::add_cover_along(&bounds, marked, &mut self.built.cover)?;
        }
        Ok(())
    }
}

fn vertices_of(mesh: &[Primitive]) -> impl Iterator<Item = Vec3> {
    mesh.iter().flat_map(|part| part.vertices.iter().copied())
}

/// A primitive's triangles in the world. Those of a mirrored node are turned the right way out.
fn in_world(part: &Primitive, place: DAffine3) -> Result<MeshDef, String> {
    let vertices: Vec<_> = part
        .vertices
        .iter()
        .map(|vertex| place.transform_point3(vertex.as_dvec3()).as_vec3())
        .collect();
    if !vertices.iter().copied().all(math::in_world) {
        return Err("a vertex is not within 16 km of the origin; a model is in metres".into());
    }

    let is_mirrored = place.matrix3.determinant() < 0.0;
    let triangles =
        part.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    Ok(MeshDef::new(vertices, triangles.collect()))
}

/// For each node, the nearest of `owners` that it is, or is under.
fn replaced_nodes(nodes: &[SceneNode], owners: BTreeSet<usize>) -> Vec<Option<usize>> {
    let mut replaced = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        replaced.push(owners.get(&index).copied().or_else(|| replaced[node.parent?]));
    }
    replaced
}

/// For each node, the property `surface` of the nearest node that has one, among it and those that it is under.
fn given_surfaces(
    nodes: &[SceneNode],
    roles: &Roles,
    names: &Names,
) -> Result<Vec<Option<SurfaceId>>, String> {
    let mut surfaces = Vec::with_capacity(nodes.len());
    for (node, assigned) in nodes.iter().zip(&roles.0) {
        let own = match assigned.role {
            Role::Skipped => None,
            _ => node::id(node, "surface", names).map_err(node::blame(node))?,
        };
        surfaces.push(own.or_else(|| surfaces[node.parent?]));
    }
    Ok(surfaces)
}
