//! A hull for each connected piece of a mesh.

use std::collections::BTreeMap;

use sinew_core::Vec3;
use sinew_sim::{HullDef, MeshDef};

/// What a mesh that is marked as hulls makes.
#[derive(Default)]
pub(super) struct Pieces {
    pub hulls: Vec<HullDef>,
    /// The pieces that have no thickness, and are no face of a hull.
    pub sheets: Vec<MeshDef>,
}

fn bits(point: &Vec3) -> [u32; 3] {
    point.to_array().map(f32::to_bits)
}

/// Each point once, in a fixed order. Exporters repeat a corner for each face that it is on.
fn distinct(points: &[Vec3]) -> Vec<Vec3> {
    let mut points = points.to_vec();
    points.sort_by_key(bits);
    points.dedup();
    points
}

/// Groups of triangles, each known by its first.
struct Groups(Vec<usize>);

impl Groups {
    fn first_of(&mut self, mut triangle: usize) -> usize {
        while self.0[triangle] != triangle {
            self.0[triangle] = self.0[self.0[triangle]];
            triangle = self.0[triangle];
        }
        triangle
    }

    fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|triangle| self.first_of(triangle));
        self.0[a.max(b)] = a.min(b);
    }
}

/// The corners of each connected piece. Triangles are joined by an edge that only those two have, so solids that touch stay apart.
fn connected(triangles: &[[Vec3; 3]]) -> Vec<Vec<Vec3>> {
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (index, triangle) in triangles.iter().enumerate() {
        // Adding 0 makes −0 the same as 0.
        let [a, b, c] = triangle.map(|corner| bits(&(corner + 0.0)));
        edges.extend(
            [[a, b], [b, c], [c, a]].map(|[from, to]| ([from.min(to), from.max(to)], index)),
        );
    }
    edges.sort_unstable();

    let mut groups = Groups((0..triangles.len()).collect());
    for sharing in edges.chunk_by(|a, b| a.0 == b.0) {
        if let [(_, a), (_, b)] = *sharing {
            groups.join(a, b);
        }
    }

    let mut pieces = BTreeMap::<usize, Vec<Vec3>>::new();
    for (index, triangle) in triangles.iter().enumerate() {
        pieces.entry(groups.first_of(index)).or_default().extend(triangle);
    }
    pieces.into_values().collect()
}

fn hull_of(corners: &[Vec3]) -> Result<Option<HullDef>, String> {
    let points = distinct(corners);
    if points.len() > HullDef::MAX_POINTS {
        return Err(format!("a hull needs 4 to 1,024 points, and one piece has {}", points.len()));
    }
    Ok(Some(HullDef::new(points)).filter(|hull| hull.mesh().is_some()))
}

pub(super) fn split(triangles: &[[Vec3; 3]]) -> Result<Pieces, String> {
    let mut pieces = Pieces::default();
    let mut flat = Vec::new();
    for corners in connected(triangles) {
        match hull_of(&corners)? {
            Some(hull) => pieces.hulls.push(hull),
            None => flat.push(corners),
        }
    }

    // Faces that do not quite meet are still one solid.
    if pieces.hulls.is_empty() {
        let hull = hull_of(triangles.as_flattened())?
            .ok_or("a hull needs 4 to 1,024 points, not all in one plane")?;
        return Ok(Pieces { hulls: vec![hull], sheets: Vec::new() });
    }

    let mut hulls_at = BTreeMap::<_, Vec<usize>>::new();
    for (index, hull) in pieces.hulls.iter().enumerate().filter(|_| !flat.is_empty()) {
        for point in &hull.points {
            hulls_at.entry(bits(point)).or_default().push(index);
        }
    }

    for corners in flat {
        let has_all = |&hull: &usize| {
            let points = &pieces.hulls[hull].points;
            corners.iter().all(|corner| points.binary_search_by_key(&bits(corner), bits).is_ok())
        };

        if !hulls_at.get(&bits(&corners[0])).is_some_and(|hulls| hulls.iter().take(8).any(has_all))
        {
            let triangles = (0..corners.len() as u32)
                .step_by(3)
                .map(|first| [first, first + 1, first + 2])
                .collect();
            pieces.sheets.push(MeshDef::new(corners, triangles));
        }
    }
    Ok(pieces)
}
