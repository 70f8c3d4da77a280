//! The host's camera, and the same in the scripts' space.

mod environment;
mod frustum;
mod haze;
pub(crate) mod lamps;
mod map;
mod rays;

use std::ops::Range;

use glam::{DMat4, DVec3, DVec4, Mat2, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::formula::inputs::{Shared, SharedValues};
use crate::space::Space;
pub use environment::Environment;
pub(crate) use frustum::Frustum;
pub(crate) use haze::Haze;
use lamps::{Lamp, MAX_LAMPS};
pub use map::Map;
pub(crate) use rays::Rays;

/// How many parts of one view are remembered.
pub(crate) const MAX_PARTS: usize = 16;
/// How far ahead of the camera the focus lies when the host gives none, in metres.
const DEFAULT_FOCUS: f64 = 8.0;
const FLAT_CAMERA: [[f32; 4]; 4] =
    [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, -100.0, 1.0]];
const DEFAULT_SUN: Vec3 = Vec3::new(-0.55, 0.66, 0.51);
const DEFAULT_SUNLIGHT: Vec3 = Vec3::new(1.0, 0.96, 0.88);
/// What lies on the ground is depth-tested as if it were nearer, so that the two do not flicker: by
/// this share of its distance, or in an orthographic view by so many metres.
const LIFT_SHARE: f64 = 0.002;
const LIFT_METRES: f64 = 0.05;

/// A camera and the light that it sees, in the host's [`Space`].
///
/// A view with no area gives an empty frame. So does a matrix that is singular or not finite, with a warning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// World to camera, as four columns. It may mirror.
    pub view: [[f32; 4]; 4],
    /// Camera to clip space, as four columns, with clip-space Y pointing up. It may be
    /// orthographic, and may use any depth range.
    pub projection: [[f32; 4]; 4],
    /// The viewport's width and height in physical pixels.
    pub size: [u32; 2],
    /// Physical pixels to each logical pixel that scripts count in. 1 by default.
    pub scale_factor: f32,
    /// The middle of the action. By default it is 8 m ahead of the camera.
    pub focus: Option<[f32; 3]>,
    /// A 2D game's offset in logical pixels: scripts read it as `fx.camera.scroll`.
    pub scroll: [f32; 2],
    /// The sRGB colour that lit primitives are multiplied by. White by default.
    pub ambient: [f32; 3],
    /// The direction towards the sun, or the moon: `fx.sun`. By default it is high in the south-west.
    pub sun: Option<[f32; 3]>,
    /// The sRGB colour of its light under a clear sky: `fx.sunlight`. A warm white by default.
    pub sunlight: [f32; 3],
    /// The fog that primitives fade into.
    pub fog: Option<Fog>,
    /// Tells apart the views of one frame, since each has its own buffers and flash limit. 0 by
    /// default.
    pub id: u8,
    /// Only what is in these layers is shown: by default, all. With [`groups`](View::groups), it lets a host draw one
    /// view in parts, between its own passes. The parts keep one `id`, and so share its flash limit.
    pub layers: Range<f64>,
    /// Only instances are shown whose [group](crate::InstanceMut::set_group) has its bit set here: by default, all.
    pub groups: u32,
    /// A 2D game's camera. It replaces the matrices, the focus and the scroll.
    pub map: Option<Map>,
    /// Turns, mirrors or shears the map about the middle of the view: where a pixel to the right goes, and one down. What is
    /// drawn in screen space stays as it is.
    pub map_transform: [[f32; 2]; 2],
    /// Whether lights are drawn on the scenery, as by default. A host with lights of its own turns it off, and takes
    /// [`Frame::lights`](crate::Frame::lights).
    pub draws_lights: bool,
    /// Whether the [environment](crate::Engine::environment), if there is one, stands in for the `sun`, `sunlight`,
    /// `ambient` and `fog` that are left as they were at first. True by default.
    pub follows_environment: bool,
    /// Whether even a white `ambient` is the host's own choice.
    pub(crate) has_own_ambient: bool,
}

/// Which part of a view a frame is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Selection {
    /// As bits, so that even a NaN is the same part from frame to frame.
    layers: [u64; 2],
    pub groups: u32,
}

impl Selection {
    pub(crate) fn of(view: &View) -> Selection {
        Selection { layers: [view.layers.start, view.layers.end].map(f64::to_bits), groups: view.groups }
    }

