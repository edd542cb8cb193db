//! Biovision hierarchy files.

use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec3};
use sinew_core::Diagnostic;

use crate::motion::MAX_SECONDS;
use crate::track::{Curve, Property, Track};
use crate::{Animation, Format, Motion, MotionNode};

/// The most frames in a take. An hour at 240 frames a second is within it.
const MAX_ROWS: usize = 1_000_000;

type Read<T> = Result<T, Diagnostic>;

/// A property, and its axis.
type Channel = (Property, usize);

/// A joint, and its channels.
type Columns = (usize, Vec<Channel>);

/// The text of a BVH file that has not been read yet.
struct Reader<'a> {
    file: &'a str,
    rest: &'a str,
    line: usize,
}

/// A number as any exporter writes it, with a point or a comma.
fn number(word: &str) -> Option<f64> {
    word.parse()
        .ok()
        .or_else(|| word.replace(',', ".").parse().ok())
        .filter(|number: &f64| number.abs() < 1e9)
}

fn shown(word: &str) -> String {
    if word.is_empty() { "the end of the file".into() } else { format!("`{word:.40}`") }
}

impl<'a> Reader<'a> {
    fn fail<T>(&self, message: impl Into<String>) -> Read<T> {
        Err(Diagnostic::error(self.file, message).at(self.line, 1))
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;

        let alone = |(at, _): &(usize, &str)| !taken[at + 1..].starts_with('\n');
        self.line += taken.matches('\n').count() + taken.match_indices('\r').filter(alone).count();
        taken
    }

    /// Takes what comes before the first letter that `ends`, after any space.
    fn until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let start =
            self.rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\x1a');
        if start.is_empty() {
            self.rest = "";
        } else {
            self.advance(self.rest.len() - start.len());
        }

        self.advance(self.rest.find(ends).unwrap_or(self.rest.len()))
    }

    /// A brace or a colon is a word alone. At the end there are only empty words.
    fn word(&mut self) -> &'a str {
        match self.until(|letter| letter.is_whitespace() || "{}:".contains(letter)) {
            "" => self.advance(self.rest.len().min(1)),
            word => word,
        }
    }

    fn expect(&mut self, wanted: &str) -> Read<()> {
        match self.word() {
            word if word.eq_ignore_ascii_case(wanted) => Ok(()),
            word => self.fail(format!("expected `{wanted}`, and found {}", shown(word))),
        }
    }

    fn number(&mut self) -> Read<f64> {
        let word = match self.word() {
            ":" => self.word(),
            word => word,
        };

        number(word)
            .map_or_else(|| self.fail(format!("expected a number, and found {}", shown(word))), Ok)
    }

    fn count(&mut self, what: &str) -> Read<usize> {
        let count = self.number()?;
        if count >= 0.0 && count.fract() == 0.0 {
            Ok(count as usize)
        } else {
            self.fail(format!("there cannot be {count} {what}"))
        }
    }

    fn channel(&mut self) -> Read<Channel> {
        let word = self.word();
        let lower = word.to_ascii_lowercase();
        let axis = ["x", "y", "z"].iter().position(|axis| lower.starts_with(axis));

        match (axis, lower.get(1..)) {
            (Some(axis), Some("position")) => Ok((Property::Translation, axis)),
            (Some(axis), Some("rotation")) => Ok((Property::Rotation, axis)),
            (Some(axis), Some("scale")) => Ok((Property::Scale, axis)),
            _ => self
                .fail(format!("expected a channel such as `Xrotation`, and found {}", shown(word))),
        }
    }

    /// The joints, and each run of channels with its joint, up to `MOTION`.
    fn hierarchy(&mut self) -> Read<(Vec<MotionNode>, Vec<Columns>)> {
        self.expect("HIERARCHY")
            .map_err(|problem| problem.with_help("this is not a BVH, glTF or FBX file"))?;

        // The joints whose braces are open. An end site is open as `None`.
        let mut nodes = Vec::<MotionNode>::new();
        let mut channels = Vec::new();
        let mut open = Vec::<Option<usize>>::new();

        loop {
            let word = self.word();
            match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
                ("ROOT", None) | ("JOINT", Some(Some(_))) if nodes.len() == Motion::MAX_JOINTS => {
                    return self
                        .fail(format!("a skeleton has at most {} joints", Motion::MAX_JOINTS));
                }
                ("ROOT", parent @ None) | ("JOINT", parent @ Some(Some(_))) => {
                    let name = self.until(|letter| "{\r\n".contains(letter)).trim();
                    if let Err(cause) = sinew_core::file::check_decoded(name) {
                        return self.fail(cause);
                    }
                    let name = name.into();
                    self.expect("{")?;
                    open.push(Some(nodes.len()));
                    nodes.push(MotionNode {
                        name,
                        parent: parent.flatten(),
                        rest: (DVec3::ONE, DQuat::IDENTITY, DVec3::ZERO),
                    });
                }
                ("END" | "ENDSITE", Some(Some(_))) => {
                    self.until(|letter| "{\r\n".contains(letter));
                    self.expect("{")?;
                    open.push(None);
                }
                ("OFFSET", Some(joint)) => {
                    let offset = DVec3::new(self.number()?, self.number()?, self.number()?);
                    if let Some(joint) = joint {
                        nodes[joint].rest.2 = offset;
                    }
                }
                ("CHANNELS", Some(Some(joint)))
                    if channels.iter().all(|(listed, _): &(usize, _)| *listed != joint) =>
                {
                    match self.count("channels")? {
                        count @ ..=9 => channels.push((
                            joint,
                            (0..count).map(|_| self.channel()).collect::<Read<_>>()?,
                        )),
                        count => {
                            return self
                                .fail(format!("a joint has at most 9 channels, not {count}"));
                        }
                    }
                }
                ("}", Some(_)) => {
                    open.pop();
                }
                ("MOTION", None) if !nodes.is_empty() => return Ok((nodes, channels)),
                (_, None) if nodes.is_empty() => {
                    return self.fail(format!("expected `ROOT`, and found {}", shown(word)));
                }
                (_, None) => {
                    return self.fail(format!("expected `MOTION`, and found {}", shown(word)));
                }
                _ => {
                    return self.fail(format!(
                        "expected `OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}}`, and found {}",
                        shown(word)
                    ));
                }
            }
        }
    }

    /// Every number of every row. Room is made only for those that are there.
    fn rows(&mut self, width: usize, (promised, promised_on): (usize, usize)) -> Read<Vec<f32>> {
        let mut values = Vec::new();
        while let row = self.until(|letter| "\r\n".contains(letter))
            && !row.is_empty()
        {
            let frame = values.len() / width.max(1);
            let before = values.len();
            if frame == MAX_ROWS {
                return self.fail(format!("a take is at most {MAX_ROWS} frames"));
            }

            for word in row
                .split(|letter: char| letter.is_whitespace() || letter == ';')
                .filter(|word| !word.is_empty())
            {
                let Some(value) = number(word) else {
                    return self
                        .fail(format!("frame {frame} has {}, which is not a number", shown(word)));
                };
                values.push(value as f32);
            }

            if values.len() - before != width {
                return self.fail(format!(
                    "frame {frame} has {} numbers, and the joints have {width} channels",
                    values.len() - before
                ));
            }
        }

        match values.len().checked_div(width) {
            Some(found) if found < promised => {
                self.line = promised_on;
                self.fail(format!("this promises {promised} frames, and the file has {found}"))
            }
            _ => Ok(values),
        }
    }
}

