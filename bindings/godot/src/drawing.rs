//! Shows one viewport's frames through the `RenderingServer`. Each of the plan's slots is a multimesh with a material.

mod cached;
mod floats;
mod item;
mod resources;

use godot::classes::RenderingServer;
use godot::prelude::*;
use mizzle::Frame;
use mizzle::godot::{Surface, View};

use crate::log;
use floats::{Clipmap, FloatTexture};
use item::Item;
pub use resources::Resources;

/// An object of the server's, which is freed with this.
pub struct Owned(Rid);

impl Drop for Owned {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.0);
    }
}

/// What a viewport's draws are put into.
pub enum Stage {
    Scenario { scenario: Rid, layer: u32 },
    Canvas(Owned),
}

impl Stage {
    /// A canvas of its own: over the viewport's world, and under its canvas layers.
    pub fn canvas_over(viewport: Rid) -> Stage {
        let mut server = RenderingServer::singleton();
        let canvas = Owned(server.canvas_create());
        server.viewport_attach_canvas(viewport, canvas.0);
        server.viewport_set_canvas_stacking(viewport, canvas.0, 0, i32::from(i16::MAX));
        Stage::Canvas(canvas)
    }
}

pub struct Drawing {
    view: View,
    /// One for each slot. They are freed before what they use.
    items: Vec<Option<Item>>,
    table: FloatTexture,
    data: FloatTexture,
    clipmap: Option<Clipmap>,
    stage: Stage,
    pending: usize,
}

impl Drawing {
    pub fn new(stage: Stage) -> Drawing {
        let (table, data) = (FloatTexture::new(), FloatTexture::new());
        Drawing { view: View::default(), items: Vec::new(), table, data, clipmap: None, stage, pending: 0 }
    }

    pub fn is_spatial(&self) -> bool {
        matches!(self.stage, Stage::Scenario { .. })
    }

    /// Makes a call that the server counts as a change.
    pub fn touch(&self) {
        RenderingServer::singleton().texture_set_path(self.table.rid(), "mizzle");
    }

    /// Draw calls, and how many wait for a shader.
    pub fn counts(&self) -> (usize, usize) {
        (self.view.slots().iter().flatten().filter(|slot| slot.copies > 0).count(), self.pending)
    }

    /// `eye` is where the camera is, and `viewport` what it draws into.
    pub fn draw(
        &mut self,
        frame: &Frame,
        surface: Surface,
        (eye, viewport): (Vector3, Rid),
        resources: &mut Resources,
    ) {
        self.pending = cached::draw(frame, viewport, resources);
        self.view.prepare(frame, surface, &mut resources.shaders);
        self.pending += self.view.pending();
        self.view.take_diagnostics().iter().for_each(log::report);
        if self.view.slots().iter().flatten().any(|slot| slot.copies > 0) {
            self.table.write(&[self.view.table()]);
            self.data.write(&self.view.data(frame));
            let clipmap = &mut self.clipmap;
            self.view
                .clipmap_changes(frame, |row, numbers| clipmap.get_or_insert_with(Clipmap::new).set_row(row, numbers));
            clipmap.iter_mut().for_each(Clipmap::upload);
        }

        let tables = [self.table.rid(), self.data.rid(), self.clipmap.as_ref().map_or(Rid::Invalid, Clipmap::rid)];
        self.items.resize_with(self.view.slots().len(), || None);
        for (item, slot) in self.items.iter_mut().zip(self.view.slots()) {
            item.take_if(|item| slot.as_ref().is_none_or(|slot| slot.id != item.id));
            if let Some(slot) = slot {
                let item = item.get_or_insert_with(|| Item::new(slot, &self.stage, resources));
                item.follow(slot, tables, eye, resources);
            }
        }
    }
}
