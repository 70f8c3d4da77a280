//! One draw in the server. It is told only what has changed, since each call makes Godot do some work again.

use std::rc::Rc;

use godot::classes::RenderingServer;
use godot::classes::rendering_server::{InstanceFlags, MultimeshTransformFormat, ShadowCastingSetting};
use godot::prelude::*;
use mizzle::godot::{Shape, Slot};

use super::{Owned, Resources, Stage};

/// Culling knows nothing of where a shader puts things.
const EVERYWHERE: f32 = 1e7;
/// Metres between draws that must keep their order.
const NUDGE: f32 = 1e-3;
const TABLES: [&str; 3] = ["table", "data", "clipmap"];

pub struct Item {
    pub id: u64,
    /// An instance, or a canvas item.
    placed: Owned,
    is_spatial: bool,
    multimesh: Owned,
    material: Owned,
    mesh: Option<(Shape, Rc<Owned>)>,
    _shader: Rc<Owned>,
    _textures: Vec<Rc<Owned>>,
    room: u32,
    copies: u32,
    tables: [Rid; 3],
    literals: Vec<f32>,
    priority: i32,
    offset: f32,
}

impl Item {
    pub fn new(slot: &Slot, stage: &Stage, resources: &mut Resources) -> Item {
        let mut server = RenderingServer::singleton();
        let (shader, material) = (resources.shader(slot), Owned(server.material_create()));
        server.material_set_shader(material.0, shader.0);
        server.material_set_param(material.0, "header", &slot.header.to_variant());
        let mut textures = Vec::new();
        for (place, texture) in slot.textures.iter().enumerate() {
            let Some((rid, kept)) = texture.as_ref().map(|texture| resources.texture(texture)) else { continue };
            server.material_set_param(material.0, &format!("texture{place}"), &rid.to_variant());
            textures.push(kept);
        }
        let multimesh = Owned(server.multimesh_create());
        let bounds = Aabb::new(Vector3::splat(-EVERYWHERE), Vector3::splat(2.0 * EVERYWHERE));
        server.multimesh_set_custom_aabb(multimesh.0, bounds);
        let placed = match stage {
            &Stage::Scenario { scenario, layer } => {
                let instance = Owned(server.instance_create2(multimesh.0, scenario));
                server.instance_set_layer_mask(instance.0, layer);
                server.instance_set_custom_aabb(instance.0, bounds);
                server.instance_geometry_set_material_override(instance.0, material.0);
                server.instance_geometry_set_cast_shadows_setting(instance.0, ShadowCastingSetting::OFF);
                server.instance_geometry_set_flag(instance.0, InstanceFlags::IGNORE_OCCLUSION_CULLING, true);
                instance
            }
            Stage::Canvas(canvas) => {
                let item = Owned(server.canvas_item_create());
                let rect = Rect2::new(Vector2::splat(-EVERYWHERE), Vector2::splat(2.0 * EVERYWHERE));
                server.canvas_item_set_parent(item.0, canvas.0);
                server.canvas_item_set_material(item.0, material.0);
                server.canvas_item_set_custom_rect_ex(item.0, true).rect(rect).done();
                server.canvas_item_add_multimesh(item.0, multimesh.0);
                item
            }
        };
        Item {
            id: slot.id,
            placed,
            is_spatial: matches!(stage, Stage::Scenario { .. }),
            multimesh,
            material,
            mesh: None,
            _shader: shader,
            _textures: textures,
            room: 0,
            copies: u32::MAX,
            tables: [Rid::Invalid; 3],
            literals: Vec::new(),
            priority: 0,
            offset: f32::NAN,
        }
    }

    pub fn follow(&mut self, slot: &Slot, tables: [Rid; 3], eye: Vector3, resources: &mut Resources) {
        if slot.copies == 0 && self.copies == 0 {
            return;
        }
        let server = &mut *RenderingServer::singleton();
        self.follow_geometry(slot, resources, server);
        for ((name, rid), known) in TABLES.into_iter().zip(tables).zip(&mut self.tables) {
            if std::mem::replace(known, rid) != rid {
                server.material_set_param(self.material.0, name, &rid.to_variant());
            }
        }
        if self.literals != slot.literals {
            self.literals.clone_from(&slot.literals);
            let literals = PackedFloat32Array::from(&slot.literals[..]);
            server.material_set_param(self.material.0, "literals", &literals.to_variant());
        }
        self.follow_order(slot, eye, server);
    }

    fn follow_geometry(&mut self, slot: &Slot, resources: &mut Resources, server: &mut RenderingServer) {
        if slot.copies > self.room {
            self.room = slot.copies.next_power_of_two();
            server.multimesh_allocate_data(self.multimesh.0, self.room as i32, MultimeshTransformFormat::TRANSFORM_2D);
        }
        if self.mesh.as_ref().is_none_or(|(shape, _)| *shape != slot.shape) {
            let mesh = resources.mesh(slot.shape);
            server.multimesh_set_mesh(self.multimesh.0, mesh.0);
            self.mesh = Some((slot.shape, mesh));
        }
        let before = std::mem::replace(&mut self.copies, slot.copies);
        if before != slot.copies {
            server.multimesh_set_visible_instances(self.multimesh.0, slot.copies as i32);
        }
        // Even one that draws nothing would have Godot copy the screen for it.
        match (before == 0) == (slot.copies == 0) {
            true => {}
            false if self.is_spatial => server.instance_set_visible(self.placed.0, slot.copies > 0),
            false => server.canvas_item_set_visible(self.placed.0, slot.copies > 0),
        }
    }

    fn follow_order(&mut self, slot: &Slot, eye: Vector3, server: &mut RenderingServer) {
        // Godot sorts by the distance to the instance, which is at the origin, less this offset.
        let (order, distance) = (slot.order, eye.length());
        let nudges = order.place as f32 * NUDGE.max(4.0 * f32::EPSILON * distance);
        let offset = if self.is_spatial { distance - order.depth + nudges } else { order.place as f32 };
        match std::mem::replace(&mut self.offset, offset) == offset {
            true => {}
            false if self.is_spatial => server.instance_set_pivot_data(self.placed.0, offset, false),
            false => server.canvas_item_set_draw_index(self.placed.0, order.place as i32),
        }
        if self.is_spatial && std::mem::replace(&mut self.priority, order.priority) != order.priority {
            server.material_set_render_priority(self.material.0, order.priority);
            // Godot notes a priority only when an instance takes a material.
            server.instance_geometry_set_material_override(self.placed.0, self.material.0);
        }
    }
}
