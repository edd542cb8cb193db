//! Reading a node's name and its custom properties.

use sinew_core::{Id, Names, Tag};
use sinew_import::SceneNode;

/// A name without the `.001` that Blender gives a copy, and that ending.
pub(super) fn split_copy_number(name: &str) -> (&str, &str) {
    let is_number =
        |digits: &str| digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
    match name.rsplit_once('.') {
        Some((base, digits)) if is_number(digits) => name.split_at(base.len()),
        _ => (name, ""),
    }
}

/// A name without a last word that is a number, such as `_01`, and that number.
pub(super) fn split_number(name: &str) -> (&str, Option<u32>) {
    let split = name
        .rsplit_once(['_', '.'])
        .and_then(|(base, digits)| Some((base, Some(digits.parse().ok()?))));
    split.unwrap_or((name, None))
}

/// What follows the first word of a node's name, without Blender's number.
pub(super) fn after_prefix(node: &SceneNode) -> &str {
    split_copy_number(&node.name).0.split_once('_').map_or("", |(_, rest)| rest)
}

/// Says which node a flaw is of.
pub(super) fn blame(node: &SceneNode) -> impl Fn(String) -> String {
    move |flaw| match node.name.as_str() {
        "" => format!("a node with no name: {flaw}"),
        name => format!("node `{name}`: {flaw}"),
    }
}

/// A property, unless it is blank.
pub(super) fn text<'n>(node: &'n SceneNode, key: &str) -> Option<&'n str> {
    node.properties.get(key).map(|text| text.trim()).filter(|text| !text.is_empty())
}

/// A property that is a number within a range.
pub(super) fn number(
    node: &SceneNode,
    key: &str,
    range: std::ops::RangeInclusive<f32>,
) -> Result<Option<f32>, String> {
    let Some(text) = text(node, key) else { return Ok(None) };
    let number = text.parse().ok().filter(|number| range.contains(number));
    let flaw = || {
        format!(
            "`{key}` must be a number from {} to {}, and is `{text:.40}`",
            range.start(),
            range.end()
        )
    };
    number.map(Some).ok_or_else(flaw)
}

/// A property that is true or false. Older releases of Blender have only 1 and 0.
pub(super) fn truth(node: &SceneNode, key: &str) -> Result<Option<bool>, String> {
    match text(node, key).map(str::to_lowercase).as_deref() {
        None => Ok(None),
        Some("true" | "yes" | "1" | "1.0") => Ok(Some(true)),
        Some("false" | "no" | "0" | "0.0") => Ok(Some(false)),
        Some(text) => Err(format!("`{key}` must be true or false, and is `{text:.40}`")),
    }
}

/// The message for a name that a pack does not define.
pub(super) fn unknown(kind: &str, name: &str, names: &Names) -> String {
    let help = names.suggest(kind, name).map_or(String::new(), |help| format!("; {help}"));
    format!("unknown {kind} `{name:.80}`{help}")
}

/// A property that names a definition.
pub(super) fn id<I: Id>(node: &SceneNode, key: &str, names: &Names) -> Result<Option<I>, String> {
    text(node, key)
        .map(|name| names.find(name).ok_or_else(|| unknown(I::KIND, name, names)))
        .transpose()
}

/// The property `tag`.
pub(super) fn tag(node: &SceneNode, names: &Names) -> Result<Option<Tag>, String> {
    text(node, "tag")
        .map(|name| names.tag(name).ok_or_else(|| unknown("tag", name, names)))
        .transpose()
}

/// The property `team`, or else the number in a word of the node's name such as `Team2`.
pub(super) fn team(node: &SceneNode) -> Result<Option<u8>, String> {
    let name = node.name.to_lowercase();
    let named =
        name.split(['_', '.', ' ']).find_map(|word| word.strip_prefix("team")?.parse::<u32>().ok());
    let Some(team) = number(node, "team", 0.0..=255.0)?.or(named.map(|team| team as f32)) else {
        return Ok(None);
    };

    if team.fract() == 0.0 && team <= 255.0 {
        Ok(Some(team as u8))
    } else {
        Err(format!("a team is a whole number from 0 to 255, and not {team}"))
    }
}
