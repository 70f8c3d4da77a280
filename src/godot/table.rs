//! The float texture that stands in for uniform blocks and vertex buffers: the view, a header for each slot, and then
//! the instance records and the CPU's vertices. Whole numbers are stored as floats, which hold 24 bits exactly.

use std::sync::Arc;

use super::Shader;
use super::layout::{CALL_TEXELS, QUADS, RECORD_TEXELS, VERTEX_TEXELS, header_of};
use super::slots::Slots;
use crate::frame::Span;
use crate::plan::{CALL_HEADER_SIZE, Geometry, Plan, VIEW_SIZE};
use crate::primitive::QUAD_INDICES;
use crate::primitive::geometry::Vertex;
use crate::recycle::recycle;

pub(super) fn write(
    plan: &Plan<Arc<Shader>>,
    slots: &Slots,
    ([width, height], headroom): ([f32; 2], f32),
    table: &mut Vec<f32>,
) {
    recycle(table);
    let Some(first) = plan.passes.first() else { return };
    table.resize(4 * header_of(slots.0.len()), 0.0);
    copy_words(&plan.staging.uniforms[..VIEW_SIZE as usize], &first.shader.whole_in_view, table);
    let records = table.len() / 4;
    plan.staging.records.iter().for_each(|span| table.extend_from_slice(&record_of(span)));
    let vertices = table.len() / 4;
    plan.mesh.vertices().iter().for_each(|vertex| table.extend_from_slice(&texels_of(vertex)));

    for slot in slots.0.iter().flatten().filter(|slot| slot.copies > 0) {
        let header = 4 * slot.header as usize;
        let start = match &plan.passes[slot.pass].geometry {
            Geometry::Particles { uniforms, records: own, .. } => {
                let bytes = &plan.staging.uniforms[*uniforms as usize..][..CALL_HEADER_SIZE];
                copy_words(bytes, &slot.shader.whole_in_call, &mut table[header..]);
                records + own.start as usize * RECORD_TEXELS
            }
            // For each quad, where its first vertex is. Those that fill up the last copy have none.
            Geometry::Mesh(own) => {
                let (start, indices) = (table.len(), &plan.mesh.indices()[own.start as usize..own.end as usize]);
                let quads = indices.chunks_exact(QUAD_INDICES.len()).filter(|quad| quad[0] != quad[1]);
                table.extend(quads.map(|quad| (vertices + quad[0] as usize * VERTEX_TEXELS) as f32));
                table.resize(start + (slot.copies * QUADS) as usize, -1.0);
                start / 4
            }
        };
        table[header + 4 * CALL_TEXELS..][..4].copy_from_slice(&[start as f32, headroom, width, height]);
    }
}

/// `whole` has the places of the words that are whole numbers.
fn copy_words(bytes: &[u8], whole: &[usize], out: &mut [f32]) {
    let words = bytes.as_chunks().0;
    out.iter_mut().zip(words).for_each(|(out, word)| *out = f32::from_ne_bytes(*word));
    whole.iter().for_each(|&place| out[place] = u32::from_ne_bytes(words[place]) as f32);
}

fn record_of(span: &Span) -> [f32; 4 * RECORD_TEXELS] {
    let [[index_high, index_low], [seed_high, seed_low], [state_high, state_low]] =
        [span.index, span.seed, span.state].map(|number| [(number >> 16) as f32, (number & 0xFFFF) as f32]);
    let ([x, y, z], [east, up, south]) = (span.origin, span.step);
    bytemuck::cast([
        [span.age, span.age_step, span.life, span.life_spread],
        [x, y, z, span.opacity],
        [east, up, south, span.attrs as f32],
        [index_high, seed_high, state_high, span.count as f32],
        [index_low, seed_low, state_low, span.slot as f32],
    ])
}

fn texels_of(vertex: &Vertex) -> [f32; 4 * VERTEX_TEXELS] {
    let ([u, v], [red, green, blue]) = (vertex.uv, vertex.haze);
    bytemuck::cast([vertex.position, [u, v, 0.0, 0.0], vertex.color, [red, green, blue, vertex.soft]])
}
