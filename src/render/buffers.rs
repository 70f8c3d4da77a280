//! One view's buffers on the GPU.

use bytemuck::cast_slice;

use super::textures;
use super::wgpu::{self, BufferUsages, TextureFormat};
use crate::evaluate::Mesh;
use crate::frame::Span;
use crate::plan::{CALL_SIZE, DATA_WIDTH, Staging, VIEW_SIZE};
use crate::recycle::is_oversized;

#[derive(Default)]
pub(super) struct ViewBuffers {
    /// Uniforms and then instance records, so that most frames need one write.
    main: Option<wgpu::Buffer>,
    records_start: u64,
    vertices: Option<wgpu::Buffer>,
    indices: Option<wgpu::Buffer>,
    data: Option<wgpu::Texture>,
    /// What `data` holds. It often stays the same from frame to frame.
    uploaded: Vec<f32>,
    group: Option<(wgpu::BindGroup, [wgpu::TextureView; 3])>,
}

impl ViewBuffers {
    pub(super) fn upload(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        staging: &mut Staging,
        (mesh, states): (&Mesh, &[f32]),
        terrain: [&wgpu::TextureView; 3],
    ) {
        let (limits, main_size) = (device.limits(), staging.bytes() as u64);
        self.records_start = staging.uniforms.len() as u64;
        staging.uniforms.extend_from_slice(cast_slice(&staging.records));

        let fill = |slot: &mut Option<wgpu::Buffer>, bytes: &[u8], size: u64, usage| {
            let kept = slot.take().filter(|buffer| buffer.size() >= size && !is_oversized(size, buffer.size()));
            let (grew, size) = (kept.is_none(), size.next_power_of_two().min(limits.max_buffer_size));
            let descriptor = wgpu::BufferDescriptor {
                label: Some("mizzle"),
                size,
                usage: usage | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            };
            queue.write_buffer(slot.insert(kept.unwrap_or_else(|| device.create_buffer(&descriptor))), 0, bytes);
            grew
        };
        if fill(&mut self.main, &staging.uniforms, main_size, BufferUsages::UNIFORM | BufferUsages::VERTEX) {
            self.group = None;
        }
        if !mesh.indices().is_empty() {
            let (vertices, indices): (&[u8], &[u8]) = (cast_slice(mesh.vertices()), cast_slice(mesh.indices()));
            fill(&mut self.vertices, vertices, vertices.len() as u64, BufferUsages::VERTEX);
            fill(&mut self.indices, indices, indices.len() as u64, BufferUsages::INDEX);
        }
        self.upload_data(device, queue, staging, states, limits.max_texture_dimension_2d);

        let views = terrain.map(Clone::clone);
        if self.group.as_ref().is_none_or(|(_, bound)| *bound != views) {
            self.group = self.bind(device, layout, &views).zip(Some(views));
        }
    }

    fn upload_data(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        staging: &mut Staging,
        states: &[f32],
        most_rows: u32,
    ) {
        let (size, rows, blocks) = (staging.data_size(), staging.rows(states), staging.state_blocks(states));
        let data = &mut staging.data;
        let kept = self.data.take().filter(|texture| texture.height() >= rows);
        let texture = self.data.insert(kept.unwrap_or_else(|| {
            (self.group, self.uploaded) = (None, Vec::new());
            textures::create(
                device,
                [DATA_WIDTH, rows.next_power_of_two().min(most_rows)],
                TextureFormat::Rgba32Float,
                1,
            )
        }));
        if *data != self.uploaded {
            textures::write(queue, texture, 0, 0, size, cast_slice(data));
            std::mem::swap(data, &mut self.uploaded);
        }
        blocks.for_each(|(row, size, states)| textures::write(queue, texture, 0, row, size, cast_slice(states)));
    }

    fn bind(
        &self,
        device: &wgpu::Device,
        layout: &wgpu::BindGroupLayout,
        heights: &[wgpu::TextureView; 3],
    ) -> Option<wgpu::BindGroup> {
        let (buffer, data) = (self.main.as_ref()?, self.data.as_ref()?.create_view(&Default::default()));
        let uniforms = |size| {
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(size) })
        };
        let [data, ground, cover, clipmap] =
            [&data, &heights[0], &heights[1], &heights[2]].map(wgpu::BindingResource::TextureView);
        Some(textures::bind_group(
            device,
            layout,
            [uniforms(VIEW_SIZE), uniforms(CALL_SIZE), data, ground, cover, clipmap],
        ))
    }

    pub(super) fn bind_particles(&self, pass: &mut wgpu::RenderPass, uniforms: u32, first_record: u32) {
        if let (Some(main), Some((group, _))) = (&self.main, &self.group) {
            pass.set_bind_group(0, group, &[uniforms]);
            pass.set_vertex_buffer(
                0,
                main.slice(self.records_start + u64::from(first_record) * size_of::<Span>() as u64..),
            );
        }
    }

    pub(super) fn bind_mesh(&self, pass: &mut wgpu::RenderPass) {
        if let (Some(vertices), Some(indices), Some((group, _))) = (&self.vertices, &self.indices, &self.group) {
            pass.set_bind_group(0, group, &[0]);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
    }
}
