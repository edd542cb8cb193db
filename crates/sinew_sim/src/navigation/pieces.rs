//! Handing a view's level and objects to the baker.

use crate::content::colliders::FixedColliders;
use std::sync::Arc;

use sinew_collision::{Geometry, Placed, Shapes};
use sinew_core::collision::{Body, Flat};
use sinew_core::level::{Volume, VolumeKind};
use sinew_core::{StateHash, Time, Vec3};
use sinew_nav::{BakeError, Baker, Lift, NavMesh, Piece};

use super::obstacle::Part;
use crate::world::holder::body_number;
use crate::{Channel, Content, Filter, Object, WorldView};

/// With no level, a pawn has a mesh within this many metres of the objects. The plane is baked for twice as far.
const PLANE_MARGIN: f32 = 10.0;
/// What a metre counts as where a lift passes, so that a path keeps out from under it.
const SHAFT_COST: f32 = 10.0;

/// The mesh of one view.
#[derive(Clone, Default)]
pub(super) struct Baked {
    pub mesh: Option<Arc<NavMesh>>,
    /// On the plane, the box that a pawn must be over to use the mesh.
    region: Option<[Vec3; 2]>,
}

impl Baked {
    /// The mesh, for a pawn at a point.
    pub(super) fn near(self, point: Vec3) -> Option<Arc<NavMesh>> {
        let is_over = |[least, most]: [Vec3; 2]| {
            (least.x..=most.x).contains(&point.x) && (least.z..=most.z).contains(&point.z)
        };
        self.mesh.filter(|_| self.region.is_none_or(is_over))
    }
}

/// Bakes all that a pawn of a team meets.
pub(super) fn bake(
    content: &Content,
    view: &WorldView,
    team: Option<u8>,
    baker: &mut Baker,
) -> Result<Baked, BakeError> {
    let objects_as = |part| {
        view.objects().filter(move |object| {
            Part::of(content, object) == Some(part) && is_met(content, object, team)
        })
    };

    let fixed: Vec<_> =
        objects_as(Part::Fixed).filter_map(|object| placed(content, object)).collect();
    let shafts: Vec<_> =
        objects_as(Part::Lift).filter_map(|object| shaft(content, object)).collect();
    let lifts: Vec<_> = objects_as(Part::Lift).filter_map(|object| lift(content, object)).collect();

    let mut pieces = Vec::new();
    for level in view.level.iter().chain(&view.parts) {
        pieces.extend(
            content
                .level_table
                .level_geometry
                .get(*level)
                .map(|shapes| Piece::new(StateHash::of(level).0, shapes)),
        );
    }
    pieces
        .extend(content.added.as_deref().map(|added| Piece::new(StateHash::of("added").0, added)));
    let colliders = FixedColliders { table: &content.colliders, objects: &view.objects };
    pieces.extend(
        colliders
            .iter()
            .map(|(index, shapes)| Piece::new(StateHash::of(&("collider", index)).0, shapes)),
    );
    pieces.extend(fixed.iter().map(|(key, shapes)| Piece::new(*key, shapes)));
    pieces.extend(shafts.iter().map(|(key, shapes)| Piece::new(*key, shapes)));

    let mut region = None;
    if view.level.is_none() && content.added.is_none() && content.colliders.is_empty() {
        let Some([least, most]) = bounds_of(&pieces) else { return Ok(Baked::default()) };

        let ground =
            [(least - 2.0 * PLANE_MARGIN).with_y(-1.0), (most + 2.0 * PLANE_MARGIN).with_y(0.0)];
        pieces.push(Piece::new(StateHash::of("plane").0, &Flat).within(ground));
        region = Some([least - PLANE_MARGIN, most + PLANE_MARGIN]);
    }

    let mesh = baker.bake(&pieces, &lifts)?;
    let has_ground = mesh.polygons().len() > 0;
    Ok(Baked { mesh: has_ground.then(|| Arc::new(mesh)), region })
}

fn bounds_of(pieces: &[Piece<'_>]) -> Option<[Vec3; 2]> {
    pieces
        .iter()
        .filter_map(Piece::bounds)
        .reduce(|all, own| [all[0].min(own[0]), all[1].max(own[1])])
}

/// Whether a pawn of a team meets an object. One that has no solids is met for its volumes.
fn is_met(content: &Content, object: &Object, team: Option<u8>) -> bool {
    let has_solids =
        content.object_type(object.kind).is_some_and(|object_type| object_type.has_solids);
    let blocks = |def: &crate::ObjectDef| {
        Filter::new(Channel::Pawns).of_team(team).is_blocked_by(object, def.blocks)
    };

    !has_solids || object.def(content).is_some_and(blocks)
}

/// An object's shapes where they stand, with their key.
fn placed<'c>(content: &'c Content, object: &Object) -> Option<(u64, Placed<'c>)> {
    let geometry = &content.object_type(object.kind)?.geometry;
    let pose = object.pose(content);

    let shapes =
        Placed::new(geometry, Body::Fixed, pose.pivot, pose.yaw, pose.shift).tilted(pose.tilt);
    Some((StateHash::of(&(object.kind, pose)).0, shapes))
}

/// The readings of an object's clock at which it comes to each stop of its first lap.
fn arrivals(content: &Content, object: &Object) -> Option<Vec<Time>> {
    let stops = object.def(content)?.route.as_ref()?.stops.iter();
    let times = stops.scan(Time::ZERO, |departure, stop| {
        let arrival = *departure + stop.time;
        *departure = arrival + stop.wait;
        Some(arrival)
    });
    Some(times.collect())
}

fn lift<'a>(content: &'a Content, object: &'a Object) -> Option<Lift<'a>> {
    let geometry = &content.object_type(object.kind)?.geometry;
    let pose = object.pose_at(content, Time::ZERO);
    let key = StateHash::of(&(object.kind, pose)).0;

    let shift_at = |clock| object.pose_at(content, clock).shift;
    let lift =
        Lift::new(body_number(object.id), key, geometry, arrivals(content, object)?, shift_at);
    Some(lift.turned(pose.pivot, pose.yaw))
}

/// A dear volume around each place that a lift stops at, with its key.
fn shaft(content: &Content, object: &Object) -> Option<(u64, Geometry)> {
    let object_type = content.object_type(object.kind)?;
    let mut shapes = Shapes::default();

    for arrival in arrivals(content, object)? {
        let [least, most] = object_type.bounds(object.pose_at(content, arrival));
        let mut volume = Volume::new(VolumeKind::Air, least.midpoint(most), most - least + 0.5);
        volume.cost = Some(SHAFT_COST);
        shapes.volumes.push(volume);
    }

    let key = StateHash::of(&("shaft", object.kind, object.pose_at(content, Time::ZERO))).0;
    Some((key, Geometry::new(&shapes)))
}
