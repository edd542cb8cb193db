//! Drawing over the game. Systems add shapes on each frame, and a pool of UI nodes is kept to match.

use bevy::prelude::*;
use bevy_sinew::sinew::content::presentation::Rgb;

pub(crate) const PANEL: Color = Color::srgba(0.03, 0.045, 0.08, 0.86);
pub(crate) const GOLD: Color = Color::srgb(1.0, 0.78, 0.2);
pub(crate) const PALE: Color = Color::srgb(0.72, 0.77, 0.85);
pub(crate) const ACCENT: Color = Color::srgb(0.16, 0.48, 0.98);

/// The points of a text that can be put at a place.
pub(crate) const TOP_LEFT: Vec2 = Vec2::ZERO;
pub(crate) const TOP: Vec2 = Vec2::new(0.5, 0.0);
pub(crate) const TOP_RIGHT: Vec2 = Vec2::X;
pub(crate) const LEFT: Vec2 = Vec2::new(0.0, 0.5);
pub(crate) const MIDDLE: Vec2 = Vec2::splat(0.5);
pub(crate) const RIGHT: Vec2 = Vec2::new(1.0, 0.5);

/// The canvas is this many units high, unless the window is too small for its text to be read at that.
const HEIGHT: f32 = 720.0;
const LEAST_SCALE: f32 = 0.7;
/// The width and the height of a letter, as shares of its size. The font is monospaced.
const LETTER: Vec2 = Vec2::new(0.6, 1.2);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Canvas>()
        .configure_sets(Update, (Layer::Hud, Layer::Screens).chain())
        .add_systems(Update, (clear.before(Layer::Hud), show.after(Layer::Screens)));
}

/// The systems that draw, from back to front.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    Hud,
    Screens,
}

pub(crate) fn label(text: impl Into<String>, size: f32) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size))
}

pub(crate) fn color_of(Rgb([red, green, blue]): Rgb) -> Color {
    Color::srgb_u8(red, green, blue)
}

/// The size of one line of text.
pub(crate) fn text_size(text: &str, size: f32) -> Vec2 {
    Vec2::new(text.chars().count() as f32, 1.0) * LETTER * size
}

/// Text in lines that are no wider than `width`.
pub(crate) fn wrapped(text: &str, size: f32, width: f32) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if text_size(&format!("{line} {word}"), size).x <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// A rectangle by its top left corner and its size.
pub(crate) fn area(corner: Vec2, width: f32, height: f32) -> Rect {
    Rect::from_corners(corner, corner + Vec2::new(width, height))
}

#[derive(Component, Clone, PartialEq)]
pub(crate) struct Shape {
    rect: Rect,
    fill: Color,
    /// The radius of the corners.
    pub round: f32,
    /// The radians that the shape is turned by, with the clock.
    pub turn: f32,
    /// The width and the colour of the outline.
    pub outline: (f32, Color),
    /// A wedge from the middle, between two angles that go with the clock from the top, and its colour.
    pub wedge: Option<([f32; 2], Color)>,
    /// The words, their size and their colour.
    text: (String, f32, Color),
}

#[derive(Resource, Default)]
pub(crate) struct Canvas {
    shapes: Vec<Shape>,
    /// The window's logical pixels for each of the canvas's units.
    pub scale: f32,
    pub size: Vec2,
}

impl Canvas {
    pub(crate) fn rect(&mut self, rect: Rect, fill: Color) -> &mut Shape {
        let text = (String::new(), 12.0, Color::NONE);
        self.shapes.push_mut(Shape {
            rect,
            fill,
            round: 3.0,
            turn: 0.0,
            outline: (0.0, Color::NONE),
            wedge: None,
            text,
        })
    }

    pub(crate) fn disc(&mut self, middle: Vec2, radius: f32, fill: Color) -> &mut Shape {
        let shape = self.rect(Rect::from_center_half_size(middle, Vec2::splat(radius)), fill);
        shape.round = radius;
        shape
    }

    /// The nearest size of text that is a whole number of pixels.
    fn drawn_size(&self, size: f32) -> f32 {
        (size * self.scale).round() / self.scale
    }

