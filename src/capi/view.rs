//! The host's camera.

use super::structs::{Extended, read_extended, read_sized};
use super::{MizzleEngine, MizzleVec3, with};
use crate::{Error, Fog, Frame, Map, View};

/// A camera and the light that it sees, in the host's space. Zero it first: a field left at 0 takes its default.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MizzleView {
    /// World to camera, column by column, as OpenGL has it. A 2D game leaves both matrices at 0.
    pub view: [f32; 16],
    /// Camera to clip space, with Y up and any depth range.
    pub projection: [f32; 16],
    /// The viewport, in physical pixels.
    pub width: u32,
    pub height: u32,
    /// Physical pixels to each logical pixel. 1 by default.
    pub scale_factor: f32,
    /// A 2D game's offset in logical pixels.
    pub scroll: [f32; 2],
    /// The middle of the action, if `has_focus`. By default it is 8 m ahead of the camera.
    pub focus: MizzleVec3,
    /// The sRGB colour that lit primitives are multiplied by, if `has_ambient`. White by default.
    pub ambient: MizzleVec3,
    /// Fog is exponential if `fog_density` is above 0, and else linear if `fog_end` is.
    pub fog_color: MizzleVec3,
    pub fog_start: f32,
    pub fog_end: f32,
    pub fog_density: f32,
    pub has_focus: bool,
    pub has_ambient: bool,
    /// Tells the views of one frame apart, since each has its own flash limit.
    pub id: u8,
    /// `sizeof(MizzleView)`, or 0 to use only the fields above.
    pub size: u32,
    pub has_sun: bool,
    /// The camera of a 2D game, for a view whose matrices are 0. Null takes the one from `mizzle_set_map`.
    pub map: *const MizzleMap,
    /// Must be 0.
    pub reserved: [u32; 4],
    /// If `has_sun`: the direction towards the sun, or the moon, and the sRGB colour of its light under a clear sky.
    /// Otherwise the view takes those from `mizzle_set_sun`.
    pub sun: MizzleVec3,
    pub sunlight: MizzleVec3,
    /// Turns, mirrors or shears the map about the middle of the view: where a pixel to the right goes, and one down.
    /// All zeros leave it as it is.
    pub map_transform: [f32; 4],
    /// Whether the host has lights of its own, and calls `mizzle_find_lights`. Otherwise lights are drawn on the scenery.
    pub takes_lights: bool,
}

impl Extended for MizzleView {
    const NAME: &str = "MizzleView";
    const SIZE_AT: usize = std::mem::offset_of!(MizzleView, size);

    fn reserved(&self) -> &[u32] {
        &self.reserved
    }
}

/// Which part of a view to draw, for a host that puts some effects under its characters and others over them. The
/// parts of a view keep its `id`, and share its flash limit.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MizzlePart {
    /// `sizeof(MizzlePart)`.
    pub size: u32,
    /// A bit for each group that is shown. 0 shows them all.
    pub groups: u32,
    /// The layers from this, up to and without that. They may be infinite. If both are 0, all are shown.
    pub from_layer: f64,
    pub until_layer: f64,
}

/// How a 2D game sees the world: east is to the right and south is down, both at one scale, as on its tiles.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MizzleMap {
    /// `sizeof(MizzleMap)`.
    pub size: u32,
    /// The point on the ground in the middle of the view.
    pub centre: MizzleVec3,
    /// Logical pixels to the metre, before the zoom.
    pub pixels_per_metre: f32,
    /// 0 counts as 1.
    pub zoom: f32,
    /// Radians from straight above, up to 1.3. At 0.785 a metre of height goes as far up the screen as a metre north.
    pub tilt: f32,
}

