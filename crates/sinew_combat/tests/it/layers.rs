//! Shots through walls of several solids. Each shot goes along −Z from the origin, with no penetration.

use sinew_collision::{BoxDef, Geometry, HullDef, MeshDef, Shapes};
use sinew_combat::{CombatRules, PenetrationTrace};
use sinew_core::collision::{Capsule, Collision, Contact, RayHit};
use sinew_core::level::{Surface, SurfaceId};
use sinew_core::{Id, Rng, Vec3};

use crate::near;

/// Indices of surfaces. 10 cm of wood take 20% of a shot, and of steel 60%. A face of glass takes 10%.
const WOOD: usize = 0;
const STEEL: usize = 1;
const ROCK: usize = 2;
const GLASS: usize = 3;

/// A slab across the shot: its near side, its far side and its surface.
type Slab = (f32, f32, usize);

#[derive(Clone, Copy, Debug)]
enum Form {
    Box,
    Hull,
    Mesh,
    InsideOutMesh,
}

const FORMS: [Form; 4] = [Form::Box, Form::Hull, Form::Mesh, Form::InsideOutMesh];

fn solid((near, far, surface): Slab) -> BoxDef {
    let mut solid = BoxDef::new(Vec3::NEG_Z * near.midpoint(far), Vec3::new(4.0, 4.0, far - near));
    solid.surface = Some(SurfaceId::from_index(surface));
    solid
}

fn add(shapes: &mut Shapes, solid: BoxDef, form: Form) {
    match form {
        Form::Box => shapes.boxes.push(solid),
        Form::Hull => {
            let mut hull = HullDef::new(solid.corners().into());
            hull.surface = solid.surface;
            shapes.hulls.push(hull);
        }
        Form::Mesh => shapes.meshes.push(solid.mesh()),
        Form::InsideOutMesh => {
            let mut mesh = solid.mesh();
            for triangle in &mut mesh.triangles {
                triangle.reverse();
            }
            shapes.meshes.push(mesh);
        }
    }
}

fn level(shapes: &Shapes) -> Geometry {
    let materials = [(Some(0.2), None), (Some(0.6), None), (None, None), (Some(1.0), Some(0.01))];
    let surfaces = materials.map(|(resistance, sheet)| {
        let mut surface = Surface::default();
        surface.resistance = resistance;
        surface.sheet = sheet;
        surface
    });
    Geometry::new(shapes).with_surfaces(surfaces.into_iter().collect())
}

fn wall(slabs: &[Slab], form: Form) -> Shapes {
    let mut shapes = Shapes::default();
    for &slab in slabs {
        add(&mut shapes, solid(slab), form);
    }
    shapes
}

fn trace(level: &dyn Collision, direction: Vec3) -> PenetrationTrace {
    PenetrationTrace::of(level, Vec3::ZERO, direction, 20.0, 0.0, &CombatRules::default())
}

/// The share of a shot that gets 20 m; 0 if it is stopped.
fn share(level: &dyn Collision, direction: Vec3) -> f32 {
    let trace = trace(level, direction);
    if trace.stopped_at.is_some() { 0.0 } else { trace.share_at(20.0) }
}

#[track_caller]
fn leaves(slabs: &[Slab], expected: f32) {
    for form in FORMS {
        let actual = share(&level(&wall(slabs, form)), Vec3::NEG_Z);
        assert!((actual - expected).abs() < 2e-3, "{actual} is left of {slabs:?} as {form:?}");
    }
}

#[test]
fn a_panel_does_not_hide_the_rock_behind_it() {
    for gap in [-0.01, 0.0, 0.001, 0.01, 0.5] {
        leaves(&[(2.0, 2.02, WOOD), (2.02 + gap, 2.82, ROCK)], 0.0);
    }

    let trace =
        trace(&level(&wall(&[(2.0, 2.02, WOOD), (2.02, 2.82, ROCK)], Form::Box)), Vec3::NEG_Z);
    near(trace.length, 2.02);
    near(trace.stopped_at.unwrap(), 2.0);
}

#[test]
fn touching_and_overlapping_solids_of_one_surface_are_one_layer() {
    leaves(&[(2.0, 2.1, WOOD), (2.1, 2.2, WOOD)], 0.6);
    leaves(&[(2.0, 2.15, WOOD), (2.05, 2.2, WOOD)], 0.6);
    leaves(&[(2.0, 2.2, WOOD), (2.0, 2.1, WOOD)], 0.6);
    leaves(&[(2.0, 2.099, WOOD), (2.1, 2.2, WOOD)], 0.6);
    leaves(&[(2.0, 2.1, WOOD), (2.11, 2.21, WOOD)], 0.8 * 0.8);
}

#[test]
fn the_stronger_of_two_overlapping_surfaces_counts() {
    leaves(&[(2.0, 2.1, WOOD), (2.1, 2.2, STEEL)], 0.8 * 0.4);
    leaves(&[(2.0, 2.15, WOOD), (2.1, 2.2, STEEL)], 0.8 * 0.4);
    leaves(&[(2.0, 2.3, WOOD), (2.1, 2.2, STEEL)], 0.8 * 0.4 * 0.8);
    leaves(&[(2.0, 2.1, STEEL), (2.02, 2.08, WOOD)], 0.4);
    leaves(&[(2.0, 2.3, WOOD), (2.1, 2.103, ROCK)], 0.0);
}

#[test]
fn a_shot_passes_four_layers_of_up_to_a_metre() {
    let boards = [2.0, 3.0, 4.0, 5.0, 6.0].map(|near| (near, near + 0.05, WOOD));
    leaves(&boards[..4], 0.9 * 0.9 * 0.9 * 0.9);
    leaves(&boards, 0.0);

    for (far, passes) in [(3.0, true), (3.01, false)] {
        let level = level(&wall(&[(2.0, far, WOOD)], Form::Box));
        let trace = PenetrationTrace::of(
            &level,
            Vec3::ZERO,
            Vec3::NEG_Z,
            9.0,
            5.0,
            &CombatRules::default(),
        );
        assert_eq!(trace.stopped_at.is_none(), passes);
    }
}

