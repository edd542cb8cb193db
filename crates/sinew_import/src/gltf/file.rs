//! A glTF file's JSON, buffers and buffer views.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use sinew_core::file;

use super::json::Root;
use super::meshopt;
use crate::budget::Budget;
use crate::{Beside, MAX_BYTES};

const MAX_VALUES: usize = 8_000_000;
/// The most memory that one object of the JSON takes, with all that is made of it.
const BYTES_PER_OBJECT: usize = 512;
/// The most that any other value takes.
const BYTES_PER_VALUE: usize = 16;

/// A file that has been parsed.
pub(super) struct GltfFile<'a> {
    pub root: Root,
    pub budget: Budget,
    /// The data of each buffer that has any.
    buffers: Vec<Option<Rc<Cow<'a, [u8]>>>>,
    /// The bytes of each compressed view, once they have been needed.
    decompressed: Vec<OnceCell<Vec<u8>>>,
}

/// A file's JSON, and the binary chunk of a `.glb`.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split(bytes: &[u8]) -> Result<Chunks<'_>, String> {
    if !bytes.starts_with(b"glTF") {
        let text = file::decode("", bytes)
            .map_err(|_| "it is neither binary glTF nor UTF-8 or UTF-16 text")?;
        return Ok((text.into_bytes().into(), None));
    }

    // The `gltf` crate trusts the length in the header.
    let length =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map(|length| u32::from_le_bytes(*length));
    length
        .filter(|length| (12..=bytes.len()).contains(&(*length as usize)))
        .ok_or("it is cut short")?;

    let glb = gltf::Glb::from_slice(bytes)
        .map_err(|error| format!("it is not binary glTF 2: {error}"))?;
    Ok((glb.json, glb.bin))
}

fn parse_json(json: &[u8], budget: &Budget) -> Result<Root, String> {
    let values = file::count_values(json);
    if values > MAX_VALUES {
        return Err(format!("its JSON is over the limit of {MAX_VALUES} values"));
    }

    let objects = json.iter().filter(|byte| **byte == b'{').count();
    budget.spend(objects, BYTES_PER_OBJECT, "JSON objects")?;
    budget.spend(values, BYTES_PER_VALUE, "JSON values")?;

    let root: Root =
        serde_json::from_slice(json).map_err(|error| format!("it is not glTF 2: {error}"))?;
    if !root.asset.version.starts_with('2') {
        return Err(format!("it is not glTF 2, but version {:.20}", root.asset.version));
    }

    let node_names = root.nodes.iter().map(|node| &node.name);
    let material_names = root.materials.iter().map(|material| &material.name);
    let clip_names = root.animations.iter().map(|animation| &animation.name);
    for name in node_names.chain(material_names).chain(clip_names).flatten() {
        file::check_decoded(name)?;
    }
    Ok(root)
}

/// The bytes that a buffer's URI holds or names.
fn fetch(uri: &str, beside: &Beside<'_>, budget: &Budget) -> Result<Vec<u8>, String> {
    if uri.starts_with("data:") {
        let (_, text) = uri.split_once(";base64,").ok_or("an embedded buffer is not in base64")?;
        let decoded = base64::engine::general_purpose::STANDARD.decode(text);
        return decoded.map_err(|error| format!("an embedded buffer is damaged: {error}"));
    }

    let bytes =
        beside(&urlencoding::decode(uri).map_err(|_| format!("`{uri}` is not a file name"))?)?;
    budget.add_file(&bytes);
    Ok(bytes)
}

impl<'a> GltfFile<'a> {
    /// Reads a `.gltf` or a `.glb`.
    pub(super) fn parse(bytes: &'a [u8], beside: &Beside<'_>) -> Result<Self, String> {
        let budget = Budget::for_file(bytes);
        let (json, mut binary) = split(bytes)?;
        let mut root = parse_json(&json, &budget)?;
        drop(json);

        let mut buffers = Vec::new();
        let mut fetched = BTreeMap::new();
        let mut total = 0;
        for buffer in &mut root.buffers {
            let meshopt =
                buffer.extensions.as_ref().and_then(|extensions| extensions.meshopt.as_ref());
            let data = match buffer.uri.take() {
                _ if meshopt.is_some_and(|meshopt| meshopt.fallback) => None,
                None => binary.take().map(Rc::new),
                Some(uri) if fetched.contains_key(&uri) => fetched.get(&uri).cloned(),
                Some(uri) => {
                    let data = Rc::new(Cow::from(fetch(&uri, beside, &budget)?));
                    total += data.len() as u64;
                    fetched.insert(uri, data.clone());
                    Some(data)
                }
            };

            if total > MAX_BYTES {
                return Err(format!("its buffers are over the limit of {} MiB", MAX_BYTES >> 20));
            }
            buffers.push(data);
        }

        let decompressed = vec![OnceCell::new(); root.buffer_views.len()];
        Ok(Self { root, budget, buffers, decompressed })
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8], String> {
        let data =
            self.buffers.get(buffer).ok_or_else(|| format!("there is no buffer {buffer}"))?;
        let data = data.as_ref().ok_or_else(|| format!("buffer {buffer} has no data"))?;
        let bytes = data.get(offset..).and_then(|rest| rest.get(..length));
        bytes.ok_or_else(|| format!("a view reaches past the end of its buffer, number {buffer}"))
    }

    /// The bytes of a buffer view, which are decompressed if they need to be.
    pub(super) fn view(&self, index: usize) -> Result<&[u8], String> {
        let view = self
            .root
            .buffer_views
            .get(index)
            .ok_or_else(|| format!("there is no buffer view {index}"))?;
        let Some(compressed) =
            view.extensions.as_ref().and_then(|extensions| extensions.meshopt.as_ref())
        else {
            return self.slice(view.buffer, view.byte_offset, view.byte_length);
        };
        if let Some(bytes) = self.decompressed[index].get() {
            return Ok(bytes);
        }

        // A filter needs a second copy.
        self.budget.spend(
            compressed.count,
            compressed.byte_stride.saturating_mul(2),
            "compressed views",
        )?;
        let source =
            self.slice(compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
        let bytes = meshopt::decode(compressed, source)
            .map_err(|why| format!("buffer view {index}: {why}"))?;
        Ok(self.decompressed[index].get_or_init(|| bytes))
    }
}