impl MizzleView {
    fn to_view(self) -> View {
        let (size, columns) = ([self.width, self.height], |matrix| bytemuck::cast::<[f32; 16], [[f32; 4]; 4]>(matrix));
        let is_flat = self.view == [0.0; 16] && self.projection == [0.0; 16];
        let mut view =
            if is_flat { View::flat(size) } else { View::new(columns(self.view), columns(self.projection), size) };
        (view.scale_factor, view.scroll, view.id) = (self.scale_factor, self.scroll, self.id);
        if self.map_transform != [0.0; 4] {
            view.map_transform = bytemuck::cast(self.map_transform);
        }
        view.has_own_ambient = self.has_ambient;
        view.draws_lights = !self.takes_lights;
        view.focus = self.has_focus.then(|| self.focus.into());
        view.ambient = if self.has_ambient { self.ambient.into() } else { view.ambient };
        let linear = (self.fog_end > 0.0).then(|| Fog::linear(self.fog_color.into(), self.fog_start, self.fog_end));
        view.fog =
            (self.fog_density > 0.0).then(|| Fog::exponential(self.fog_color.into(), self.fog_density)).or(linear);
        view
    }
}

#[derive(Clone, Copy)]
pub(super) struct Sun {
    direction: [f32; 3],
    light: [f32; 3],
}

/// Sets the direction towards the sun, or the moon, and the sRGB colour of its light under a clear sky, for the views
/// that have no sun of their own. At first it is high in the south-west, and a warm white.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_sun(engine: *mut MizzleEngine, direction: MizzleVec3, light: MizzleVec3) {
    let set = |engine: &mut MizzleEngine| {
        engine.sun = Some(Sun { direction: direction.into(), light: light.into() });
        Ok(())
    };
    unsafe { with(engine, set) }
}

/// Gives a camera to the views that have neither matrices nor a map, so that effects that draw in the world show in a
/// 2D game. It replaces their focus and scroll. Null takes it away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_set_map(engine: *mut MizzleEngine, map: *const MizzleMap) -> bool {
    let set = |engine: &mut MizzleEngine| {
        engine.map = unsafe { read_map(map) }?;
        Ok(true)
    };
    unsafe { with(engine, set) }
}

unsafe fn read_map(map: *const MizzleMap) -> Result<Option<Map>, Error> {
    unsafe { read_sized(map, "MizzleMap") }?.map(MizzleMap::to_map).transpose()
}

impl MizzleMap {
    fn to_map(self) -> Result<Map, Error> {
        let MizzleMap { centre: MizzleVec3 { x, y, z }, pixels_per_metre, zoom, tilt, .. } = self;
        if ![x, y, z, pixels_per_metre, zoom, tilt].iter().all(|number| number.is_finite()) || pixels_per_metre <= 0.0 {
            return Err(Error::invalid("a map's numbers must be finite, and its `pixels_per_metre` above 0"));
        }
        Ok(Map { centre: [x, y, z], pixels_per_metre, zoom: if zoom == 0.0 { 1.0 } else { zoom }, tilt })
    }
}

impl MizzlePart {
    fn narrow(self, view: &mut View) -> Result<(), Error> {
        if self.from_layer.is_nan() || self.until_layer.is_nan() {
            return Err(Error::invalid("a part's layer is NaN"));
        }
        if self.from_layer != 0.0 || self.until_layer != 0.0 {
            view.layers = self.from_layer..self.until_layer;
        }
        if self.groups != 0 {
            view.groups = self.groups;
        }
        Ok(())
    }
}

pub(super) unsafe fn frame_of(
    engine: &mut MizzleEngine,
    view: *const MizzleView,
    part: *const MizzlePart,
) -> Result<Frame, Error> {
    let view = unsafe { view_of(engine, view, part) }?;
    Ok(engine.engine.frame(&view))
}

pub(super) unsafe fn view_of(
    engine: &mut MizzleEngine,
    view: *const MizzleView,
    part: *const MizzlePart,
) -> Result<View, Error> {
    let (given, warning) = unsafe { read_extended(view) }?.ok_or_else(|| Error::invalid("the view is null"))?;
    if let Some(warning) = warning {
        engine.engine.warn_host(&warning);
    }
    let mut view = given.to_view();
    view.map = unsafe { read_map(given.map) }?.or(engine.map).filter(|_| view.is_flat());
    if let Some(part) = unsafe { read_sized(part, "MizzlePart") }? {
        part.narrow(&mut view)?;
    }
    let own_sun = given.has_sun.then(|| Sun { direction: given.sun.into(), light: given.sunlight.into() });
    if let Some(sun) = own_sun.or(engine.sun) {
        (view.sun, view.sunlight) = (Some(sun.direction), sun.light);
    }
    Ok(view)
}
