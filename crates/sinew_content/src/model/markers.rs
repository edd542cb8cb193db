//! The starts, objects, cover and patrol routes that a scene's nodes mark.

use std::collections::BTreeMap;

use glam::DAffine3;
use sinew_core::cover::CoverAnchor;
use sinew_core::level::Volume;
use sinew_core::{Names, Vec3, math};
use sinew_import::{Scene, SceneNode};
use sinew_sim::{ImportedLevel, LevelDef, ObjectSpawn, Start};

use super::node;
use super::roles::{Role, Roles};
use super::upright::Upright;

/// The most anchors of cover in one model.
const MAX_ANCHORS: usize = 4096;
/// The width of the cover that an empty node marks, in metres.
const DEFAULT_WIDTH: f32 = 2.0;
/// The name of a route that has been given none.
const DEFAULT_ROUTE: &str = "Patrol";

/// A point of a route, after the two numbers that it is sorted by.
type RoutePoint = (f32, u32, Vec3);

/// The routes by their names in lower case, each with its name as it was first written.
type Routes = BTreeMap<String, (String, Vec<RoutePoint>)>;

/// Adds what the markers of a scene place to `level`.
pub(super) fn place(
    scene: &Scene<'_>,
    roles: &Roles,
    names: &Names,
    level: &mut ImportedLevel,
) -> Result<(), String> {
    let mut routes = Routes::new();
    let mut has_children = vec![false; scene.nodes.len()];
    for parent in scene.nodes.iter().filter_map(|node| node.parent) {
        has_children[parent] = true;
    }

    for (index, (node, assigned)) in scene.nodes.iter().zip(&roles.0).enumerate() {
        let is_empty = node.mesh.is_none() && !has_children[index];
        let placed = match assigned.role {
            _ if assigned.by != index => Ok(()),
            Role::Start => add_starts(node, names, level),
            Role::Object(object_type) => {
                add_objects(node, ObjectSpawn::new(object_type, Vec3::ZERO), level)
            }
            Role::Cover if is_empty => add_cover_at(node, &mut level.cover),
            Role::Patrol => add_route_point(node, &mut routes),
            _ => Ok(()),
        };
        placed.map_err(node::blame(node))?;
    }

    for (name, mut points) in routes.into_values() {
        if points.len() > LevelDef::MAX_ROUTE_POINTS {
            return Err(format!("the route `{name}` is over the limit of 1,024 points"));
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        level.routes.insert(name, points.into_iter().map(|(.., at)| at).collect());
    }
    Ok(())
}

/// Where a marker is, and the way that it faces in degrees.
fn stance(place: DAffine3) -> Result<(Vec3, f32), String> {
    let at = place.translation.as_vec3();
    let yaw = Upright::of(place).yaw();
    if math::in_world(at) && yaw.is_finite() {
        Ok((at, yaw))
    } else {
        Err("it is not within 16 km of the origin".into())
    }
}

/// The places of a marker: its own, or that of each of its instances.
fn places(node: &SceneNode) -> &[DAffine3] {
    if node.copies.len() > 1 { &node.copies } else { std::slice::from_ref(&node.place) }
}

fn add_starts(node: &SceneNode, names: &Names, level: &mut ImportedLevel) -> Result<(), String> {
    let mut start = Start::default();
    start.team = node::team(node)?.unwrap_or(0);
    start.tag = node::tag(node, names)?;

    for &place in places(node) {
        (start.at, start.yaw) = stance(place)?;
        level.starts.push(start);
    }
    Ok(())
}

fn add_objects(
    node: &SceneNode,
    mut spawn: ObjectSpawn,
    level: &mut ImportedLevel,
) -> Result<(), String> {
    spawn.team = node::team(node)?;
    if level.objects.len() + places(node).len() > LevelDef::MAX_OBJECTS {
        return Err("a level has at most 65,536 objects".into());
    }

    for &place in places(node) {
        (spawn.at, spawn.yaw) = stance(place)?;
        level.objects.push(spawn);
    }
    Ok(())
}

/// Adds the cover that an empty node stands at the foot of, and faces.
fn add_cover_at(node: &SceneNode, cover: &mut Vec<CoverAnchor>) -> Result<(), String> {
    let (at, yaw) = stance(node.place)?;
    add_anchor(
        CoverAnchor::new(node.name.clone(), at, -math::direction(yaw, 0.0), DEFAULT_WIDTH),
        node,
        cover,
    )
}

/// Adds cover on both long sides of a box.
pub(super) fn add_cover_along(
    bounds: &Volume,
    node: &SceneNode,
    cover: &mut Vec<CoverAnchor>,
) -> Result<(), String> {
    let size = bounds.size;
    let across = if size.x >= size.z { Vec3::Z } else { Vec3::X };
    let foot = bounds.at - Vec3::Y * size.y / 2.0;

    for side in [across, -across] {
        let normal = bounds.rotation() * side;
        let position = foot + normal * size.dot(across) / 2.0;
        let mut anchor =
            CoverAnchor::new(node.name.clone(), position, normal, math::at_least(size.x, size.z));
        anchor.height = size.y;
        add_anchor(anchor, node, cover)?;
    }
    Ok(())
}

/// Adds an anchor, with what a node's properties say of it.
fn add_anchor(
    mut anchor: CoverAnchor,
    node: &SceneNode,
    cover: &mut Vec<CoverAnchor>,
) -> Result<(), String> {
    if cover.len() == MAX_ANCHORS {
        return Err(format!("a model has at most {MAX_ANCHORS} anchors of cover"));
    }

    anchor.width = node::number(node, "width", 0.01..=1000.0)?.unwrap_or(anchor.width);
    anchor.height = node::number(node, "height", 0.01..=1000.0)?.unwrap_or(anchor.height);
    anchor.peek_left = node::truth(node, "peek_left")?.unwrap_or(true);
    anchor.peek_right = node::truth(node, "peek_right")?.unwrap_or(true);
    cover.push(anchor);
    Ok(())
}

/// Adds a node such as `Patrol_Yard_02.001` to its route.
fn add_route_point(node: &SceneNode, routes: &mut Routes) -> Result<(), String> {
    let (name, copy_number) = node::split_copy_number(&node.name);
    let (name, number) = node::split_number(name);
    let named = name.split_once('_').map(|(_, route)| route).filter(|route| !route.is_empty());

    let route = node::text(node, "route").or(named).unwrap_or(DEFAULT_ROUTE);
    let order = node::number(node, "order", -1e6..=1e6)?.unwrap_or(number.unwrap_or(0) as f32);
    let copy_number = copy_number.trim_start_matches('.').parse().unwrap_or(0);

    let (_, points) =
        routes.entry(route.to_lowercase()).or_insert_with(|| (route.into(), Vec::new()));
    points.push((order, copy_number, stance(node.place)?.0));
    Ok(())
}
