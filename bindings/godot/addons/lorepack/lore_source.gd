class_name LoreSource
extends Node
## Opens a pack, keeps it in the game's language, and takes each newer build of it.
##
## Godot tells only nodes that the locale has changed, so a [LorePack] cannot follow it alone.

## The pack's language or its build has changed, so what is on screen should be read again.
signal changed

## The folder that [code]lorepack build[/code] wrote.
@export_dir var folder := "res://pack"
## Whether the pack follows the locale of [TranslationServer].
@export var follows_locale := true
## The seconds between looks for a newer build. With 0, it never looks.
@export_range(0.0, 60.0, 0.1, "or_greater", "suffix:s") var reload_interval := 1.0

## It is opened when this node enters the tree, and stays null if that fails.
var pack: LorePack


func _enter_tree() -> void:
	if pack == null:
		_open()
	else:
		# The locale may have changed while this node was outside the tree.
		_follow_locale()


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSLATION_CHANGED:
		_follow_locale()


func _open() -> void:
	pack = LorePack.open(folder)
	if pack == null:
		return
	pack.language_changed.connect(changed.emit)
	pack.rebuilt.connect(changed.emit)
	if reload_interval > 0.0:
		var timer := Timer.new()
		timer.wait_time = reload_interval
		timer.autostart = true
		# A menu that shows the data is often open while the game is paused.
		timer.process_mode = Node.PROCESS_MODE_ALWAYS
		timer.ignore_time_scale = true
		timer.timeout.connect(_reload)
		add_child(timer, false, Node.INTERNAL_MODE_BACK)


func _reload() -> void:
	if pack != null:
		pack.reload()


func _follow_locale() -> void:
	if pack != null and follows_locale:
		pack.set_closest_language([TranslationServer.get_locale()])
