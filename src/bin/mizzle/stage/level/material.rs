//! As much of a glTF material as a backdrop needs.

use egui::ecolor::gamma_from_linear;
use glam::{Affine2, Vec3, Vec4};
use gltf::material::AlphaMode;
use gltf::texture::{MagFilter, WrappingMode};

/// Colours are sRGB.
pub struct Material {
    pub color: Vec4,
    pub color_map: Option<Map>,
    pub glow: Vec3,
    pub glow_map: Option<Map>,
    /// What has less alpha is not drawn.
    pub cutoff: f32,
    pub is_double_sided: bool,
    pub is_lit: bool,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

#[derive(Clone, Copy)]
pub struct Map {
    pub picture: usize,
    pub wrap: [wgpu::AddressMode; 2],
    pub filter: wgpu::FilterMode,
}

impl Material {
    pub fn of(material: &gltf::Material) -> Material {
        let surface = material.pbr_metallic_roughness();
        let color = Vec4::from(surface.base_color_factor());
        let glow = Vec3::from(material.emissive_factor()) * material.emissive_strength().unwrap_or(1.0);
        let main = surface.base_color_texture().or(material.emissive_texture());
        let transform = main.as_ref().and_then(|main| main.texture_transform());
        let own_set = main.as_ref().map_or(0, |main| main.tex_coord());
        Material {
            color: color.truncate().map(gamma_from_linear).extend(color.w),
            color_map: surface.base_color_texture().map(Map::of),
            glow: glow.map(gamma_from_linear),
            glow_map: material.emissive_texture().map(Map::of),
            cutoff: match material.alpha_mode() {
                AlphaMode::Opaque => 0.0,
                AlphaMode::Mask => material.alpha_cutoff().unwrap_or(0.5),
                AlphaMode::Blend => 0.5,
            },
            is_double_sided: material.double_sided(),
            is_lit: !material.unlit(),
            uv_set: transform.as_ref().and_then(|transform| transform.tex_coord()).unwrap_or(own_set),
            // Its angle is anticlockwise with v pointing down.
            uv_transform: transform.map_or(Affine2::IDENTITY, |it| {
                Affine2::from_scale_angle_translation(it.scale().into(), -it.rotation(), it.offset().into())
            }),
        }
    }

    pub fn pictures(&self) -> impl Iterator<Item = usize> {
        self.color_map.into_iter().chain(self.glow_map).map(|map| map.picture)
    }
}

impl Map {
    fn of(info: gltf::texture::Info) -> Map {
        let sampler = info.texture().sampler();
        let wrap = [sampler.wrap_s(), sampler.wrap_t()].map(|wrap| match wrap {
            WrappingMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
            WrappingMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
            WrappingMode::Repeat => wgpu::AddressMode::Repeat,
        });
        let is_crisp = sampler.mag_filter() == Some(MagFilter::Nearest);
        let filter = if is_crisp { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        Map { picture: info.texture().source().index(), wrap, filter }
    }
}
