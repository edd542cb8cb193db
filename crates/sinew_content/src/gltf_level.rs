//! A level's shapes from the nodes of a glTF scene.

use glam::{DAffine3, DMat4, DVec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Mesh, Node};
use sinew_anim::gltf_file::{GltfFile, parts_of};
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{Names, Vec3, math};
use sinew_sim::{HullDef, MeshDef, Shapes};

/// The most triangles in a scene, with each copy of a mesh counted.
const MAX_TRIANGLES: usize = 2_000_000;

/// The prefix of a node that is a convex hull, in lower case.
const HULL: &str = "ucx_";
/// The prefix of a node that has no collision.
const SKIPPED: &str = "nocollision_";
/// The prefixes of nodes that are volumes.
const VOLUMES: [(&str, VolumeKind); 3] =
    [("water_", VolumeKind::Water), ("ladder_", VolumeKind::Ladder), ("zerog_", VolumeKind::ZeroG)];

/// The shapes of a glTF scene, each with the name of its material in place of a surface.
#[derive(Default)]
pub(crate) struct Model {
    meshes: Vec<(MeshDef, Option<String>)>,
    hulls: Vec<(HullDef, Option<String>)>,
    volumes: Vec<Volume>,
    triangles: usize,
}

fn name_of(node: &Node) -> String {
    node.name.as_deref().unwrap_or_default().to_lowercase()
}

fn transform_of(node: &Node) -> DAffine3 {
    let (scale, rotation, translation) = parts_of(node);
    match node.matrix {
        // A matrix may shear, which its parts cannot.
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix.map(f64::from))),
        None => DAffine3::from_scale_rotation_translation(scale, rotation, translation),
    }
}

/// Lists each node of the scene with its transform to the world, parents first.
fn walk(file: &GltfFile) -> Result<Vec<(&Node, DAffine3)>, String> {
    let root = &file.root;
    let scene =
        root.scene.map_or(root.scenes.first(), |scene| root.get(scene)).ok_or("it has no scene")?;
    let mut waiting: Vec<_> =
        scene.nodes.iter().rev().map(|node| (*node, DAffine3::IDENTITY)).collect();
    let mut seen = vec![false; root.nodes.len()];
    let mut nodes = Vec::new();

    while let Some((index, parent)) = waiting.pop() {
        let node = root.get(index).ok_or_else(|| format!("there is no node {index}"))?;
        if std::mem::replace(&mut seen[index.value()], true) {
            return Err(format!("node {index} has two parents, or is its own ancestor"));
        }

        if !name_of(node).starts_with(SKIPPED) {
            let place = parent * transform_of(node);
            waiting.extend(node.children.iter().flatten().rev().map(|child| (*child, place)));
            nodes.push((node, place));
        }
    }

    Ok(nodes)
}

impl Model {
    pub(crate) fn read(file: &GltfFile) -> Result<Self, String> {
        let nodes = walk(file)?;
        let mut model = Self::default();

        // `UCX_Rock` and `UCX_Rock_01` stand in for `Rock`.
        let hulls =
            nodes.iter().filter_map(|(node, _)| Some(name_of(node).strip_prefix(HULL)?.to_owned()));
        let numbered = |name: &String| {
            Some(
                name.trim_end_matches(|c: char| c.is_ascii_digit())
                    .strip_suffix(['_', '.'])?
                    .to_owned(),
            )
        };

        let replaced: std::collections::BTreeSet<_> =
            hulls.flat_map(|name| [numbered(&name), Some(name)]).flatten().collect();
        for (node, place) in
            nodes.into_iter().filter(|(node, _)| !replaced.contains(&name_of(node)))
        {
            let Some(mesh) = node.mesh else { continue };
            let mesh = file.root.get(mesh).ok_or_else(|| format!("there is no mesh {mesh}"));
            mesh.and_then(|mesh| model.add(file, &name_of(node), mesh, place))
                .map_err(|flaw| format!("node `{}`: {flaw}", node.name.as_deref().unwrap_or("")))?;
        }

        let empty = model.meshes.is_empty() && model.hulls.is_empty() && model.volumes.is_empty();
        if empty { Err("its scene has no triangles".into()) } else { Ok(model) }
    }

