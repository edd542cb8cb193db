//! A glTF file's accessors: plain, quantised or sparse.

use super::file::GltfFile;
use super::json::{Accessor, Sparse};

/// The type of each number in an accessor.
#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Option<Self> {
        Some(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// Reads one number. A normalised one is from −1 to 1.
    fn number(self, bytes: &[u8], is_normalised: bool) -> f32 {
        let bits = unsigned(bytes);
        let (value, largest) = match self {
            Self::F32 => return f32::from_bits(bits),
            Self::I8 => (f32::from(bits as i8), 127.0),
            Self::U8 => (bits as f32, 255.0),
            Self::I16 => (f32::from(bits as i16), 32_767.0),
            Self::U16 => (bits as f32, 65_535.0),
            Self::U32 => (bits as f32, u32::MAX as f32),
        };

        if is_normalised { sinew_core::math::at_least(value / largest, -1.0) } else { value }
    }
}

/// Up to four bytes as a number, with the lowest first.
fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |number, byte| number << 8 | u32::from(*byte))
}

/// Where some elements of one size lie.
struct Layout {
    view: usize,
    offset: usize,
    count: usize,
    size: usize,
}

impl GltfFile<'_> {
    /// An accessor that has `width` numbers in each element.
    fn accessor(&self, index: usize, width: usize) -> Result<(&Accessor, Component), String> {
        let accessor = self
            .root
            .accessors
            .get(index)
            .ok_or_else(|| format!("there is no accessor {index}"))?;
        let has_shape = accessor.shape == ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];

        let component = Component::of(accessor.component_type).filter(|_| has_shape);
        Ok((accessor, component.ok_or_else(|| format!("accessor {index} has the wrong type"))?))
    }

    /// The bytes of each element of accessor `index`, or of a sparse part of it.
    fn elements(
        &self,
        index: usize,
        layout: Layout,
    ) -> Result<impl Iterator<Item = &[u8]>, String> {
        let Layout { view, offset, count, size } = layout;
        let in_view = self.view(view)?;
        let stride = self.root.buffer_views[view].byte_stride.unwrap_or(size).max(size);

        let length = count
            .checked_sub(1)
            .map_or(Some(0), |gaps| gaps.checked_mul(stride)?.checked_add(size));
        let bytes = length.and_then(|length| in_view.get(offset..)?.get(..length));
        let bytes =
            bytes.ok_or_else(|| format!("accessor {index} reaches past the end of its buffer"))?;
        Ok(bytes.chunks(stride).map(move |element| &element[..size]))
    }

    /// Each element of an accessor, as `read` makes it of `size` bytes.
    fn read<T: Clone>(
        &self,
        index: usize,
        size: usize,
        read: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>, String> {
        let accessor = &self.root.accessors[index];
        let count = accessor.count;
        let layout = |view| Layout { view, offset: accessor.byte_offset, count, size };

        let elements =
            accessor.buffer_view.map(|view| self.elements(index, layout(view))).transpose()?;
        self.budget.spend(count, size_of::<T>(), "accessors")?;
        let mut values = match (elements, &accessor.sparse) {
            (Some(elements), _) => elements.map(&read).collect(),
            (None, Some(_)) => vec![read(&[0; 16][..size]); count],
            (None, None) => return Err(format!("accessor {index} has no data")),
        };

        if let Some(sparse) = &accessor.sparse {
            for (place, bytes) in self.sparse_elements(index, sparse, size)? {
                let value = values
                    .get_mut(place)
                    .ok_or_else(|| format!("accessor {index} has no element {place}"))?;
                *value = read(bytes);
            }
        }
        Ok(values)
    }

    /// The elements that a sparse accessor replaces, each with its place.
    fn sparse_elements(
        &self,
        index: usize,
        sparse: &Sparse,
        size: usize,
    ) -> Result<impl Iterator<Item = (usize, &[u8])>, String> {
        let Sparse { count, ref indices, ref values } = *sparse;
        let component =
            Component::of(indices.component_type).filter(|component| component.is_unsigned());
        let component = component
            .ok_or_else(|| format!("accessor {index} has the wrong type of sparse index"))?;
        self.budget.spend(count, 1, "sparse accessors")?;

        let places = Layout {
            view: indices.buffer_view,
            offset: indices.byte_offset,
            count,
            size: component.size(),
        };
        let places = self.elements(index, places)?.map(|bytes| unsigned(bytes) as usize);
        let values = Layout { view: values.buffer_view, offset: values.byte_offset, count, size };
        Ok(places.zip(self.elements(index, values)?))
    }

    /// An accessor's elements of `WIDTH` numbers. Whole numbers in a rotation are always normalised.
    pub(super) fn numbers<const WIDTH: usize>(
        &self,
        index: usize,
    ) -> Result<Vec<[f32; WIDTH]>, String> {
        let (accessor, component) = self.accessor(index, WIDTH)?;
        let is_normalised = accessor.normalized || WIDTH == 4;
        let size = component.size();

        self.read(index, WIDTH * size, |bytes| {
            std::array::from_fn(|axis| {
                component.number(&bytes[axis * size..][..size], is_normalised)
            })
        })
    }

    /// The whole numbers in an accessor.
    pub(super) fn indices(&self, index: usize) -> Result<Vec<u32>, String> {
        let (_, component) = self.accessor(index, 1)?;
        if !component.is_unsigned() {
            return Err(format!("accessor {index} does not hold whole numbers"));
        }
        self.read(index, component.size(), unsigned)
    }
}
