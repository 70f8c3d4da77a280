//! All that a renderer needs for mizzle: textured, blended triangles. It has no depth buffer, and
//! leaves out triangles that reach behind the camera.

use std::collections::HashMap;

use glam::{IVec2, Mat3, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use image::{Rgb, RgbImage};
use mizzle::{Blend, Mesh, Texture, Vertex};

#[derive(Default)]
pub struct Rasteriser {
    textures: HashMap<u64, Upload>,
}

/// The host's own copy of a texture, as a GPU would hold it.
struct Upload {
    levels: Vec<(IVec2, Vec<u8>)>,
    nearest: bool,
    repeats: bool,
}

impl Upload {
    fn new(texture: &Texture) -> Upload {
        let levels = texture.levels().map(|(size, bytes)| (UVec2::from(size).as_ivec2(), bytes.to_vec())).collect();
        Upload { levels, nearest: texture.nearest(), repeats: texture.repeats() }
    }
}

impl Rasteriser {
    pub fn draw(&mut self, mesh: &Mesh, size: [u32; 2], background: Vec3) -> RgbImage {
        self.textures.extend(mesh.new_textures().iter().map(|texture| (texture.id(), Upload::new(texture))));
        let mut pixels = vec![background; (size[0] * size[1]) as usize];
        for batch in mesh.batches() {
            let texture = batch.texture.as_ref().map(|texture| &self.textures[&texture.id()]);
            for triangle in mesh.indices()[batch.indices.start as usize..batch.indices.end as usize].as_chunks::<3>().0
            {
                fill(
                    triangle.map(|index| mesh.vertices()[index as usize]),
                    texture,
                    batch.blend,
                    size.into(),
                    &mut pixels,
                );
            }
        }
        self.textures.retain(|id, _| !mesh.freed_textures().contains(id));
        RgbImage::from_fn(size[0], size[1], |x, y| {
            Rgb(pixels[(y * size[0] + x) as usize].to_array().map(|part| (part * 255.0).round() as u8))
        })
    }
}

fn fill(corners: [Vertex; 3], texture: Option<&Upload>, blend: Blend, size: UVec2, pixels: &mut [Vec3]) {
    let clips = corners.map(|corner| Vec4::from(corner.position));
    if clips.iter().any(|clip| clip.w <= 0.0 || clip.z.abs() > clip.w) {
        return;
    }
    // The nudge keeps pixel centres off the edges that two triangles share.
    let [a, b, c] = clips
        .map(|clip| (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size.as_vec2() - Vec2::new(0.0013, 0.0007));
    let from_low = a.min(b).min(c).max(Vec2::ZERO).floor();
    let to_weights =
        Mat3::from_cols((a - from_low).extend(1.0), (b - from_low).extend(1.0), (c - from_low).extend(1.0)).inverse();
    let weights_at = |point: Vec2| {
        let weights = to_weights * (point - from_low).extend(1.0) / Vec3::from(clips.map(|clip| clip.w));
        weights / weights.element_sum()
    };
    let mix = |weights: Vec3, part: fn(&Vertex) -> Vec4| {
        (0..3).map(|corner| part(&corners[corner]) * weights[corner]).sum::<Vec4>()
    };
    let uv_at = |point| mix(weights_at(point), |corner| Vec2::from(corner.uv).extend(0.0).extend(0.0)).xy();

    let (low, high) = (from_low.as_uvec2(), a.max(b).max(c).ceil().as_uvec2().min(size));
    for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
        let point = Vec2::new(x as f32, y as f32) + 0.5;
        if !(to_weights * (point - from_low).extend(1.0)).cmpge(Vec3::ZERO).all() {
            continue;
        }
        let (weights, uv) = (weights_at(point), uv_at(point));
        let texel = texture
            .map_or(Vec4::ONE, |texture| sample(texture, uv, [Vec2::X, Vec2::Y].map(|step| uv_at(point + step) - uv)));
        let color = texel * mix(weights, |corner| corner.color.into());
        let source = (color.xyz() + mix(weights, |corner| Vec3::from(corner.haze).extend(0.0)).xyz()) * color.w;
        let target = &mut pixels[(y * size.x + x) as usize];
        *target = match blend {
            Blend::Add => (source + *target).min(Vec3::ONE),
            Blend::Multiply => source * *target + *target * (1.0 - color.w),
            _ => source + *target * (1.0 - color.w),
        };
    }
}

/// `steps` are how far `uv` moves from one pixel to the next, which picks the mip levels.
fn sample(texture: &Upload, uv: Vec2, steps: [Vec2; 2]) -> Vec4 {
    let at_level = |level: f32| {
        let (size, ref bytes) = texture.levels[level as usize];
        let texel = |at: IVec2| {
            let at = if texture.repeats { at.rem_euclid(size) } else { at.clamp(IVec2::ZERO, size - 1) };
            Vec4::from(std::array::from_fn(|part| f32::from(bytes[(at.y * size.x + at.x) as usize * 4 + part]) / 255.0))
        };
        let place = uv * size.as_vec2() - 0.5;
        let (cell, within) =
            (place.floor().as_ivec2(), if texture.nearest { place.fract_gl().round() } else { place.fract_gl() });
        let row = |down| texel(cell + IVec2::new(0, down)).lerp(texel(cell + IVec2::new(1, down)), within.x);
        row(0).lerp(row(1), within.y)
    };
    let full = texture.levels[0].0.as_vec2();
    let level =
        (steps[0] * full).length().max((steps[1] * full).length()).log2().clamp(0.0, texture.levels.len() as f32 - 1.0);
    at_level(level.floor()).lerp(at_level(level.ceil()), level.fract())
}
