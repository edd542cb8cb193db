//! A glTF file's buffers and accessors. Every index and range is checked, which the `gltf` crate's own reader leaves to panics.

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use sinew_core::{Vec3, file};

/// The most bytes in a file and its buffers.
pub(crate) const MAX_BYTES: u64 = 256 << 20;

/// Extensions that hide a mesh's positions from a plain reader.
const UNREADABLE: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];

pub(crate) struct GltfFile {
    pub root: Root,
    buffers: Vec<Vec<u8>>,
}

impl GltfFile {
    /// Reads a `.gltf` or a `.glb`. `beside` gives the bytes of a file in the same folder.
    pub(crate) fn parse(
        bytes: &[u8],
        beside: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, String> {
        let (json, mut binary) = if bytes.starts_with(b"glTF") {
            let length = bytes
                .get(8..12)
                .and_then(|length| Some(u32::from_le_bytes(length.try_into().ok()?)));
            length
                .filter(|length| (12..=bytes.len()).contains(&(*length as usize)))
                .ok_or("it is cut short")?;
            let glb = gltf::Glb::from_slice(bytes)
                .map_err(|error| format!("it is not binary glTF 2: {error}"))?;
            (glb.json.into_owned(), glb.bin.map(|bin| bin.into_owned()))
        } else if bytes.starts_with(b"version https://git-lfs") {
            return Err("it is a Git LFS pointer; run `git lfs pull`".into());
        } else {
            (
                file::decode("", bytes)
                    .map_err(|_| "it is neither binary glTF nor UTF-8 or UTF-16 text")?
                    .into_bytes(),
                None,
            )
        };
        let root = Root::from_slice(&json).map_err(|error| format!("it is not glTF 2: {error}"))?;
        if let Some(extension) =
            root.extensions_required.iter().find(|name| UNREADABLE.contains(&name.as_str()))
        {
            return Err(format!("it needs `{extension}`; export it without that"));
        }
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let data = match buffer.uri.as_deref() {
                None => binary.take().ok_or("a buffer has no data")?,
                Some(uri) if uri.starts_with("data:") => {
                    let text =
                        uri.split_once(";base64,").ok_or("an embedded buffer is not in base64")?.1;
                    base64::engine::general_purpose::STANDARD
                        .decode(text)
                        .map_err(|error| format!("an embedded buffer is damaged: {error}"))?
                }
                Some(uri) => beside(
                    &urlencoding::decode(uri).map_err(|_| format!("`{uri}` is not a file name"))?,
                )?,
            };
            total += data.len() as u64;
            if total > MAX_BYTES {
                return Err(format!("its buffers are over the limit of {} MiB", MAX_BYTES >> 20));
            }
            buffers.push(data);
        }
        Ok(Self { root, buffers })
    }

    /// The type of an accessor's components, and the bytes of each element.
    fn elements(
        &self,
        index: Index<Accessor>,
        shape: Type,
    ) -> Result<(ComponentType, impl Iterator<Item = &[u8]>), String> {
        let accessor =
            self.root.get(index).ok_or_else(|| format!("there is no accessor {index}"))?;
        let (Valid(GenericComponentType(component)), true) =
            (accessor.component_type, accessor.type_ == Valid(shape))
        else {
            return Err(format!("accessor {index} has the wrong type"));
        };
        let view = accessor
            .buffer_view
            .and_then(|view| self.root.get(view))
            .filter(|_| accessor.sparse.is_none());
        let view = view.ok_or_else(|| {
            format!("accessor {index} is sparse or has no data; export plain meshes")
        })?;
        let size = component.size() * shape.multiplicity();
        let (stride, count) = (
            view.byte_stride.map_or(size, |stride| stride.0).max(size),
            usize::try_from(accessor.count.0).unwrap_or(usize::MAX),
        );
        let place = |number: Option<gltf::json::validation::USize64>| {
            usize::try_from(number.map_or(0, |number| number.0)).ok()
        };
        let bytes = (|| {
            let in_view = self
                .buffers
                .get(view.buffer.value())?
                .get(place(view.byte_offset)?..)?
                .get(..place(Some(view.byte_length))?)?;
            let length = count
                .checked_sub(1)
                .map_or(Some(0), |gaps| gaps.checked_mul(stride)?.checked_add(size))?;
            in_view.get(place(accessor.byte_offset)?..)?.get(..length)
        })();
        let bytes =
            bytes.ok_or_else(|| format!("accessor {index} reaches past the end of its buffer"))?;
        Ok((component, bytes.chunks(stride).map(move |element| &element[..size])))
    }

    pub(crate) fn points(&self, index: Index<Accessor>) -> Result<Vec<Vec3>, String> {
        let (ComponentType::F32, elements) = self.elements(index, Type::Vec3)? else {
            return Err(format!("accessor {index} does not hold floats"));
        };
        Ok(elements
            .map(|bytes| {
                Vec3::from_array(std::array::from_fn(|axis| {
                    f32::from_le_bytes(bytes.as_chunks().0[axis])
                }))
            })
            .collect())
    }

    pub(crate) fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
        let (ComponentType::U8 | ComponentType::U16 | ComponentType::U32, elements) =
            self.elements(index, Type::Scalar)?
        else {
            return Err(format!("accessor {index} does not hold whole numbers"));
        };
        Ok(elements
            .map(|bytes| bytes.iter().rev().fold(0, |number, byte| number << 8 | u32::from(*byte)))
            .collect())
    }
}
