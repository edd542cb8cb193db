//! A glTF file's buffers and accessors. Every index and range is checked, which the `gltf` crate's own reader leaves to panics.

use base64::Engine;
use glam::{DMat4, DQuat, DVec3};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Node, Root};
use sinew_core::{Vec3, file};

/// The most bytes in a file and its buffers.
pub const MAX_BYTES: u64 = 256 << 20;
const MAX_VALUES: usize = 8_000_000;

/// Extensions that hide a mesh's positions from a plain reader.
const UNREADABLE: [&str; 4] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];

/// A file that has been parsed.
pub struct GltfFile {
    /// The file's JSON.
    pub root: Root,
    buffers: Vec<Vec<u8>>,
}

impl GltfFile {
    /// Reads a `.gltf` or a `.glb`. `beside` gives the bytes of a file in the same folder.
    pub fn parse(
        bytes: &[u8],
        beside: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, String> {
        Self::read(bytes, &UNREADABLE, beside)
    }

    /// As [`GltfFile::parse`], for a file whose meshes may be packed in any way that leaves its other data plain.
    pub(crate) fn parse_without_meshes(
        bytes: &[u8],
        beside: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, String> {
        Self::read(bytes, &["EXT_meshopt_compression"], beside)
    }

    fn read(
        bytes: &[u8],
        unreadable: &[&str],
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

        if file::count_values(&json) > MAX_VALUES {
            return Err(format!("its JSON is over the limit of {MAX_VALUES} values"));
        }

        let root = Root::from_slice(&json).map_err(|error| format!("it is not glTF 2: {error}"))?;

        let node_names = root.nodes.iter().map(|node| &node.name);
        let material_names = root.materials.iter().map(|material| &material.name);
        let clip_names = root.animations.iter().map(|animation| &animation.name);
        for name in node_names.chain(material_names).chain(clip_names).flatten() {
            file::check_decoded(name)?;
        }

        if let Some(extension) =
            root.extensions_required.iter().find(|name| unreadable.contains(&name.as_str()))
        {
            return Err(format!("it needs `{extension}`; export it without that"));
        }

        let mut buffers = Vec::new();
        let mut total = 0;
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
            format!("accessor {index} is sparse or has no data; export it plainly")
        })?;

        let size = component.size() * shape.multiplicity();
        let stride = view.byte_stride.map_or(size, |stride| stride.0).max(size);
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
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

    /// Elements of up to four numbers. Whole numbers are taken as normalised.
    pub(crate) fn numbers(
        &self,
        index: Index<Accessor>,
        shape: Type,
    ) -> Result<Vec<[f32; 4]>, String> {
        let (component, elements) = self.elements(index, shape)?;
        let number = |bytes: &[u8]| match (component, bytes) {
            (ComponentType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
            (ComponentType::I16, &[a, b]) => f32::from(i16::from_le_bytes([a, b])) / 32767.0,
            (ComponentType::U16, &[a, b]) => f32::from(u16::from_le_bytes([a, b])) / 65535.0,
            (ComponentType::I8, &[a]) => f32::from(a.cast_signed()) / 127.0,
            (ComponentType::U8, &[a]) => f32::from(a) / 255.0,
            _ => f32::NAN,
        };

        let element = |bytes: &[u8]| {
            let mut numbers = bytes.chunks(component.size()).map(number);
            std::array::from_fn(|_| numbers.next().unwrap_or(0.0))
        };
        Ok(elements.map(element).collect())
    }

    /// The places in an accessor.
    pub fn points(&self, index: Index<Accessor>) -> Result<Vec<Vec3>, String> {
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

    /// The whole numbers in an accessor.
    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>, String> {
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

/// A node's scale, rotation and translation.
pub fn parts_of(node: &Node) -> (DVec3, DQuat, DVec3) {
    let wide = |vector: [f32; 3]| Vec3::from(vector).as_dvec3();
    let rotation = node.rotation.map_or(DQuat::IDENTITY, |rotation| {
        DQuat::from_array(rotation.0.map(f64::from)).normalize()
    });

    match node.matrix {
        Some(matrix) => {
            DMat4::from_cols_array(&matrix.map(f64::from)).to_scale_rotation_translation()
        }
        None => (
            node.scale.map_or(DVec3::ONE, wide),
            rotation,
            node.translation.map_or(DVec3::ZERO, wide),
        ),
    }
}