/// A joint's tracks. A position channel replaces that axis of its offset, and rotations compose in their order.
fn tracks<'a>(
    joint: (usize, &MotionNode),
    channels: &[Channel],
    rows: impl Iterator<Item = &'a [f32]> + Clone,
    times: &Arc<[f64]>,
) -> Vec<Track> {
    let track = |property: Property| {
        let value = |row: &[f32]| {
            let of_property = channels.iter().zip(row).filter(|((of, _), _)| *of == property);
            let values = of_property.map(|(&(_, axis), &value)| (axis, f64::from(value)));

            if property == Property::Rotation {
                let turns = values.map(|(axis, degrees)| {
                    DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians())
                });
                return turns.product::<DQuat>().as_quat().to_array();
            }

            let mut vector = if property == Property::Scale { DVec3::ONE } else { joint.1.rest.2 };
            for (axis, value) in values {
                vector[axis] = value;
            }
            vector.as_vec3().extend(0.0).to_array()
        };

        Track {
            node: joint.0,
            property,
            curve: Curve::Linear,
            times: times.clone(),
            values: rows.clone().map(value).collect(),
        }
    };

    let all = [Property::Scale, Property::Rotation, Property::Translation].into_iter();
    all.filter(|property| channels.iter().any(|channel| channel.0 == *property))
        .map(track)
        .collect()
}

pub(crate) fn parse(file: &str, text: &str) -> Read<Motion> {
    let mut reader = Reader { file, rest: text, line: 1 };
    let (nodes, channels) = reader.hierarchy()?;

    reader.expect("Frames")?;

    let promised = (reader.count("frames")?, reader.line);
    reader.expect("Frame")?;
    reader.expect("Time")?;

    let frame_time = reader.number()?;
    let timed_on = reader.line;

    let width = channels.iter().map(|(_, of_joint)| of_joint.len()).sum();
    let values = reader.rows(width, promised)?;
    let frames = values.len().checked_div(width).unwrap_or(0);
    let seconds = frames.saturating_sub(1) as f64 * frame_time;

    reader.line = timed_on;
    if frame_time < 0.0 || frames > 1 && !(1e-4..=1.0).contains(&frame_time) {
        return reader.fail(format!("a frame lasts from 0.0001 to 1 second, not {frame_time}"));
    } else if seconds > MAX_SECONDS {
        return reader.fail(format!(
            "a take lasts at most {MAX_SECONDS} seconds, and this one {seconds:.0}"
        ));
    }

    let times = (0..frames).map(|frame| frame as f64 * frame_time).collect();
    let mut column = 0;
    let tracks = channels.iter().flat_map(|(joint, joint_channels)| {
        let start = column;
        column += joint_channels.len();
        tracks(
            (*joint, &nodes[*joint]),
            joint_channels,
            values.chunks_exact(width.max(1)).map(move |row| &row[start..]),
            &times,
        )
    });

    let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into();
    let animation = (frames > 0).then(|| Animation {
        name,
        frames,
        frame_time,
        start: 0.0,
        seconds,
        tracks: tracks.collect(),
    });

    Ok(Motion {
        format: Format::Bvh,
        joints: (0..nodes.len()).collect(),
        animations: animation.into_iter().collect(),
        nodes,
    })
}
