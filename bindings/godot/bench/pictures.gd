extends SceneTree
## Run in the demo, it saves the picture that its first argument names to the file that its second names.


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	await process_frame
	await call("_stage_" + arguments[0])
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_jpg(arguments[1], 0.88)
	quit()


func _frames(count: int) -> void:
	for frame in count:
		await process_frame


func _wait_for_shaders(node: Node) -> void:
	await _frames(3)
	while MizzleWeather.get_stats(node).shaders_pending > 0:
		await process_frame


func _open_village() -> void:
	change_scene_to_file("res://village.tscn")
	await scene_changed
	root.msaa_3d = Viewport.MSAA_4X
	current_scene.get_node("Keys").hide()


func _stage_village() -> void:
	await _open_village()
	await _wait_for_shaders(root)
	var spell := MizzleEffect3D.cast(current_scene, "fireball", Vector3(-4, 0, 3.5), Vector3(5, 0, 2.5))
	spell.skip(0.6)
	await _frames(3)
	Engine.time_scale = 0
	await _wait_for_shaders(root)


func _stage_square() -> void:
	await _open_village()
	for unwanted: String in ["House", "Hearth", "Trees", "Pond", "Path", "Wisps"]:
		current_scene.get_node(unwanted).free()
	root.get_camera_3d().look_at_from_position(Vector3(0, 7, 8), Vector3(0, 0, -16))
	ProjectSettings.set_setting("mizzle/rendering/max_lights", 32)
	for number in 2000:
		var fire := MizzleEffect3D.new()
		fire.effect = "campfire"
		var place := Vector2(0.5 + number * 0.754878, 0.5 + number * 0.56984).posmod(1) * 120
		fire.position = Vector3(place.x - 60, 0, place.y - 60)
		current_scene.add_child(fire)
	for number in 600:
		var origin := Vector3(number * 37 % 200 / 10.0 - 13, 0, -8 - number * 53 % 300 / 10.0)
		var effect := "heal" if number % 2 else "missile"
		MizzleEffect3D.cast(current_scene, effect, origin, origin + Vector3(6, 0, 0)).skip(number / 300.0)
	await _frames(12)
	Engine.time_scale = 0
	await _wait_for_shaders(root)


func _stage_editor() -> void:
	await _frames(30)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await process_frame
	EditorInterface.open_scene_from_path("res://village.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await _frames(10)
	var village := EditorInterface.get_edited_scene_root()
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	camera.look_at_from_position(Vector3(2, 2, 4), Vector3(-1.5, 1.5, -4))
	EditorInterface.edit_node(village.get_node("MizzleWeather"))
	await _frames(40)
	await _wait_for_shaders(camera)