/// The near face of a slab, or with `first = 8` its far face.
fn face(slab: Slab, first: usize) -> MeshDef {
    let mut mesh = solid(slab).mesh();
    mesh.triangles = mesh.triangles[first..first + 2].to_vec();
    mesh
}

fn share_through(meshes: Vec<MeshDef>) -> f32 {
    let mut shapes = Shapes::default();
    shapes.meshes = meshes;
    share(&level(&shapes), Vec3::NEG_Z)
}

#[test]
fn a_mesh_with_no_thickness_stops_a_shot_unless_its_surface_is_a_sheet() {
    assert_eq!(share_through(vec![face((2.0, 2.1, WOOD), 10)]), 0.0);
    assert_eq!(share_through(vec![face((2.0, 2.1, WOOD), 10), face((2.2, 2.3, WOOD), 10)]), 0.0);
    near(share_through(vec![face((2.0, 2.1, GLASS), 10)]), 0.9);

    // A closed mesh of glass is hollow, and a box of it is not.
    near(share_through(vec![solid((2.0, 7.0, GLASS)).mesh()]), 0.9 * 0.9);
    near(share(&level(&wall(&[(2.0, 2.05, GLASS)], Form::Box)), Vec3::NEG_Z), 0.5);
}

#[test]
fn a_solid_whose_sides_are_two_meshes_counts_as_the_stronger() {
    near(share_through(vec![face((2.0, 2.1, WOOD), 10), face((2.0, 2.1, STEEL), 8)]), 0.4);
    assert_eq!(share_through(vec![face((2.0, 2.1, WOOD), 10), face((2.0, 2.1, ROCK), 8)]), 0.0);
}

#[test]
fn one_mesh_may_hold_overlapping_parts_or_faces_that_are_wound_either_way() {
    let mut joined = solid((2.0, 2.2, WOOD)).mesh();
    let inner = solid((2.0, 2.1, WOOD)).mesh();
    joined.vertices.extend(inner.vertices);
    joined.triangles.extend(inner.triangles.iter().map(|corners| corners.map(|index| index + 8)));
    near(share_through(vec![joined]), 0.6);

    let mut careless = solid((2.0, 2.2, WOOD)).mesh();
    careless.triangles[8].reverse();
    careless.triangles[9].reverse();
    near(share_through(vec![careless]), 0.6);
}

/// A back end that has only the two methods that it must have.
struct RaysOnly(Geometry);

impl Collision for RaysOnly {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.0.cast_ray(origin, direction, range)
    }

    fn contacts(&self, _: &Capsule, _: f32, _: &mut dyn FnMut(Contact)) {}

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.0.surface(surface)
    }
}

#[test]
fn a_back_end_with_only_rays_is_probed_for_its_layers() {
    let share = |slabs: &[Slab], form| share(&RaysOnly(level(&wall(slabs, form))), Vec3::NEG_Z);
    near(share(&[(2.0, 2.1, WOOD)], Form::Mesh), 0.8);
    near(share(&[(2.0, 2.001, STEEL)], Form::Box), 0.994);
    near(share(&[(2.0, 2.1, WOOD), (2.1, 2.2, WOOD)], Form::Box), 0.6);
    assert_eq!(share(&[(2.0, 2.02, WOOD), (2.02, 2.82, ROCK)], Form::Box), 0.0);
}

/// Cuts a box in two along one of its axes. A cut across the wall is often on the line of the shot.
fn cut(solid: BoxDef, rng: &mut Rng) -> [BoxDef; 2] {
    let axis = [0, 1, 2, 2][rng.below(4) as usize];
    let fraction = if rng.chance(0.5) { 0.5 } else { rng.between(0.3, 0.7) };
    [(fraction, -1.0), (1.0 - fraction, 1.0)].map(|(part, side)| {
        let mut piece = solid;
        piece.size[axis] *= part;
        piece.at[axis] += side * (solid.size[axis] - piece.size[axis]) / 2.0;
        piece
    })
}

#[test]
fn cutting_a_wall_into_pieces_of_any_form_and_order_changes_nothing() {
    let mut rng = Rng::new(17);
    let mut passed = 0;
    for case in 0..400 {
        let slabs = [(); 2].map(|()| {
            let near = rng.between(2.0, 2.2);
            (
                near,
                near + rng.between(0.06, 0.15),
                [WOOD, WOOD, WOOD, STEEL, ROCK][rng.below(5) as usize],
            )
        });
        let mut pieces = slabs.map(solid).to_vec();
        for _ in 0..6 {
            let whole = pieces.swap_remove(rng.below(pieces.len() as u32) as usize);
            pieces.extend(cut(whole, &mut rng));
        }
        let mut shapes = Shapes::default();
        for piece in pieces {
            add(&mut shapes, piece, FORMS[rng.below(4) as usize]);
        }

        let slant = Vec3::new(rng.between(-0.5, 0.5), rng.between(-0.5, 0.5), -1.0).normalize();
        for direction in [Vec3::NEG_Z, slant] {
            let whole = share(&level(&wall(&slabs, Form::Box)), direction);
            let in_pieces = share(&level(&shapes), direction);
            assert!((whole - in_pieces).abs() < 1e-3, "case {case}: {whole} and {in_pieces}");
            passed += u32::from(whole > 0.0);
        }
    }
    assert!((300..700).contains(&passed), "{passed} of 800 shots passed");
}
