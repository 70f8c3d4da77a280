//! Colours each pixel by how many primitives are drawn over it.

use mizzle::{Frame, Mesh, Vertex};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, LoadOp, TextureFormat, TextureUsages, TextureView};

use crate::color::hex;
use crate::gpu::{Blit, Gpu, Pass, Pipeline, Triangles, depth_test};

/// For 1, 2, 4 … layers.
pub const HEAT: [u32; 7] = [0x2440b0, 0x1f9fc0, 0x38c050, 0xf0e030, 0xf08820, 0xe02828, 0xffffff];
const COUNTS: TextureFormat = TextureFormat::R8Unorm;

pub struct Overdraw {
    mesh: Mesh,
    behind_scenery: wgpu::RenderPipeline,
    over_scenery: wgpu::RenderPipeline,
    heat: Blit,
}

impl Overdraw {
    pub fn new(gpu: &Gpu, format: TextureFormat, has_depth: bool) -> Overdraw {
        let shader = gpu.shader_for(COUNTS, &[include_str!("count.wgsl")]);
        let sum = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Add,
        };
        let blend = Some(wgpu::BlendState { color: sum, alpha: sum });
        let counter = |depth: wgpu::DepthStencilState| {
            gpu.pipeline(Pipeline {
                vertices: Some((size_of::<Vertex>(), &wgpu::vertex_attr_array![0 => Float32x4])),
                color: Some(wgpu::ColorTargetState { blend, ..COUNTS.into() }),
                depth: has_depth.then_some(depth),
                ..Pipeline::new(&shader, "vertex", "fragment")
            })
        };
        let always = Some(wgpu::CompareFunction::Always);
        let colors = HEAT.map(hex).map(|color| format!("vec3f({}, {}, {})", color.x, color.y, color.z));
        let heat = format!("const HEAT = array({});\n{}", colors.join(", "), include_str!("heat.wgsl"));
        Overdraw {
            mesh: Mesh::default(),
            behind_scenery: counter(depth_test(false)),
            over_scenery: counter(wgpu::DepthStencilState { depth_compare: always, ..depth_test(false) }),
            heat: Blit::new(gpu, &heat, format),
        }
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        canvas: &TextureView,
        depth: Option<&TextureView>,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        frame.tessellate(&mut self.mesh);
        let size = [canvas.texture().width(), canvas.texture().height()];
        let counts = gpu.target(size, COUNTS, 1, TextureUsages::TEXTURE_BINDING);
        let clear = Some(wgpu::Color::TRANSPARENT);
        let mut pass = Pass { clear, depth, depth_load: Some(LoadOp::Load), ..Pass::over(&counts) }.begin(encoder);
        let triangles = Triangles::new(gpu, self.mesh.vertices(), self.mesh.indices());
        for batch in self.mesh.batches() {
            pass.set_pipeline(if batch.depth_test { &self.behind_scenery } else { &self.over_scenery });
            triangles.draw(&mut pass, batch.indices.clone());
        }
        drop(pass);
        self.heat.draw(gpu, &counts, &mut Pass::over(canvas).begin(encoder));
    }
}