    /// One line of text, with its `anchor` at a place. Returns where it is.
    pub(crate) fn text(
        &mut self,
        at: Vec2,
        anchor: Vec2,
        size: f32,
        color: Color,
        text: impl Into<String>,
    ) -> Rect {
        let text = text.into();
        let size = self.drawn_size(size);
        let extent = text_size(&text, size);
        let rect = area(at - extent * anchor, extent.x, extent.y);

        self.rect(rect, Color::NONE).text = (text, size, color);
        rect
    }

    /// The same on a panel.
    pub(crate) fn caption(
        &mut self,
        at: Vec2,
        anchor: Vec2,
        size: f32,
        color: Color,
        text: &str,
    ) -> Rect {
        let extent = text_size(text, self.drawn_size(size)) + Vec2::new(size, size / 2.0);
        let rect = area(at - extent * anchor, extent.x, extent.y);

        self.rect(rect, PANEL);
        self.text(rect.center(), MIDDLE, size, color, text);
        rect
    }

    /// A bar that is filled from the left by a share from 0 to 1.
    pub(crate) fn bar(&mut self, rect: Rect, full: f32, color: Color) {
        self.rect(rect, PANEL);
        if full > 0.0 {
            self.rect(area(rect.min, rect.width() * full.min(1.0), rect.height()), color);
        }
    }
}

fn clear(mut canvas: ResMut<Canvas>, window: Single<&Window>) {
    canvas.shapes.clear();
    canvas.scale = (window.height() / HEIGHT).max(LEAST_SCALE);
    canvas.size = window.size() / canvas.scale;
}

/// The components that draw a shape.
fn parts(shape: &Shape, scale: f32) -> impl Bundle + use<> {
    let (words, size, ink) = &shape.text;
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(shape.rect.min.x * scale),
        top: px(shape.rect.min.y * scale),
        width: px(shape.rect.width() * scale),
        height: px(shape.rect.height() * scale),
        border: UiRect::all(px(shape.outline.0 * scale)),
        border_radius: BorderRadius::all(px(shape.round * scale)),
        ..default()
    };

    let wedge = shape.wedge.map(|([from, to], color)| {
        let stops = [
            (color, 0.0),
            (color, to - from),
            (Color::NONE, to - from),
            (Color::NONE, std::f32::consts::TAU),
        ];
        let stops = stops.map(|(color, angle)| AngularColorStop::new(color, angle)).into();
        Gradient::from(ConicGradient::new(UiPosition::CENTER, stops).with_start(from))
    });

    let shadow =
        TextShadow { offset: Vec2::ONE, color: Color::BLACK.with_alpha(0.7 * ink.alpha()) };
    let text = (label(words.clone(), size * scale), TextColor(*ink), TextLayout::no_wrap(), shadow);
    let paint = (
        BackgroundColor(shape.fill),
        BorderColor::all(shape.outline.1),
        BackgroundGradient(wedge.into_iter().collect()),
    );
    (shape.clone(), node, UiTransform::from_rotation(Rot2::radians(shape.turn)), paint, text)
}

/// Makes the nodes match this frame's shapes. Only those that have changed are written.
fn show(
    shown: Query<&Shape>,
    canvas: Res<Canvas>,
    mut nodes: Local<Vec<Entity>>,
    mut scale: Local<f32>,
    mut commands: Commands,
) {
    let is_rescaled = std::mem::replace(&mut *scale, canvas.scale) != canvas.scale;
    let kept = canvas.shapes.len().min(nodes.len());
    for spare in nodes.drain(kept..) {
        commands.entity(spare).despawn();
    }

    for (index, shape) in canvas.shapes.iter().enumerate() {
        match nodes.get(index) {
            Some(&node) if !is_rescaled && shown.get(node) == Ok(shape) => {}
            Some(&node) => _ = commands.entity(node).insert(parts(shape, canvas.scale)),
            None => {
                // They stay under the pause menu and the inspector.
                let order = GlobalZIndex(i32::MIN / 2 + index as i32);
                nodes.push(commands.spawn((parts(shape, canvas.scale), order)).id());
            }
        }
    }
}
