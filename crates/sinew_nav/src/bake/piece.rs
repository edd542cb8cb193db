//! The parts that a level is made of, and what each has in a tile.

use sinew_core::collision::{Capsule, Collision, Contact, Face, RayHit};
use sinew_core::level::{Surface, SurfaceId, Volume, VolumeKind};
use sinew_core::{StateHash, Table, Vec3};

/// One part of a level that stands still: the level's own shapes, an added part, a shut door or a deployed wall.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub(crate) key: u64,
    pub(crate) shapes: &'a dyn Collision,
    pub(crate) bounds: Option<[Vec3; 2]>,
}

impl<'a> Piece<'a> {
    /// A piece with these shapes. A [`Baker`](crate::Baker) takes two pieces with one `key` to be the same, so that must
    /// change whenever the shapes or their place do.
    pub fn new(key: u64, shapes: &'a dyn Collision) -> Self {
        Self { key, shapes, bounds: shapes.bounds() }
    }

    /// The lowest and highest corners of a box around the piece, unless it is empty or endless.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        self.bounds
    }

    /// This piece, baked only in the tiles that a box touches. Endless ground needs this.
    pub fn within(self, bounds: [Vec3; 2]) -> Self {
        Self { bounds: Some(bounds), ..self }
    }
}

/// The faces and the volumes that reach into one tile.
#[derive(Default)]
pub(crate) struct Contents {
    pub faces: Vec<Face>,
    /// The volumes that can change a path.
    pub volumes: Vec<Volume>,
}

impl Contents {
    /// Adds what a piece has within a box.
    pub(crate) fn gather(&mut self, piece: &Piece<'_>, [least, most]: [Vec3; 2]) {
        let Some(own) = piece.bounds else { return };
        let bounds = [least.with_y(own[0].y - 1.0), most.with_y(own[1].y + 1.0)];
        piece.shapes.faces(bounds, &mut |face| self.faces.push(face));

        let size = bounds[1] - bounds[0];
        let radius = size.x / 2.0;
        let feet = bounds[0] + Vec3::new(radius, 0.0, radius);
        piece.shapes.volumes(&Capsule::upright(feet, radius, size.y + size.x), &mut |volume| {
            if volume.is != VolumeKind::Air || volume.cost.is_some() {
                self.volumes.push(*volume);
            }
        });
    }

    /// A hash of the contents, or `None` if there are none.
    pub(crate) fn hash(&self) -> Option<u64> {
        let volumes: Vec<_> = self.volumes.iter().map(|volume| (volume, volume.cost)).collect();
        let is_empty = self.faces.is_empty() && volumes.is_empty();
        (!is_empty).then(|| StateHash::of(&(&self.faces, volumes)).0)
    }
}

/// Several pieces as one collision.
pub(crate) struct Joined<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub surfaces: &'a Table<SurfaceId, Surface>,
}

impl Collision for Joined<'_> {
    fn cast_ray(&self, origin: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        let hits =
            self.pieces.iter().filter_map(|piece| piece.shapes.cast_ray(origin, direction, range));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn contacts(&self, capsule: &Capsule, reach: f32, found: &mut dyn FnMut(Contact)) {
        for piece in &self.pieces {
            piece.shapes.contacts(capsule, reach, found);
        }
    }

    fn volumes(&self, capsule: &Capsule, found: &mut dyn FnMut(&Volume)) {
        for piece in &self.pieces {
            piece.shapes.volumes(capsule, found);
        }
    }

    fn surface(&self, surface: SurfaceId) -> Surface {
        self.surfaces.get(surface).copied().unwrap_or_default()
    }
}

/// Whether a capsule overlaps anything.
pub(crate) fn overlaps(level: &dyn Collision, capsule: &Capsule) -> bool {
    let mut overlaps = false;
    level.contacts(capsule, 0.0, &mut |contact| overlaps |= contact.distance < 0.0);
    overlaps
}
