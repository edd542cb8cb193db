//! The nearest point that is in front of a set of planes.

use arrayvec::ArrayVec;
use sinew_core::Vec3;

/// Holds the points `x` with `normal · x ≥ offset`. The normal is a unit vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub offset: f32,
}

/// Room for every contact, and more.
pub(crate) type Planes = ArrayVec<Plane, { super::contacts::MAX_CONTACTS + 4 }>;

impl Plane {
    /// How far `point` is behind the plane; negative if it is in front.
    fn depth_behind(&self, point: Vec3) -> f32 {
        self.offset - self.normal.dot(point)
    }
}

/// The point nearest to `wanted` that no plane excludes by more than `tolerance`, or `None` if they leave no room.
///
/// If the best point for some planes is behind the next, the new best is on that plane. So this goes
/// from space to a plane, a line and a point, and is exact in the sharpest corner.
pub(crate) fn nearest(planes: &[Plane], wanted: Vec3, tolerance: f32) -> Option<Vec3> {
    let mut best = wanted;
    for (i, first) in planes.iter().enumerate() {
        if first.depth_behind(best) <= tolerance {
            continue;
        }

        let on_plane = wanted + first.normal * first.depth_behind(wanted);
        best = on_plane;
        for (j, second) in planes[..i].iter().enumerate() {
            if second.depth_behind(best) <= tolerance {
                continue;
            }

            let across = second.normal - first.normal * first.normal.dot(second.normal);
            if across.length_squared() < 1e-6 {
                return None;
            }

            best = on_plane + across * (second.depth_behind(on_plane) / across.length_squared());

            let line = first.normal.cross(across).normalize();
            for third in &planes[..j] {
                if third.depth_behind(best) > tolerance {
                    let slant = Some(third.normal.dot(line)).filter(|slant| slant.abs() > 1e-3)?;
                    best += line * (third.depth_behind(best) / slant);
                }
            }

            if planes[..j].iter().any(|third| third.depth_behind(best) > tolerance) {
                return None;
            }
        }
    }

    Some(best)
}

#[cfg(test)]
mod tests {
    use sinew_core::Rng;

    use super::*;

    #[test]
    fn it_agrees_with_dykstras_method() {
        let mut rng = Rng::new(3);
        for _ in 0..300 {
            let mut vector = || Vec3::from_array([(); 3].map(|()| rng.between(-1.0, 1.0)));
            let inside = vector();
            let wanted = vector() * 3.0;
            let planes = [(); 5]
                .map(|()| vector().normalize())
                .map(|normal| Plane { normal, offset: normal.dot(inside) - 0.1 });
            let mut point = wanted;
            let mut pushes = [0.0f32; 5];

            for _ in 0..2000 {
                for (plane, total) in planes.iter().zip(&mut pushes) {
                    let push = plane.depth_behind(point).max(-*total);
                    point += plane.normal * push;
                    *total += push;
                }
            }

            assert!(nearest(&planes, wanted, 1e-5).unwrap().distance(point) < 2e-3);
        }
    }

    #[test]
    fn planes_that_leave_no_room_give_none() {
        let planes = [Vec3::X, Vec3::NEG_X].map(|normal| Plane { normal, offset: 0.1 });
        assert_eq!(nearest(&planes, Vec3::ZERO, 1e-5), None);
    }
}
