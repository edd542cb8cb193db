//! A navigation mesh from above, for the report's map.

use serde::Serialize;
use sinew_core::Vec3;
use sinew_nav::{NavMesh, Waypoint};

/// The most polygons of one mesh that are drawn, and the most links.
const MAX_DRAWN: usize = 50_000;

/// A point in metres, rounded to a centimetre.
type Point = [f32; 3];

fn rounded(point: Vec3) -> Point {
    point.to_array().map(|number| (number * 100.0).round() / 100.0)
}

/// The polygons and the links of one mesh.
#[derive(Serialize)]
pub(crate) struct MeshDrawing {
    /// Each polygon's corners, how it is crossed, and its cost.
    polygons: Vec<(Vec<Point>, &'static str, f32)>,
    /// Each link's ends, and how it is crossed.
    links: Vec<(Point, Point, &'static str)>,
}

impl MeshDrawing {
    pub(crate) fn new(mesh: &NavMesh) -> Self {
        let polygons = mesh.polygons().take(MAX_DRAWN).map(|polygon| {
            let corners = polygon.edges().map(|(from, ..)| rounded(from));
            (corners.collect(), polygon.travel().name(), polygon.cost())
        });
        let links = mesh
            .links()
            .take(MAX_DRAWN)
            .map(|link| (rounded(link.start()), rounded(link.end()), link.travel().name()));

        Self { polygons: polygons.collect(), links: links.collect() }
    }
}

/// The points of a path, to draw.
pub(crate) fn points_of(path: &[Waypoint]) -> Vec<Point> {
    path.iter().map(|point| rounded(point.at)).collect()
}