    pub(crate) fn layers(&self) -> Range<f64> {
        f64::from_bits(self.layers[0])..f64::from_bits(self.layers[1])
    }
}

impl View {
    /// A view with white light and no fog.
    pub fn new(view: impl Into<[[f32; 4]; 4]>, projection: impl Into<[[f32; 4]; 4]>, size: [u32; 2]) -> View {
        View {
            view: view.into(),
            projection: projection.into(),
            size,
            scale_factor: 1.0,
            focus: None,
            scroll: [0.0; 2],
            ambient: [1.0; 3],
            sun: None,
            sunlight: DEFAULT_SUNLIGHT.into(),
            fog: None,
            id: 0,
            layers: f64::NEG_INFINITY..f64::INFINITY,
            groups: u32::MAX,
            map: None,
            draws_lights: true,
            follows_environment: true,
            has_own_ambient: false,
            map_transform: Mat2::IDENTITY.to_cols_array_2d(),
        }
    }

    /// A view for a 2D game, which has no camera and plays effects that draw in screen space.
    pub fn flat(size: [u32; 2]) -> View {
        let aspect = size[0] as f32 / size[1].max(1) as f32;
        let projection = Mat4::from_scale(Vec3::new(0.1 / aspect, 0.1, -0.001));
        View::new(FLAT_CAMERA, projection.to_cols_array_2d(), size)
    }

    /// A view for a 2D game in which effects that draw in the world show too.
    ///
    /// ```
    /// # use mizzle::{Engine, Limits, Map, Pack, Space, View};
    /// # let mut engine = Engine::new(Pack::builtin(), Limits::default());
    /// // Positions are in pixels: x to the right, y down, and then the height.
    /// let mut engine = engine.with_space(Space::new([32.0, 0.0, 0.0], [0.0, 0.0, 32.0], [0.0, 32.0, 0.0])?);
    /// let heal = engine.play("heal")?;
    /// engine.instance(heal).set_origin([400.0, 300.0, 0.0]);
    /// let view = View::of_map(Map::new([400.0, 300.0, 0.0], 32.0), [640, 480]);
    /// # Ok::<(), mizzle::Error>(())
    /// ```
    pub fn of_map(map: Map, size: [u32; 2]) -> View {
        View { map: Some(map), ..View::flat(size) }
    }

    /// Whether it has no camera at all.
    pub(crate) fn is_flat(&self) -> bool {
        self.view == FLAT_CAMERA && self.map.is_none() && self.projection.iter().take(3).all(|column| column[3] == 0.0)
    }
}

/// The host's distance fog. Distances are from the camera, in the host's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    color: [f32; 3],
    start: f32,
    slope: f32,
    density: f32,
}

impl Fog {
    /// Fog of an sRGB colour that thickens evenly from none at `start` to all at `end`.
    pub fn linear(color: [f32; 3], start: f32, end: f32) -> Fog {
        Fog { color, start, slope: (end - start).max(1e-6).recip(), density: 0.0 }
    }

    /// Fog of an sRGB colour that leaves `exp(-density × distance)` of a thing to be seen.
    pub fn exponential(color: [f32; 3], density: f32) -> Fog {
        Fog { color, start: 0.0, slope: 0.0, density: density.max(0.0) }
    }
}

/// A [`View`] in the scripts' space. Positions are made relative to `eye` before they are projected.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Viewpoint {
    pub id: u8,
    pub selection: Selection,
    pub eye: Vec3,
    pub clip: Mat4,
    /// Replaces the row of `clip` that gives z, for what lies on the ground.
    pub lifted_depth: Vec4,
    pub rays: Rays,
    /// Whether the host has no depth, whatever its target holds.
    pub is_map: bool,
    pub right: Vec3,
    /// A metre of what faces the camera, which on a map is shorter than one of the world.
    pub up: Vec3,
    pub forward: Vec3,
    pub velocity: Vec3,
    pub focus: Vec3,
    pub scroll: Vec2,
    /// In physical pixels.
    pub size: Vec2,
    pub scale_factor: f32,
    /// Physical pixels that one metre covers where clip-space w is 1.
    pub pixels_per_metre: f32,
    pub ambient: Vec3,
    pub sun: Vec3,
    pub sunlight: Vec3,
    pub fog_color: Vec3,
    /// Start, slope and density, in metres.
    pub fog: Vec3,
    pub haze: Haze,
    /// Of the effect that set the haze.
    pub haze_layer: f64,
    pub lamps: [Lamp; MAX_LAMPS],
    pub draws_lights: bool,
}

