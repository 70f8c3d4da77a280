//! The one table of the primitives' numeric fields. Their places, how scripts write them, their defaults, the hints
//! that name them, [`Shape`] and their names in WGSL all come from it.

use serde::Serialize;

use super::{Facing, Kind, Primitive};
use Form::{Corners, Direction, Extent, Number, Point, Scale, Vector};
use Unset::{Absent, Is, Like, Needed};

/// How a script writes a field.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Number,
    Vector,
    /// A vector, of which x and y count.
    Point,
    /// As a point, or one number for both.
    Extent,
    /// A vector, or one number for all three.
    Scale,
    /// Two points.
    Corners,
    /// A vector, or a word that is kept in the style.
    Direction,
}

impl Form {
    /// How many numbers it takes up.
    pub(crate) const fn len(self) -> usize {
        match self {
            Number => 1,
            Point | Extent => 2,
            Vector | Direction | Scale => 3,
            Corners => 4,
        }
    }
}

/// What a field is when the script leaves it out.
#[derive(Clone, Copy)]
pub(crate) enum Unset {
    Is(&'static [f64]),
    /// The field at this place.
    Like(usize),
    /// The primitive does without it, and [`Style::has`](super::Style::has) says so.
    Absent,
    Needed,
}

pub(crate) struct Field {
    pub name: &'static str,
    /// The name in backticks, for messages.
    pub quoted: &'static str,
    /// Where its numbers start.
    pub at: usize,
    pub form: Form,
    pub unset: Unset,
}

/// Makes a constant for each field's place, and one for the place after the last.
macro_rules! places {
    ($end:ident, $at:expr;) => { const $end: usize = $at; };
    ($end:ident, $at:expr; $place:ident $form:ident $($rest:tt)*) => {
        pub(crate) const $place: usize = $at;
        places!($end, $place + $form.len(); $($rest)*);
    };
}

macro_rules! field {
    ($place:ident $name:ident $form:ident $unset:expr) => {
        Field {
            name: stringify!($name),
            quoted: concat!("`", stringify!($name), "`"),
            at: $place,
            form: $form,
            unset: $unset,
        }
    };
}

macro_rules! fields {
    (
        shared { $($s_place:ident $s_name:ident for $($s_kind:ident)|+: $s_form:ident, $s_unset:expr;)* }
        $($(#[$about:meta])* $kind:ident $end:ident {
            $($(#[$attribute:meta])* $place:ident $name:ident: $form:ident, $unset:expr => $shown:ty;)*
        })*
    ) => {
        places!(SHARED_END, 0; $($s_place $s_form)*);
        $(places!($end, SHARED_END; $($place $form)*);)*

        const ALL: &[(&[Kind], Field)] = &[
            $((&[$(Kind::$s_kind),+], field!($s_place $s_name $s_form $s_unset)),)*
            $($((&[Kind::$kind], field!($place $name $form $unset)),)*)*
        ];

        impl Kind {
            /// How many numbers its fields take up.
            pub(crate) const fn len(self) -> usize {
                match self { $(Kind::$kind => $end),* }
            }

            /// As a search of [`fields`](Self::fields), but fast enough for `draw`.
            #[inline(always)]
            pub(crate) fn field(self, name: &str) -> Option<&'static Field> {
                match (self, name) {
                    $(($(Kind::$s_kind)|+, stringify!($s_name)) => Some(&field!($s_place $s_name $s_form $s_unset)),)*
                    $($((Kind::$kind, stringify!($name)) => Some(&field!($place $name $form $unset)),)*)*
                    _ => None,
                }
            }
        }

        /// The fields that belong to one kind of primitive. The script reference describes each.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "kind", rename_all = "lowercase")]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the fields are the scripts' own")]
        pub enum Shape {
            $($(#[$about])* #[non_exhaustive] $kind { $($(#[$attribute])* $name: $shown),* }),*
        }

        impl Primitive {
            pub(crate) fn shape(&self) -> Shape {
                match self.style.kind {
                    $(Kind::$kind => Shape::$kind { $($name: Shown::read(self, $place)),* }),*
                }
            }
        }
    };
}

fields! {
    shared {
        COLOR color for Line | Quad | Fill | Mesh | Light: Vector, Is(&[1.0; 3]);
        ALPHA alpha for Line | Quad | Fill | Mesh | Light: Number, Is(&[1.0]);
        FRAME frame for Line | Quad | Fill | Mesh: Number, Is(&[0.0]);
        SOFT soft for Line | Quad | Mesh: Number, Absent;
        GLOW glow for Line | Quad | Mesh: Number, Absent;
    }
    /// It has either `width` or `pixels`.
    Line LINE_END {
        FROM from: Vector, Needed => [f32; 3];
        TO to: Vector, Needed => [f32; 3];
        #[serde(skip_serializing_if = "Option::is_none")]
        WIDTH width: Number, Absent => Option<f32>;
        #[serde(skip_serializing_if = "Option::is_none")]
        PIXELS pixels: Number, Absent => Option<f32>;
        WIDTH_TO width_to: Number, Like(WIDTH) => f32;
        COLOR_TO color_to: Vector, Like(COLOR) => [f32; 3];
        ALPHA_TO alpha_to: Number, Like(ALPHA) => f32;
        BEFORE before: Vector, Absent => Option<[f32; 3]>;
        AFTER after: Vector, Absent => Option<[f32; 3]>;
    }
    Quad QUAD_END {
        POS pos: Vector, Needed => [f32; 3];
        SIZE size: Extent, Is(&[1.0; 2]) => [f32; 2];
        ROTATION rotation: Number, Is(&[0.0]) => f32;
        FACING facing: Direction, Is(&[0.0; 3]) => Facing;
        UP up: Vector, Absent => Option<[f32; 3]>;
        PIVOT pivot: Point, Is(&[0.5; 2]) => [f32; 2];
        UV uv: Corners, Is(&[0.0, 0.0, 1.0, 1.0]) => [[f32; 2]; 2];
    }
    Fill FILL_END {
        TILE tile: Extent, Absent => Option<[f32; 2]>;
        OFFSET offset: Point, Is(&[0.0; 2]) => [f32; 2];
        #[serde(skip_serializing_if = "Option::is_none")]
        LAYER layer: Number, Absent => Option<f32>;
    }
    Mesh MESH_END {
        MESH_POS pos: Vector, Needed => [f32; 3];
        MESH_SIZE size: Scale, Is(&[1.0; 3]) => [f32; 3];
        FORWARD forward: Vector, Is(&[0.0, 0.0, 1.0]) => [f32; 3];
        MESH_UP up: Vector, Is(&[0.0, 1.0, 0.0]) => [f32; 3];
    }
    Light LIGHT_END {
        LIGHT_POS pos: Vector, Needed => [f32; 3];
        STRENGTH strength: Number, Is(&[1.0]) => f32;
        RADIUS radius: Number, Is(&[5.0]) => f32;
    }
}

/// How many numbers the largest kind takes up.
pub(crate) const FIELDS: usize = if LINE_END > QUAD_END { LINE_END } else { QUAD_END };
const _: () = assert!(
    FILL_END <= FIELDS && MESH_END <= FIELDS && LIGHT_END <= FIELDS && FIELDS <= u32::BITS as usize,
    "a style has one bit for each place"
);

/// The function that places the corners of a ribbon or grid.
pub(crate) const CORNER_POS: Field = field!(POS pos Vector Needed);

impl Kind {
    pub(crate) fn fields(self) -> impl Iterator<Item = &'static Field> + Clone {
        ALL.iter().filter(move |(kinds, _)| kinds.contains(&self)).map(|(_, field)| field)
    }
}

/// A field's type in a [`Shape`].
trait Shown {
    fn read(primitive: &Primitive, at: usize) -> Self;
}

impl Shown for f32 {
    fn read(primitive: &Primitive, at: usize) -> f32 {
        primitive.fields[at]
    }
}

impl<T: Shown, const N: usize> Shown for [T; N] {
    fn read(primitive: &Primitive, at: usize) -> [T; N] {
        std::array::from_fn(|place| T::read(primitive, at + place * size_of::<T>() / size_of::<f32>()))
    }
}

impl<T: Shown> Shown for Option<T> {
    fn read(primitive: &Primitive, at: usize) -> Option<T> {
        primitive.style.has(at).then(|| T::read(primitive, at))
    }
}

impl Shown for Facing {
    fn read(primitive: &Primitive, at: usize) -> Facing {
        match primitive.style.orientation {
            super::Orientation::Camera => Facing::Camera,
            super::Orientation::Upright => Facing::Upright,
            super::Orientation::Ground => Facing::Ground,
            super::Orientation::Normal => Facing::Normal(Shown::read(primitive, at)),
        }
    }
}
