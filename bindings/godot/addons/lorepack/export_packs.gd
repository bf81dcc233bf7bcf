@tool
extends EditorExportPlugin
## Adds the project's packs to an export. Godot leaves out files that are not resources.


func _get_name() -> String:
	return "lorepack"


func _export_begin(_features: PackedStringArray, _debug: bool, _path: String, _flags: int) -> void:
	# A preset that lists what it exports, such as a demo's, must not get data that it did not ask for.
	var listing_modes := [
		EditorExportPreset.EXPORT_SELECTED_SCENES, EditorExportPreset.EXPORT_SELECTED_RESOURCES
	]
	if get_export_preset().get_export_filter() not in listing_modes:
		_add_packs_in("res://")


func _add_packs_in(folder: String) -> void:
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if path.get_extension() == "lore" and _needs_adding(path):
			add_file(path, FileAccess.get_file_as_bytes(path), false)
	for child in DirAccess.get_directories_at(folder):
		# On Windows, a leading dot does not hide a folder such as .godot from the listing.
		if not child.begins_with("."):
			_add_packs_in(folder.path_join(child))


## The preset's filters still count, so that a server's pack can be kept out of a client.
func _needs_adding(path: String) -> bool:
	var preset := get_export_preset()
	if _matches(path, preset.get_exclude_filter()):
		return false
	# Godot itself adds what the other filter names.
	return not _matches(path, preset.get_include_filter())


func _matches(path: String, filters: String) -> bool:
	for filter in filters.split(",", false):
		var pattern := filter.strip_edges()
		if path.matchn(pattern) or path.trim_prefix("res://").matchn(pattern):
			return true
	return false