impl Viewpoint {
    pub(crate) fn new(view: &View, space: Space) -> Option<Viewpoint> {
        let matrix = |columns| Mat4::from_cols_array_2d(columns).as_dmat4();
        let size = Vec2::new(view.size[0] as f32, view.size[1] as f32);
        let scale_factor = if (0.01..=100.0).contains(&view.scale_factor) { view.scale_factor } else { 1.0 };
        let focus = view.map.map(|map| map.centre).or(view.focus).and_then(|focus| space.to_script(focus));
        let [to_camera, projection] = match view.map {
            Some(map) => map.matrices(focus?, size / scale_factor),
            None => [matrix(&view.view) * DMat4::from_mat3(space.axes()), matrix(&view.projection)],
        };
        let to_clip = projection * to_camera;
        if !to_clip.determinant().is_normal() || view.size.contains(&0) {
            return None;
        }
        let eye = to_camera.inverse().w_axis.xyz().as_vec3();
        let clip = to_clip * DMat4::from_translation(eye.as_dvec3());

        let [across, upward, depth] = [0, 1, 3].map(|row| clip.row(row).xyz());
        let forward = depth.try_normalize().or_else(|| {
            // An orthographic matrix does not say which way it looks.
            let guess = upward.cross(across).try_normalize()?;
            let behind = focus.is_some_and(|focus| guess.dot(focus - eye.as_dvec3()) < 0.0);
            Some(if behind { -guess } else { guess })
        })?;
        let (across, upward) = (across.reject_from_normalized(forward), upward.reject_from_normalized(forward));

        let unit = space.units_per_metre() as f32;
        let finite = |vector: Vec3, otherwise: Vec3| if vector.is_finite() { vector } else { otherwise };
        let fog = view.fog.unwrap_or(Fog::exponential([0.0; 3], 0.0));
        let sun = view.sun.and_then(|sun| space.to_script(sun)?.try_normalize());
        let rays = Rays::new(clip, forward);
        let mut viewpoint = Viewpoint {
            id: view.id,
            selection: Selection::of(view),
            eye,
            clip: clip.as_mat4(),
            lifted_depth: lifted_depth(clip, forward, rays.shear).as_vec4(),
            rays,
            is_map: false,
            right: across.try_normalize()?.as_vec3(),
            up: upward.try_normalize()?.as_vec3(),
            forward: forward.as_vec3(),
            velocity: Vec3::ZERO,
            focus: focus.unwrap_or(eye.as_dvec3() + forward * DEFAULT_FOCUS).as_vec3(),
            scroll: finite(Vec2::from(view.scroll).extend(0.0), Vec3::ZERO).truncate(),
            size,
            scale_factor,
            pixels_per_metre: upward.length() as f32 * size.y / 2.0,
            ambient: finite(view.ambient.into(), Vec3::ONE).max(Vec3::ZERO),
            sun: sun.map_or(DEFAULT_SUN.normalize(), DVec3::as_vec3),
            sunlight: finite(view.sunlight.into(), DEFAULT_SUNLIGHT).max(Vec3::ZERO),
            fog_color: finite(fog.color.into(), Vec3::ZERO),
            fog: finite(Vec3::new(fog.start / unit, fog.slope * unit, fog.density * unit), Vec3::ZERO),
            haze: Haze::default(),
            haze_layer: 0.0,
            lamps: Default::default(),
            draws_lights: view.draws_lights,
        };
        if view.is_flat() {
            viewpoint.rays = viewpoint.rays.onto_map(size / scale_factor, viewpoint.scroll, eye);
        }
        if let Some(map) = view.map {
            let (turn, pixels) = (Mat2::from_cols_array_2d(&view.map_transform), size * Vec2::new(1.0, -1.0));
            if turn != Mat2::IDENTITY {
                let [right, up] = [turn.x_axis * pixels.x / pixels, turn.y_axis * pixels.y / pixels]
                    .map(|axis| axis.extend(0.0).extend(0.0));
                let clip = Mat4::from_cols(right, up, Vec4::Z, Vec4::W).as_dmat4() * clip;
                (viewpoint.clip, viewpoint.rays) =
                    (clip.as_mat4(), turn.determinant().is_normal().then(|| Rays::new(clip, forward))?);
            }
            viewpoint.is_map = true;
            viewpoint.rays.is_flat = true;
            viewpoint.scroll = map.scroll(focus?, size / scale_factor);
            // What faces the camera must not be stretched with the ground.
            viewpoint.up *= map.foreshortening();
            viewpoint.pixels_per_metre *= map.foreshortening();
        }
        (viewpoint.clip.is_finite() && eye.is_finite()).then_some(viewpoint)
    }

