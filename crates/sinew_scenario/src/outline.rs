//! A level from above, for the report's map.

use serde::Serialize;
use sinew_core::level::VolumeKind;
use sinew_core::{Vec3, math};
use sinew_sim::{Content, LevelId, ObjectDef, Shapes};

/// The most triangles of meshes that are drawn, the largest first.
const MAX_TRIANGLES: usize = 20_000;

/// One convex shape.
#[derive(Serialize)]
pub(crate) struct Outline {
    /// (x, z) of each corner.
    corners: Vec<[f32; 2]>,
    /// The height of the highest corner.
    top: f32,
    /// The height of the lowest corner.
    bottom: f32,
    /// `solid`, `triangle`, `cover`, or the kind of volume.
    kind: &'static str,
    /// The prop or the other object that the shape belongs to.
    prop: Option<String>,
    /// The level or the object that the shape comes and goes with.
    pub present_with: String,
}

impl Outline {
    fn new(kind: &'static str, corners: &[Vec3]) -> Self {
        let short = |number: f32| (number * 100.0).round() / 100.0;
        let top = short(corners.iter().map(|corner| corner.y).fold(f32::MIN, f32::max));
        Self {
            corners: corners.iter().map(|corner| [corner.x, corner.z].map(short)).collect(),
            top,
            bottom: short(corners.iter().map(|corner| corner.y).fold(f32::MAX, f32::min)),
            kind,
            prop: None,
            present_with: String::new(),
        }
    }
}

fn of_shapes(shapes: &Shapes) -> Vec<Outline> {
    let area = |[a, b, c]: &[Vec3; 3]| (*b - *a).cross(*c - *a).y.abs();
    let mut triangles: Vec<_> = shapes
        .open_meshes()
        .flat_map(|mesh| mesh.corners().filter(|corners| area(corners) > 1e-6).collect::<Vec<_>>())
        .collect();

    triangles.sort_by(|a, b| area(b).total_cmp(&area(a)));

    let volumes = shapes.volumes.iter().map(|volume| {
        let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, 0.5], [0.5, -0.5]]
            .map(|[x, z]| volume.at + volume.rotation() * (Vec3::new(x, 0.5, z) * volume.size));
        let kind = match volume.is {
            VolumeKind::Water => "water",
            VolumeKind::Ladder => "ladder",
            _ => "volume",
        };

        Outline::new(kind, &corners)
    });

    let solids = shapes.convex_meshes().map(|mesh| Outline::new("solid", &mesh.vertices));
    solids
        .chain(
            triangles.iter().take(MAX_TRIANGLES).map(|corners| Outline::new("triangle", corners)),
        )
        .chain(volumes)
        .collect()
}

/// The outlines of an object's shapes, or a small square if it has none.
pub(crate) fn of_object(def: &ObjectDef, name: &str) -> impl Iterator<Item = Outline> {
    let mut all = of_shapes(&def.shapes);
    if all.is_empty() {
        all.push(Outline::new(
            "solid",
            &[Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z].map(|corner| corner * 0.2),
        ));
    }
    all.into_iter().map(|outline| Outline { prop: Some(name.into()), ..outline })
}

/// The outlines of a level's shapes, props and cover.
pub(crate) fn of_level(content: &Content, level: LevelId) -> Vec<Outline> {
    let def = &content.levels()[level];
    let mut all = of_shapes(&def.shapes);
    for (id, prop) in content.props().iter().filter(|(_, prop)| prop.level == Some(level)) {
        all.extend(of_object(prop, content.names().of(id)));
    }

    for anchor in content.cover_of(level).iter().flat_map(|graph| &graph.anchors) {
        let corner = |[x, z]: [f32; 2]| {
            anchor.position
                + math::rotation(math::yaw_of(-anchor.normal), 0.0)
                    * Vec3::new(x * anchor.width, anchor.height, z)
        };

        all.push(Outline::new(
            "cover",
            &[[-0.5, 0.0], [0.5, 0.0], [0.5, 0.15], [-0.5, 0.15]].map(corner),
        ));
    }

    all
}
