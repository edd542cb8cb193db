//! The nodes and the meshes of an FBX file.

use crate::scene::{MAX_LISTED_MATERIALS, Meshes};
use std::collections::BTreeMap;

use sinew_core::Vec3;
use ufbx::{Mesh, Node, PropFlags, PropType};

use super::{Purpose, affine, load, vector, walk};
use crate::budget::Budget;
use crate::{Primitive, Scene, SceneNode};

/// The most corners of one face. Making triangles of a face takes time that grows faster than its corners do.
const MAX_CORNERS: u32 = 4096;
/// The most memory that the properties of a node take, for each of them.
const BYTES_PER_PROPERTY: usize = 600;

pub(crate) fn read<'a>(bytes: &[u8]) -> Result<Scene<'a>, String> {
    let budget = Budget::for_file(bytes);
    let scene = load(bytes, Purpose::Meshes, &budget)?;
    if !scene.nurbs_surfaces.is_empty() {
        return Err("it has NURBS surfaces; convert them to polygons".into());
    }

    // Nodes that share a mesh may give it other materials, so a mesh is known by the first node that has both.
    let mut first_users = BTreeMap::new();
    let mut nodes = Vec::with_capacity(scene.nodes.len());
    for (node, parent) in walk(&scene) {
        let materials: Vec<_> =
            node.materials.iter().map(|material| material.element.typed_id).collect();
        let mesh = node.mesh.as_ref().map(|mesh| {
            *first_users
                .entry((mesh.element.typed_id, materials))
                .or_insert(node.element.typed_id as usize)
        });

        let properties = properties(node);
        budget.spend(properties.len(), BYTES_PER_PROPERTY, "custom properties")?;
        nodes.push(SceneNode {
            name: node.element.name.to_string(),
            parent,
            place: affine(&node.node_to_world),
            mesh,
            copies: mesh.map(|_| affine(&node.geometry_to_world)).into_iter().collect(),
            properties,
        });
    }

    Ok(Scene { nodes, warnings: Vec::new(), meshes: Box::new(FbxMeshes { scene, budget }) })
}

/// A file's meshes, each by ufbx's id of a node that has it.
struct FbxMeshes {
    scene: ufbx::SceneRoot,
    budget: Budget,
}

impl Meshes for FbxMeshes {
    fn primitives(&self, user: usize) -> Result<Vec<Primitive>, String> {
        let node = self.scene.nodes.get(user).ok_or_else(|| format!("there is no mesh {user}"))?;
        node.mesh.as_ref().map_or(Ok(Vec::new()), |mesh| primitives(node, mesh, &self.budget))
    }

    fn materials(&self, user: usize) -> Vec<&str> {
        let materials = self.scene.nodes.get(user).into_iter().flat_map(|node| &node.materials);
        materials.take(MAX_LISTED_MATERIALS).map(|material| &*material.element.name).collect()
    }
}

/// The properties that a user has given a node.
fn properties(node: &Node) -> BTreeMap<String, String> {
    let of_user = node
        .element
        .props
        .props
        .iter()
        .filter(|property| property.flags.has_any(PropFlags::USER_DEFINED));
    let as_text = |property: &ufbx::Prop| {
        let text = match property.type_ {
            PropType::String => property.value_str.to_string(),
            PropType::Boolean | PropType::Integer => property.value_int.to_string(),
            PropType::Number => property.value_vec4.x.to_string(),
            _ => return None,
        };
        Some((property.name.to_lowercase(), text))
    };
    of_user.filter_map(as_text).collect()
}

/// A mesh's triangles, by the material that `node` gives them.
fn primitives(node: &Node, mesh: &Mesh, budget: &Budget) -> Result<Vec<Primitive>, String> {
    budget.spend(mesh.num_triangles, 2 * size_of::<[u32; 3]>(), "triangles")?;
    let mut by_material = BTreeMap::<u32, Vec<[u32; 3]>>::new();
    let mut corners = Vec::new();

    for (index, &face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        if face.num_indices > MAX_CORNERS {
            return Err(format!("a face is over the limit of {MAX_CORNERS} corners"));
        }

        ufbx::triangulate_face_vec(&mut corners, mesh, face);
        let material = mesh.face_material.get(index).copied().unwrap_or(0);
        let triangles = corners.as_chunks::<3>().0.iter();
        by_material.entry(material).or_default().extend(
            triangles.map(|triangle| triangle.map(|corner| mesh.vertex_indices[corner as usize])),
        );
    }

    let mut primitives = Vec::new();
    for (material, mut triangles) in by_material {
        let vertices = take_vertices(mesh, &mut triangles, budget)?;
        let material =
            node.materials.get(material as usize).map(|material| material.element.name.to_string());
        budget.spend(material.as_ref().map_or(0, String::len), 1, "names")?;
        primitives.push(Primitive { vertices, triangles, material });
    }
    Ok(primitives)
}

/// The vertices of a mesh that some triangles use. The triangles are numbered again to suit.
fn take_vertices(
    mesh: &Mesh,
    triangles: &mut [[u32; 3]],
    budget: &Budget,
) -> Result<Vec<Vec3>, String> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    budget.spend(used.len(), size_of::<Vec3>(), "vertices")?;

    for index in triangles.as_flattened_mut() {
        *index = used.partition_point(|other| other < index) as u32;
    }

    let vertex = |&index: &u32| {
        let vertex = mesh
            .vertices
            .get(index as usize)
            .ok_or_else(|| format!("there is no vertex {index}"))?;
        Ok(vector(*vertex).as_vec3())
    };
    used.iter().map(vertex).collect()
}