    /// The way that the camera looks at a point, which is from the eye.
    pub(crate) fn ray_to(&self, point: Vec3) -> Vec3 {
        if self.rays.is_parallel() { self.rays.through(Vec2::ZERO).1 } else { point }
    }

    /// The corners of the part of the view that a ball may cover, if any. Its centre is from the eye.
    pub(crate) fn outline(&self, centre: Vec3, radius: f32) -> Option<[Vec2; 2]> {
        let (clip, reach) =
            (self.clip * centre.extend(1.0), [0, 1, 3].map(|row| self.clip.row(row).xyz().length() * radius));
        let (near, far, spread) = (clip.w - reach[2], clip.w + reach[2], Vec2::new(reach[0], reach[1]));
        let bound = |edge: Vec2| [edge / near.max(1e-6), edge / far];
        let ([a, b], [c, d]) = (bound(clip.xy() - spread), bound(clip.xy() + spread));
        let [low, high] = [a.min(b).max(Vec2::NEG_ONE), c.max(d).min(Vec2::ONE)];
        (far > 0.0 && low.cmplt(high).all()).then_some([low, high])
    }

    pub(crate) fn lamps(&self) -> impl Iterator<Item = &Lamp> {
        self.lamps.iter().take_while(|lamp| lamp.radius > 0.0)
    }

    /// What lies under the effect that hazes the air is hazed by that effect's fill, as the scenery is.
    pub(crate) fn is_hazed(&self, layer: f64) -> bool {
        layer >= self.haze_layer
    }

    pub(crate) fn for_layer(&self, layer: f64) -> Viewpoint {
        Viewpoint { haze: if self.is_hazed(layer) { self.haze } else { Haze::default() }, ..*self }
    }

    /// For solids that are in the depth buffer, so that the fills and the lights reach them as they do the scenery.
    pub(crate) fn for_scenery(&self, lights_use_depth: bool) -> Viewpoint {
        Viewpoint {
            haze: Haze::default(),
            lamps: if self.draws_lights && lights_use_depth { Default::default() } else { self.lamps },
            ..*self
        }
    }

    pub(crate) fn share(&self, shared: &mut SharedValues) {
        let depth = self.clip.row(3);
        let pixel = Vec3::new(depth.xyz().length(), depth.w, 0.0) * self.scale_factor / self.pixels_per_metre;
        for (input, value) in [
            (Shared::Screen, (self.size / self.scale_factor).extend(0.0)),
            (Shared::CameraPos, self.eye),
            (Shared::Sun, self.sun),
            (Shared::Sunlight, self.sunlight),
            (Shared::Ambient, self.ambient),
            (Shared::CameraVelocity, self.velocity),
            (Shared::CameraFocus, self.focus),
            (Shared::CameraForward, self.forward),
            (Shared::CameraRight, self.right),
            (Shared::CameraUp, if self.is_map { self.up.normalize() } else { self.up }),
            (Shared::CameraScroll, self.scroll.extend(0.0)),
            (Shared::CameraPixel, pixel),
        ] {
            shared.set(input, DVec3::from(value));
        }
    }
}

fn lifted_depth(clip: DMat4, forward: DVec3, shear: Vec2) -> DVec4 {
    let sheared = clip.row(0) * f64::from(shear.x) + clip.row(1) * f64::from(shear.y);
    let (z, w) = (clip.row(2) - sheared, clip.row(3));
    let (z_slope, w_slope) = (z.xyz().dot(forward), w.xyz().dot(forward));
    if w_slope == 0.0 {
        return sheared + z - DVec4::W * z_slope * LIFT_METRES;
    }
    sheared + (z - w * z_slope / w_slope * LIFT_SHARE) / (1.0 - LIFT_SHARE)
}
