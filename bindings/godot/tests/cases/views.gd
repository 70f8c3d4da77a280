extends "res://case.gd"
## Cameras, viewports, and Godot's own things in the same picture.


func test_scenery_hides_it() -> void:
	add_effect("square")
	var wall := add_box(Vector3(0, 1, 2), Vector3.ONE)
	check((await middle()).r < 0.5, "it is behind the box")
	wall.position.z = -2
	check_color(await middle(), Color.RED)


func test_it_softens_against_the_scenes_depth_with_or_without_msaa() -> void:
	add_effect("square", {"params/soft": 2})
	var wall := add_box(Vector3.ZERO, Vector3(9, 9, 1))
	for msaa: Viewport.MSAA in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		get_viewport().msaa_3d = msaa
		wall.position.z = -0.6
		check((await middle()).r < 0.5, [msaa, await middle()])
		wall.position.z = -3
		check_color(await middle(), Color.RED)


func test_it_is_sorted_among_godots_transparent_things() -> void:
	var glass := StandardMaterial3D.new()
	glass.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	glass.albedo_color = Color.BLUE
	var pane: MeshInstance3D = add(MeshInstance3D.new(), {"mesh": QuadMesh.new()})
	pane.material_override = glass
	add_effect("square")
	for z: float in [2.0, -2.0]:
		pane.position = Vector3(0, 1, z)
		check_color(await middle(), Color.BLUE if z > 0 else Color.RED)


func test_each_camera_sees_its_own_view_with_or_without_msaa() -> void:
	add_effect("square")
	add_effect("square", {"position": Vector3(20, 1, 0), "params/tint": Color.GREEN})
	var other: SubViewport = add(SubViewport.new(), {"size": Vector2i(90, 120)})
	other.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	other.msaa_3d = Viewport.MSAA_4X
	var lens := {"position": Vector3(20, 1, 8), "projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 6}
	add(Camera3D.new(), lens, other)
	check_color(await middle(), Color.RED)
	var image := await picture(other)
	check_color(image.get_pixel(45, 60), Color.GREEN)
	# Two of the six metres are 40 of the 120 pixels.
	check_color(image.get_pixel(45, 42), Color.GREEN)
	check_color(image.get_pixel(45, 38), BACKGROUND)


func test_worlds_are_apart() -> void:
	var other: SubViewport = add(SubViewport.new(), {"size": Vector2i(64, 64), "own_world_3d": true})
	other.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add(Camera3D.new(), {"position": EYE}, other)
	add(MizzleEffect3D.new(), {"effect": "square", "position": Vector3.UP}, other)
	check_color(await middle(other), Color.RED)
	check_color(await middle(), BACKGROUND)


func test_multiplying_by_white_changes_nothing_in_any_environment() -> void:
	var node := add_effect("square", {"params/way": "multiply", "params/tint": Color.WHITE})
	var wall := add_box(Vector3(0, 1, -3), Vector3(30, 30, 1))
	wall.material_override = StandardMaterial3D.new()
	wall.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	wall.material_override.albedo_color = Color(0.6, 0.6, 0.6)
	var glowing := {"glow_enabled": true, "glow_intensity": 0}
	for settings: Dictionary in [{}, glowing, {"tonemap_mode": Environment.TONE_MAPPER_FILMIC}]:
		camera.environment = Environment.new()
		for setting: String in settings:
			camera.environment.set(setting, settings[setting])
		node.set("params/tint", Color.WHITE)
		var image := await picture()
		check_color(image.get_pixel(160, 90), image.get_pixel(10, 10), 0.02)
		node.set("params/tint", Color(0.5, 0.5, 0.5))
		var share := (await middle()).g / image.get_pixel(10, 10).g
		check(share > 0.35 and share < 0.7, [settings, share])


func test_in_2d_it_follows_the_canvas() -> void:
	camera.free()
	var map: Node2D = add(Node2D.new())
	add(MizzleEffect2D.new(), {"effect": "square", "position": Vector2(1000, 500)}, map)
	var lens: Camera2D = add(Camera2D.new(), {"position": Vector2(1050, 520)}, map)
	var image := await picture()
	# A metre is 32 pixels.
	check_color(image.get_pixel(110 - 30, 70 - 30), Color.RED)
	check_color(image.get_pixel(110 + 30, 70 + 30), Color.RED)
	check_color(image.get_pixel(110 + 34, 70), BACKGROUND)
	lens.zoom = Vector2(0.5, 0.5)
	image = await picture()
	check_color(image.get_pixel(135 + 14, 80), Color.RED)
	check_color(image.get_pixel(135 + 18, 80), BACKGROUND)


func test_in_2d_the_weather_is_under_the_interface() -> void:
	camera.free()
	add(MizzleWeather.new(), {"weather": "storm"}, add(Node2D.new()))
	add(ColorRect.new(), {"size": Vector2(160, 180), "color": Color.BLACK}, add(CanvasLayer.new()))
	var image := await picture()
	var colors := [{}, {}]
	for x in 320:
		for y in 180:
			colors[int(x >= 160)][image.get_pixel(x, y)] = true
	check(colors[0].size() == 1 and colors[1].size() > 20, [colors[0].size(), colors[1].size()])
