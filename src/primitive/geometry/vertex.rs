use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// A corner of a triangle, already projected, lit and fogged.
///
/// One shader draws them all:
///
/// ```glsl
/// vec4 texel = texture(picture, uv);          // white where the batch has no texture
/// vec3 rgb = texel.rgb * color.rgb + haze;    // sRGB: convert it if the target is linear
/// float alpha = texel.a * color.a;
/// out_color = vec4(rgb * alpha, alpha);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the clip space of the view's projection.
    pub position: [f32; 4],
    /// (0, 0) is the texture's top left.
    pub uv: [f32; 2],
    /// sRGB, with straight alpha. `glow` can take the colour past 1.
    pub color: [f32; 4],
    /// The fog's part of the colour.
    pub haze: [f32; 3],
    /// Metres over which to fade into the scenery, or 0. A host may ignore it.
    pub soft: f32,
}

/// Two triangles, between four vertices in a row.
#[derive(Clone, Copy)]
pub(crate) struct Strip {
    pub first: u32,
    /// Metres in front of the camera, for sorting.
    pub depth: f32,
}

/// Where corners go.
pub(crate) struct Sink<'a> {
    pub vertices: &'a mut Vec<Vertex>,
    pub strips: &'a mut Vec<Strip>,
}

impl Sink<'_> {
    /// A rectangle of the view, for what is only measured.
    pub(crate) fn add_outline(&mut self, outline: Option<[Vec2; 2]>, color: Vec3) {
        let Some([low, high]) = outline else { return };
        let corner =
            |(x, y)| Vertex { position: [x, y, 0.5, 1.0], color: color.extend(1.0).into(), ..Vertex::default() };
        self.add([(low.x, high.y), (high.x, high.y), (low.x, low.y), (high.x, low.y)].map(corner), 0.0);
    }

    /// As [`add`](Self::add), for a number of corners that varies.
    pub(crate) fn add_strip(&mut self, corners: &[Vertex], depth: f32) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.strips.extend((0..corners.len() as u32 / 2 - 1).map(|strip| Strip { first: first + 2 * strip, depth }));
    }

    /// Takes pairs of corners, and joins each pair to the next.
    #[inline(always)]
    pub(crate) fn add<const N: usize>(&mut self, corners: [Vertex; N], depth: f32) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        for strip in 0..N as u32 / 2 - 1 {
            self.strips.push(Strip { first: first + 2 * strip, depth });
        }
    }
}
