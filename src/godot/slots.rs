//! Gives each of a plan's passes a slot: a material and an instance that Godot keeps from frame to frame.

use std::sync::Arc;

use super::layout::{QUADS, header_of};
use super::{Shader, depth_of};
use crate::frame::Frame;
use crate::plan::{CALL_HEADER_SIZE, Geometry, Pass, Plan, indices_of, most_in_record};
use crate::primitive::Topology;
use crate::texture::Texture;
use crate::unique_id;

/// Frames after which a slot that has drawn nothing is given up.
const MAX_IDLE: u32 = 300;

/// The mesh that a slot draws many times. Only its indices matter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape {
    topology: Topology,
    count: u32,
}

impl Shape {
    /// In a few sizes, so that there are few meshes. A shader drops the primitives that a record does not have.
    fn holding(topology: Topology, count: u32) -> Shape {
        let step = (count.next_power_of_two() / 4).max(1);
        Shape { topology, count: count.next_multiple_of(step).min(most_in_record(topology)) }
    }

    /// How many corners it has.
    pub fn corners(self) -> usize {
        (self.topology.corners() * self.count) as usize
    }

    /// Three for each triangle.
    pub fn indices(self) -> impl Iterator<Item = i32> {
        indices_of(self.topology).into_iter().take((self.topology.index_count() * self.count) as usize).map(i32::from)
    }
}

/// Where a draw comes among Godot's own transparent things.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Order {
    /// Among the view's draws.
    pub place: usize,
    /// Below 0 before them, at 0 among them, and above 0 after them.
    pub priority: i32,
    /// Metres from the camera. It never rises from one draw to the next.
    pub depth: f32,
}

/// One draw.
pub struct Slot {
    /// Never the same for two slots.
    pub id: u64,
    /// What it draws with.
    pub shader: Arc<Shader>,
    /// For `texture0` and those after it. `None` stands for plain white.
    pub textures: Vec<Option<Arc<Texture>>>,
    /// The value of the uniform `header`.
    pub header: i32,
    /// That of `literals`.
    pub literals: Vec<f32>,
    /// What it draws.
    pub shape: Shape,
    /// How many times. It is 0 while the slot is idle.
    pub copies: u32,
    /// When.
    pub order: Order,
    /// Among the plan's.
    pub(super) pass: usize,
    idle: u32,
}

#[derive(Default)]
pub(super) struct Slots(pub Vec<Option<Slot>>);

impl Slots {
    pub(super) fn assign(&mut self, plan: &Plan<Arc<Shader>>, frame: &Frame) {
        for place in &mut self.0 {
            place.take_if(|slot| slot.idle > MAX_IDLE);
            place.iter_mut().for_each(|slot| (slot.copies, slot.idle) = (0, slot.idle + 1));
        }
        let mut last = Order { priority: i32::MIN, ..Order::default() };
        for (place, pass) in plan.passes.iter().enumerate() {
            let (shape, copies) = match &pass.geometry {
                Geometry::Particles { records, topology, indices, .. } => {
                    (Shape::holding(*topology, indices / topology.index_count()), records.len() as u32)
                }
                Geometry::Mesh(indices) => {
                    (Shape::holding(Topology::QUAD, QUADS), (indices.len() as u32).div_ceil(6 * QUADS))
                }
            };
            let slot = self.idle_one_for(pass, shape);
            (slot.shape, slot.copies, slot.pass, slot.idle) = (shape, copies, place, 0);
            slot.order = Order { place, ..order_after(last, pass, frame) };
            last = if pass.shader.is_opaque { last } else { slot.order };
            slot.literals.clear();
            if let Geometry::Particles { uniforms, .. } = pass.geometry {
                let bytes = &plan.staging.uniforms[uniforms as usize + CALL_HEADER_SIZE..];
                let words = bytes.as_chunks().0.iter().take(4 * pass.shader.literal_vectors);
                slot.literals.extend(words.map(|word| f32::from_ne_bytes(*word)));
                slot.literals.resize(4 * pass.shader.literal_vectors, 0.0);
            }
        }
    }

    fn idle_one_for(&mut self, pass: &Pass<Arc<Shader>>, shape: Shape) -> &mut Slot {
        let textures = pass.draw_textures.all();
        let id = |texture: &Option<Arc<Texture>>| texture.as_ref().map(|texture| texture.id());
        let suits = |slot: &Slot| {
            slot.idle > 0
                && Arc::ptr_eq(&slot.shader, &pass.shader)
                && slot.textures.iter().map(id).eq(textures.iter().map(id))
        };
        let found = self.0.iter().position(|slot| slot.as_ref().is_some_and(suits));
        let place = found.or_else(|| self.0.iter().position(Option::is_none)).unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(place + 1), || None);
        self.0[place].get_or_insert_with(|| Slot {
            id: unique_id(),
            shader: pass.shader.clone(),
            textures: textures.into(),
            header: header_of(place) as i32,
            literals: Vec::new(),
            shape,
            copies: 0,
            order: Order::default(),
            pass: 0,
            idle: 0,
        })
    }
}

/// Layer 0 mixes with Godot's own things by depth. What surrounds the camera comes after those that have a place.
fn order_after(last: Order, pass: &Pass<Arc<Shader>>, frame: &Frame) -> Order {
    let Some(draw) = frame.draws.get(pass.draw) else { return last };
    let priority = match draw.key.layer {
        _ if draw.key.screen => 2,
        ..0.0 => -1,
        0.0 if depth_of(draw, frame).is_some_and(f32::is_finite) => 0,
        0.0 if last.priority < 0 && frame.draws[pass.draw..].iter().any(|later| later.key.depth.is_some()) => -1,
        _ => 1,
    };
    let (priority, depth) = (priority.max(last.priority), depth_of(draw, frame).unwrap_or(0.0).max(0.0));
    let furthest = if priority == last.priority { last.depth } else { f32::INFINITY };
    Order { place: 0, priority, depth: if priority == 0 { depth.min(furthest) } else { 0.0 } }
}
