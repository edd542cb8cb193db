//! From the faces that a ray crosses, to the stretches of it that are inside meshes.

use sinew_core::collision::Span;
use sinew_core::level::SurfaceId;
use smallvec::SmallVec;

/// A place where a ray crosses a triangle of a mesh.
#[derive(Clone, Copy)]
pub(crate) struct FaceCrossing {
    /// The mesh's index in its geometry.
    pub mesh: u32,
    pub surface: Option<SurfaceId>,
    /// The metres from the ray's origin.
    pub distance: f32,
    /// Whether the ray meets the side from which the triangle's corners run anticlockwise.
    pub is_front: bool,
}

pub(crate) type FaceCrossings = SmallVec<[FaceCrossing; 16]>;

impl FaceCrossing {
    /// The span of this face's surface between two crossings.
    fn span(&self, near: &Self, far: &Self) -> Span {
        let mut span = Span::new(near.distance, far.distance, self.surface);
        span.is_mesh = true;
        span
    }
}

/// Pairs each face with its far side. A face that has none gives a span of no length.
pub(crate) fn pair(mut crossings: FaceCrossings, found: &mut dyn FnMut(Span)) {
    crossings.sort_unstable_by(|a, b| {
        let by_distance = a.distance.total_cmp(&b.distance);
        a.mesh.cmp(&b.mesh).then(by_distance).then(b.is_front.cmp(&a.is_front))
    });

    let mut unpaired = FaceCrossings::new();
    for of_mesh in crossings.chunk_by(|a, b| a.mesh == b.mesh) {
        let (pairs, last) = pair_by_winding(of_mesh, found).as_chunks::<2>();

        // What is left has faces that are wound either way, so they are paired in turn.
        for [near, far] in pairs {
            found(near.span(near, far));
        }
        unpaired.extend_from_slice(last);
    }

    pair_between_meshes(&mut unpaired, found);
}

/// Gives a span wherever one mesh's winding number is not zero, so its parts may overlap or be inside out. Returns the
/// crossings from which it never gets back to zero.
fn pair_by_winding<'a>(
    crossings: &'a [FaceCrossing],
    found: &mut dyn FnMut(Span),
) -> &'a [FaceCrossing] {
    let mut winding = 0;
    let mut first = 0;
    for (index, crossing) in crossings.iter().enumerate() {
        winding += if crossing.is_front { 1 } else { -1 };
        if winding == 0 {
            found(crossing.span(&crossings[first], crossing));
            first = index + 1;
        }
    }

    &crossings[first..]
}

/// Pairs a front with the back that follows it. A solid with two materials is two meshes, and counts as both.
fn pair_between_meshes(crossings: &mut [FaceCrossing], found: &mut dyn FnMut(Span)) {
    crossings.sort_unstable_by(|a, b| {
        let by_distance = a.distance.total_cmp(&b.distance);
        by_distance.then(b.is_front.cmp(&a.is_front)).then(a.surface.cmp(&b.surface))
    });

    let mut rest = crossings.iter().peekable();
    while let Some(near) = rest.next() {
        match rest.next_if(|far| near.is_front && !far.is_front) {
            Some(far) => {
                found(near.span(near, far));
                found(far.span(near, far));
            }
            None => found(near.span(near, near)),
        }
    }
}
