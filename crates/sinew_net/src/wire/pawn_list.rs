//! What comes before each pawn of a snapshot.

use sinew_core::PawnId;

use super::{Read, Reader, Writer};

/// The order of the code for a pawn's id, as [`Writer::number`] takes it.
pub(crate) const ID_ORDER: u32 = 6;

/// Which pawn comes next in a list.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PawnHeader {
    pub id: PawnId,
    /// How many snapshots ago the pawn's baseline was sent, or 0 if the pawn is whole. It is `None` if the pawn has gone.
    pub baseline_age: Option<u32>,
}

/// Writes or reads the headers of one list. The usual one has the next id and the same baseline, and takes one bit.
pub(crate) struct PawnList {
    usual: PawnHeader,
}

impl PawnList {
    pub(crate) fn new() -> Self {
        Self { usual: PawnHeader { id: PawnId(0), baseline_age: Some(0) } }
    }

    fn follow(&mut self, header: PawnHeader) {
        self.usual = PawnHeader { id: PawnId(header.id.0.wrapping_add(1)), ..header };
    }

    #[inline]
    pub(crate) fn write(&mut self, header: PawnHeader, out: &mut Writer) {
        if !out.flag(header == self.usual) {
            // The list's end is an id of 0.
            out.number(header.id.0.wrapping_add(1), ID_ORDER);
            if !out.flag(header.baseline_age == self.usual.baseline_age) {
                out.number(header.baseline_age.map_or(0, |age| age + 1), 3);
            }
        }
        self.follow(header);
    }

    pub(crate) fn end(out: &mut Writer) {
        out.flag(false);
        out.number(0, ID_ORDER);
    }

    /// The next header, or `None` at the list's end.
    pub(crate) fn read(&mut self, read: &mut Reader<'_>) -> Read<Option<PawnHeader>> {
        let mut header = self.usual;
        if !read.flag()? {
            let Some(id) = read.number(ID_ORDER)?.checked_sub(1) else { return Ok(None) };
            header.id = PawnId(id);
            if !read.flag()? {
                header.baseline_age = read.number(3)?.checked_sub(1);
            }
        }

        self.follow(header);
        Ok(Some(header))
    }
}
