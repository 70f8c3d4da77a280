//! A plan's bytes on the GPU, and the draw calls that read them.

use std::collections::HashMap;

use bytemuck::cast_slice;
use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, FLOAT, HasContext, STREAM_DRAW, UNIFORM_BUFFER, UNSIGNED_INT};

use crate::evaluate::Mesh;
use crate::frame::Span;
use crate::plan::{CALL_SIZE, Geometry, MAX_TOPOLOGIES, Staging, VIEW_SIZE, indices_of};
use crate::primitive::Topology;
use crate::primitive::geometry::Vertex;

/// The count and type of the numbers in each attribute.
type Layout = [(i32, u32)];
const VERTEX_LAYOUT: &Layout = &[(4, FLOAT), (2, FLOAT), (4, FLOAT), (4, FLOAT)];
const SPAN_LAYOUT: &Layout = &[(4, FLOAT), (4, UNSIGNED_INT), (4, FLOAT), (3, FLOAT), (2, UNSIGNED_INT)];

pub(super) struct Buffers {
    /// Uniforms and then instance records.
    main: glow::Buffer,
    records_start: usize,
    vertices: glow::Buffer,
    indices: glow::Buffer,
    topologies: HashMap<Topology, Option<glow::Buffer>>,
    mesh_array: glow::VertexArray,
    particle_array: glow::VertexArray,
    /// `new` cannot do it, since it runs in the host's state.
    are_attributes_enabled: bool,
}

/// Points the bound vertex array into the bound buffer.
unsafe fn point_at(gl: &glow::Context, layout: &Layout, stride: usize, start: usize) {
    let mut offset = start as i32;
    for (location, &(count, kind)) in (0..).zip(layout) {
        if kind == FLOAT {
            gl.vertex_attrib_pointer_f32(location, count, kind, false, stride as i32, offset);
        } else {
            gl.vertex_attrib_pointer_i32(location, count, kind, stride as i32, offset);
        }
        offset += count * 4;
    }
}

/// Once for each array, since in a browser every call counts.
unsafe fn enable_attributes(gl: &glow::Context, array: glow::VertexArray, layout: &Layout, divisor: u32) {
    gl.bind_vertex_array(Some(array));
    for location in 0..layout.len() as u32 {
        gl.vertex_attrib_divisor(location, divisor);
        gl.enable_vertex_attrib_array(location);
    }
}

impl Buffers {
    pub(super) unsafe fn new(gl: &glow::Context) -> Result<Buffers, String> {
        Ok(Buffers {
            main: gl.create_buffer()?,
            records_start: 0,
            vertices: gl.create_buffer()?,
            indices: gl.create_buffer()?,
            topologies: HashMap::new(),
            mesh_array: gl.create_vertex_array()?,
            particle_array: gl.create_vertex_array()?,
            are_attributes_enabled: false,
        })
    }

    /// Each buffer gets new storage, so that the GPU need not have finished with the last frame's.
    pub(super) unsafe fn upload(&mut self, gl: &glow::Context, staging: &Staging, mesh: &Mesh) {
        if !self.are_attributes_enabled {
            enable_attributes(gl, self.mesh_array, VERTEX_LAYOUT, 0);
            enable_attributes(gl, self.particle_array, SPAN_LAYOUT, 1);
            self.are_attributes_enabled = true;
        }
        if self.topologies.len() > MAX_TOPOLOGIES {
            self.topologies.drain().filter_map(|(_, buffer)| buffer).for_each(|buffer| gl.delete_buffer(buffer));
        }
        self.records_start = staging.uniforms.len();
        gl.bind_buffer(UNIFORM_BUFFER, Some(self.main));
        gl.buffer_data_size(UNIFORM_BUFFER, staging.bytes().next_power_of_two() as i32, STREAM_DRAW);
        gl.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, &staging.uniforms);
        gl.buffer_sub_data_u8_slice(UNIFORM_BUFFER, self.records_start as i32, cast_slice(&staging.records));
        gl.bind_buffer_range(UNIFORM_BUFFER, 0, Some(self.main), 0, VIEW_SIZE as i32);
        if !mesh.indices().is_empty() {
            gl.bind_vertex_array(Some(self.mesh_array));
            gl.bind_buffer(ARRAY_BUFFER, Some(self.vertices));
            gl.buffer_data_u8_slice(ARRAY_BUFFER, cast_slice(mesh.vertices()), STREAM_DRAW);
            gl.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(self.indices));
            gl.buffer_data_u8_slice(ELEMENT_ARRAY_BUFFER, cast_slice(mesh.indices()), STREAM_DRAW);
            point_at(gl, VERTEX_LAYOUT, size_of::<Vertex>(), 0);
        }
        gl.bind_buffer(ARRAY_BUFFER, Some(self.main));
    }

    pub(super) unsafe fn draw(&mut self, gl: &glow::Context, geometry: &Geometry) {
        match geometry {
            Geometry::Mesh(indices) => {
                gl.bind_vertex_array(Some(self.mesh_array));
                gl.draw_elements(glow::TRIANGLES, indices.len() as i32, UNSIGNED_INT, indices.start as i32 * 4);
            }
            Geometry::Particles { uniforms, records, topology, indices } => {
                gl.bind_vertex_array(Some(self.particle_array));
                self.bind_indices(gl, *topology);
                // There is no base instance before OpenGL 4.2.
                let start = self.records_start + records.start as usize * size_of::<Span>();
                point_at(gl, SPAN_LAYOUT, size_of::<Span>(), start);
                gl.bind_buffer_range(UNIFORM_BUFFER, 1, Some(self.main), *uniforms as i32, CALL_SIZE as i32);
                gl.draw_elements_instanced(
                    glow::TRIANGLES,
                    *indices as i32,
                    glow::UNSIGNED_SHORT,
                    0,
                    records.len() as i32,
                );
            }
        }
    }

    unsafe fn bind_indices(&mut self, gl: &glow::Context, topology: Topology) {
        let buffer = self.topologies.entry(topology).or_insert_with(|| {
            let buffer = gl.create_buffer().ok();
            gl.bind_buffer(ELEMENT_ARRAY_BUFFER, buffer);
            gl.buffer_data_u8_slice(ELEMENT_ARRAY_BUFFER, cast_slice(&indices_of(topology)), glow::STATIC_DRAW);
            buffer
        });
        gl.bind_buffer(ELEMENT_ARRAY_BUFFER, *buffer);
    }

    pub(super) unsafe fn destroy(self, gl: &glow::Context) {
        [self.mesh_array, self.particle_array].into_iter().for_each(|array| gl.delete_vertex_array(array));
        let buffers =
            [self.main, self.vertices, self.indices].into_iter().chain(self.topologies.into_values().flatten());
        buffers.for_each(|buffer| gl.delete_buffer(buffer));
    }
}
