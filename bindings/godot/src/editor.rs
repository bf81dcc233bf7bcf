//! Registers the addon's export plugin. Godot starts an editor plugin of a GDExtension by itself,
//! whereas one in GDScript does nothing until the user enables it.

use godot::classes::{EditorExportPlugin, EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

const EXPORT_SCRIPT: &str = "res://addons/lorepack/export_packs.gd";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct LoreEditorPlugin {
    base: Base<EditorPlugin>,
    exporter: Option<Gd<EditorExportPlugin>>,
}

#[godot_api]
impl IEditorPlugin for LoreEditorPlugin {
    fn enter_tree(&mut self) {
        let Ok(mut script) = try_load::<GDScript>(EXPORT_SCRIPT) else {
            godot_error!("lorepack: exports will lack their packs, as {EXPORT_SCRIPT} is missing");
            return;
        };
        let exporter: Gd<EditorExportPlugin> = script.instantiate(&[]).to();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}
