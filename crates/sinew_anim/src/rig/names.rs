//! What a joint's name says, across the conventions of Mixamo, Unreal, Rigify, Biped, Daz, MakeHuman and CMU.

use super::Side;

const PARTS: [&str; 18] = [
    "hip", "thigh", "shin", "foot", "ankle", "toe", "hand", "wrist", "collar", "shldr", "forearm",
    "buttock", "thumb", "index", "mid", "ring", "pinky", "finger",
];
/// Joints that an animator moves to control others. They are no part of the body.
const CONTROLS: [&str; 8] = ["ik", "pole", "target", "mch", "ctrl", "control", "ctl", "org"];
/// Joints that control or help others.
const HELPERS: [&str; 9] = ["ik", "pole", "target", "twist", "roll", "mch", "ctrl", "nub", "end"];

/// A name without its namespace, its side, its punctuation or its capitals.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub side: Option<Side>,
    pub part: String,
    pub helper: bool,
}

/// The words of a name in lower case, split at capitals, digits and punctuation.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let mut words = vec![String::new()];
    for (at, &letter) in letters.iter().enumerate() {
        let before = letters[at.saturating_sub(1)];
        let after = letters.get(at + 1);
        let hump = letter.is_uppercase()
            && (!before.is_uppercase() || after.is_some_and(|next| next.is_lowercase()));
        if hump || !letter.is_alphanumeric() || letter.is_numeric() != before.is_numeric() {
            words.push(String::new());
        }

        let last = words.len() - 1;
        words[last].extend(letter.to_lowercase().filter(|letter| letter.is_alphanumeric()));
    }

    words.retain(|word| !word.is_empty());
    words
}

impl Name {
    pub(crate) fn read(name: &str) -> Self {
        let mut parsed = Self { side: None, part: String::new(), helper: false };
        for word in words(name.rsplit([':', '|']).next().unwrap_or(name)) {
            parsed.helper |= HELPERS.contains(&word.as_str());
            let sides = [
                (Side::Left, "left"),
                (Side::Right, "right"),
                (Side::Left, "l"),
                (Side::Right, "r"),
            ];

            let sided = sides.into_iter().find_map(|(side, mark)| {
                let rest = word.strip_prefix(mark)?;
                let is_part = PARTS.iter().any(|part| rest.starts_with(part));
                (mark.len() > 1 || rest.is_empty() || is_part).then_some((side, rest))
            });

            match sided.filter(|_| parsed.side.is_none()) {
                Some((side, rest)) => {
                    parsed.side = Some(side);
                    parsed.part += rest;
                }
                None => parsed.part += &word,
            }
        }

        parsed
    }

    /// Whether a joint with this name controls others.
    pub(crate) fn is_control(name: &str) -> bool {
        words(name).iter().any(|word| CONTROLS.contains(&word.as_str()))
    }

    pub(crate) fn has(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.part.contains(word))
    }
}
