//! The shaders, textures and meshes that all of a world's viewports share.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use godot::classes::image::Format;
use godot::classes::mesh::ArrayType;
use godot::classes::rendering_server::PrimitiveType;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use mizzle::Texture;
use mizzle::godot::{Sampling, Shader, Shaders, Shape, Slot};

use super::Owned;
use super::cached::CachedTexture;

/// Meshes that no draw uses are freed once there are more than this.
const MAX_MESHES: usize = 256;

/// What the server has made of a `T`. It is let go when the `T` is.
type Kept<T> = (Weak<T>, Rc<Owned>);

#[derive(Default)]
pub struct Resources {
    pub(super) cached: HashMap<u64, CachedTexture>,
    pub(super) shaders: Shaders,
    compiled: HashMap<(u64, Vec<Sampling>), Kept<Shader>>,
    textures: HashMap<u64, Kept<Texture>>,
    meshes: HashMap<Shape, Rc<Owned>>,
}

impl Resources {
    pub fn begin_frame(&mut self) {
        self.shaders.begin_frame();
        self.cached.retain(|_, cached| cached.is_in_use());
        self.compiled.retain(|_, (shader, _)| shader.strong_count() > 0);
        self.textures.retain(|_, (texture, _)| texture.strong_count() > 0);
        if self.meshes.len() > MAX_MESHES {
            self.meshes.retain(|_, mesh| Rc::strong_count(mesh) > 1);
        }
    }

    pub(super) fn shader(&mut self, slot: &Slot) -> Rc<Owned> {
        let sampling = |texture: &Arc<Texture>| Sampling { is_nearest: texture.nearest(), repeats: texture.repeats() };
        let samplings =
            slot.textures.iter().map(|texture| texture.as_ref().map(sampling).unwrap_or_default()).collect();
        let compile = |(_, samplings): &(u64, Vec<Sampling>)| {
            let mut server = RenderingServer::singleton();
            let shader = Owned(server.shader_create());
            server.shader_set_code(shader.0, &slot.shader.code(samplings));
            (Arc::downgrade(&slot.shader), Rc::new(shader))
        };
        self.compiled.entry((slot.shader.id, samplings)).or_insert_with_key(compile).1.clone()
    }

    /// With what keeps it alive.
    pub(super) fn texture(&mut self, texture: &Arc<Texture>) -> (Rid, Rc<Owned>) {
        if let Some(cached) = self.cached.get(&texture.id()) {
            return cached.texture();
        }
        let upload = || {
            let rid = RenderingServer::singleton().texture_2d_create(&image_of(texture));
            (Arc::downgrade(texture), Rc::new(Owned(rid)))
        };
        let kept = &self.textures.entry(texture.id()).or_insert_with(upload).1;
        (kept.0, kept.clone())
    }

    pub(super) fn mesh(&mut self, shape: Shape) -> Rc<Owned> {
        let make = || {
            let (mut arrays, mut corners) = (VarArray::new(), PackedVector2Array::new());
            corners.resize(shape.corners());
            corners.fill(Vector2::ZERO);
            arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
            arrays.set(ArrayType::VERTEX.ord() as usize, &corners.to_variant());
            arrays.set(ArrayType::INDEX.ord() as usize, &shape.indices().collect::<PackedInt32Array>().to_variant());
            let mut server = RenderingServer::singleton();
            let mesh = Owned(server.mesh_create());
            server.mesh_add_surface_from_arrays(mesh.0, PrimitiveType::TRIANGLES, &arrays);
            Rc::new(mesh)
        };
        self.meshes.entry(shape).or_insert_with(make).clone()
    }
}

/// Godot takes every mip level or none. A sheet's stop early, so the rest are made of its last.
fn image_of(texture: &Texture) -> Gd<Image> {
    let image = |[width, height]: [u32; 2], has_mips: bool, bytes: &[u8]| {
        Image::create_from_data(width as i32, height as i32, has_mips, Format::RGBA8, &PackedByteArray::from(bytes))
    };
    let levels: Vec<_> = texture.levels().collect();
    let whole = || {
        let (&(last_size, last), earlier) = levels.split_last()?;
        let mut tail = image(last_size, false, last)?;
        if earlier.is_empty() {
            return Some(tail);
        }
        tail.generate_mipmaps();
        let mut bytes: Vec<u8> = earlier.iter().flat_map(|(_, bytes)| *bytes).copied().collect();
        bytes.extend(tail.get_data().as_slice());
        image(earlier[0].0, true, &bytes)
    };
    whole().unwrap_or_else(Image::new_gd)
}
