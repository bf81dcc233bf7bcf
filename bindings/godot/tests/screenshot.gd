extends SceneTree
## Types into the demo in a window, and saves a picture of it. Its argument is the file to write.


func _initialize() -> void:
	TranslationServer.set_locale("en")
	root.add_child(load("res://codex.tscn").instantiate())
	await process_frame
	for character in "amber":
		var key := InputEventKey.new()
		key.pressed = true
		key.unicode = character.unicode_at(0)
		root.push_input(key)
	await process_frame
	await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]))
