//! Which extensions a level can be read with.

use super::json::Root;

/// The extensions that are applied.
const APPLIED: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
];

/// Words in the names of extensions that change where triangles are. An exporter need not mark these as required.
const OF_GEOMETRY: [&str; 8] = [
    "compression",
    "displacement",
    "float64",
    "instancing",
    "primitive_restart",
    "quantiz",
    "_rtc",
    "subdivision",
];

/// Words in the names of extensions that change only how a scene looks or sounds, or that add notes to it.
const OF_LOOKS: [&str; 11] = [
    "material",
    "texture",
    "light",
    "technique",
    "image",
    "audio",
    "visibility",
    "metadata",
    "xmp",
    "_lod",
    "mesh_features",
];

/// The most extensions that are warned of.
const MAX_WARNINGS: usize = 8;

/// Refuses a file whose geometry depends on an extension that is not applied. Returns a warning for each extension that is not known.
pub(super) fn check(root: &Root) -> Result<Vec<String>, String> {
    let required = root.extensions_required.iter().map(|name| (name, true));
    let used = root.extensions_used.iter().map(|name| (name, false));
    let mut warnings = Vec::new();

    for (name, is_required) in required.chain(used).filter(|(name, _)| !APPLIED.contains(&&***name))
    {
        let lower = name.to_lowercase();
        let has_any = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        let is_of_textures = has_any(&["texture", "image"]);

        if has_any(&OF_GEOMETRY) && !is_of_textures || is_required && !has_any(&OF_LOOKS) {
            return Err(format!(
                "its geometry needs `{name:.80}`, which is not applied; export it without that"
            ));
        }
        if !has_any(&OF_LOOKS) && warnings.len() < MAX_WARNINGS {
            warnings.push(format!("its extension `{name:.80}` is not applied"));
        }
    }
    Ok(warnings)
}
