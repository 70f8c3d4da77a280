//! All that a renderer needs for mizzle: textured, blended triangles. It has no depth buffer.

use std::collections::HashMap;

use glam::{DMat3, IVec2, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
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
        let mut picture = RgbImage::from_pixel(size[0], size[1], to_bytes(background));
        for batch in mesh.batches() {
            let texture = batch.texture.as_ref().map(|texture| &self.textures[&texture.id()]);
            for triangle in mesh.indices()[batch.indices.start as usize..batch.indices.end as usize].as_chunks::<3>().0
            {
                fill(triangle.map(|index| mesh.vertices()[index as usize]), texture, batch.blend, &mut picture);
            }
        }
        self.textures.retain(|id, _| !mesh.freed_textures().contains(id));
        picture
    }
}

fn to_bytes(color: Vec3) -> Rgb<u8> {
    Rgb(color.to_array().map(|part| (part * 255.0).round() as u8))
}

fn fill(corners: [Vertex; 3], texture: Option<&Upload>, blend: Blend, picture: &mut RgbImage) {
    let size = UVec2::from(picture.dimensions());
    let clips = corners.map(|corner| Vec4::from(corner.position));
    // In pixels times w, which also serves for corners behind the camera.
    let points = clips.map(|clip| (Vec2::new(clip.w + clip.x, clip.w - clip.y) * size.as_vec2() / 2.0).extend(clip.w));
    let to_weights = DMat3::from_cols_array_2d(&points.map(|point| point.as_dvec3().into())).inverse();
    let unscaled_weights = |point: Vec2| (to_weights * point.extend(1.0).as_dvec3()).as_vec3();
    let weights_at = |point| unscaled_weights(point) / unscaled_weights(point).element_sum();
    let mix = |weights: Vec3, part: fn(&Vertex) -> Vec4| {
        (0..3).map(|corner| part(&corners[corner]) * weights[corner]).sum::<Vec4>()
    };
    let uv_at = |point| mix(weights_at(point), |corner| Vec2::from(corner.uv).extend(0.0).extend(0.0)).xy();

    let [a, b, c] = points.map(|point| point.truncate() / point.z);
    let (low, high) = match points.iter().filter(|point| point.z > 0.0).count() {
        0 => return,
        3 => (a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().as_uvec2().min(size)),
        _ => (UVec2::ZERO, size),
    };
    for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
        // The nudge keeps pixel centres off the edges that two triangles share.
        let point = Vec2::new(x as f32 + 0.5013, y as f32 + 0.5007);
        if !unscaled_weights(point).cmpge(Vec3::ZERO).all() {
            continue;
        }
        let (weights, uv) = (weights_at(point), uv_at(point));
        let texel = texture
            .map_or(Vec4::ONE, |texture| sample(texture, uv, [Vec2::X, Vec2::Y].map(|step| uv_at(point + step) - uv)));
        let color = texel * mix(weights, |corner| corner.color.into());
        let source = (color.xyz() + mix(weights, |corner| Vec3::from(corner.haze).extend(0.0)).xyz()) * color.w;
        let target = Vec3::from(picture[(x, y)].0.map(f32::from)) / 255.0;
        picture[(x, y)] = to_bytes(match blend {
            Blend::Add => source + target,
            Blend::Multiply => source * target + target * (1.0 - color.w),
            _ => source + target * (1.0 - color.w),
        });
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
