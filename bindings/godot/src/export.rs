//! Puts the pack into exported games. Godot leaves out files that are not resources, and converts images and sounds.

use godot::classes::{EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::pack;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct MizzleEditorPlugin {
    exporter: Option<Gd<MizzleExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MizzleEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = self.exporter.insert(MizzleExportPlugin::new_gd()).clone();
        self.base_mut().add_export_plugin(&exporter);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct MizzleExportPlugin {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for MizzleExportPlugin {
    fn get_name(&self) -> GString {
        "mizzle".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        for path in pack::paths().into_iter().map(|path| format!("res://{path}")) {
            let bytes = FileAccess::get_file_as_bytes(&path);
            self.base_mut().add_file(&path, &bytes, false);
        }
    }

    // Godot requires the rest to exist, and calls them only for a plug-in that changes resources or scenes.

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