    /// Adds one node's mesh: as a volume, a hull or triangles, as the node's `name` says.
    fn add(
        &mut self,
        file: &GltfFile,
        name: &str,
        mesh: &Mesh,
        place: DAffine3,
    ) -> Result<(), String> {
        let mut parts = Vec::new();
        for primitive in &mesh.primitives {
            if let Some(part) = self.triangles_of(file, primitive)? {
                let material =
                    primitive.material.and_then(|material| file.root.get(material)?.name.clone());
                parts.push((part, material));
            }
        }

        if let Some((_, filling)) = VOLUMES.into_iter().find(|volume| name.starts_with(volume.0)) {
            let points = parts.iter().flat_map(|part| &part.0.vertices);
            let (least, most) = points.fold((Vec3::MAX, Vec3::MIN), |(least, most), point| {
                (least.min(*point), most.max(*point))
            });
            self.volumes.push(volume(filling, [least, most], place)?);
            return Ok(());
        }

        for vertex in parts.iter_mut().flat_map(|part| &mut part.0.vertices) {
            *vertex = Some(place.transform_point3(vertex.as_dvec3()).as_vec3())
                .filter(|vertex| math::in_world(*vertex))
                .ok_or("a vertex is not within 16 km of the origin; glTF is in metres")?;
        }

        if name.starts_with(HULL) {
            // Exporters repeat a corner for each face that it is on.
            let mut points: Vec<_> =
                parts.iter().flat_map(|part| part.0.vertices.iter().copied()).collect();
            points.sort_by_key(|point| point.to_array().map(f32::to_bits));
            points.dedup();

            let hull = Some(HullDef::new(points))
                .filter(|hull| hull.mesh().is_some())
                .ok_or("a hull needs 4 to 1,024 points, not all in one plane")?;
            self.hulls.push((hull, parts.swap_remove(0).1));
        } else {
            self.meshes.extend(parts);
        }

        Ok(())
    }

    /// Reads a primitive's triangles. Returns `None` for points and lines.
    fn triangles_of(
        &mut self,
        file: &GltfFile,
        primitive: &Primitive,
    ) -> Result<Option<MeshDef>, String> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(None);
        };

        let vertices = file.points(positions)?;
        let indices = primitive.indices.map_or_else(
            || Ok((0..vertices.len() as u32).collect()),
            |indices| file.indices(indices),
        )?;

        if let Some(index) = indices.iter().find(|index| **index as usize >= vertices.len()) {
            return Err(format!("there is no vertex {index}"));
        }

        let triangles: Vec<_> = match primitive.mode {
            Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Valid(Mode::TriangleStrip) => indices.windows(3).map(|w| [w[0], w[1], w[2]]).collect(),
            Valid(Mode::TriangleFan) => {
                indices.windows(3).map(|w| [indices[0], w[1], w[2]]).collect()
            }
            _ => Vec::new(),
        };

        self.triangles += triangles.len().max(vertices.len() / 3).max(1);
        if self.triangles > MAX_TRIANGLES {
            return Err(
                "the scene has more than 2,000,000 triangles; give it simpler collision meshes"
                    .into(),
            );
        }

        Ok((!triangles.is_empty()).then(|| MeshDef::new(vertices, triangles)))
    }

    /// The model's shapes, each with the surface that has its material's name.
    pub(crate) fn shapes(&self, names: &Names) -> Shapes {
        let surface = |material: &Option<String>| names.find(material.as_deref()?);
        let mut shapes = Shapes::default();
        for (mesh, material) in &self.meshes {
            let mut mesh = mesh.clone();
            mesh.surface = surface(material);
            shapes.meshes.push(mesh);
        }

        for (hull, material) in &self.hulls {
            let mut hull = hull.clone();
            hull.surface = surface(material);
            shapes.hulls.push(hull);
        }

        shapes.volumes.clone_from(&self.volumes);
        shapes
    }
}

/// Makes a volume from the bounds of a mesh in its node's frame.
fn volume(
    filling: VolumeKind,
    [least, most]: [Vec3; 2],
    place: DAffine3,
) -> Result<Volume, String> {
    let [x, y, z] =
        [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| place.transform_vector3(axis).as_vec3());
    if y.normalize_or_zero().y.abs() < 0.999 {
        return Err("a volume can turn only about the vertical; apply its rotation".into());
    }

    let mut volume = Volume::new(
        filling,
        place.transform_point3(least.midpoint(most).as_dvec3()).as_vec3(),
        (most - least) * Vec3::new(x.length(), y.length(), z.length()),
    );

    volume.yaw = math::yaw_of(-z);
    let sound = volume.size.min_element() > 0.0 && math::in_world(volume.at.abs() + volume.size);
    if sound {
        Ok(volume)
    } else {
        Err("a volume needs a mesh with width, height and depth, within 16 km of the origin".into())
    }
}
