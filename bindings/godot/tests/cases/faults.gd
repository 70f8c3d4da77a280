extends "res://case.gd"
## Mistakes give a message, and the game goes on.


func test_a_save_shows_and_a_broken_one_names_its_line_and_changes_nothing() -> void:
	save_script("edited", RED_SQUARE)
	add_effect("edited")
	check_color(await middle(), Color.RED)
	save_script("edited", RED_SQUARE.replace("#ff0000", "#0000ff"))
	check(await until(func() -> bool: return (await middle()).b > 0.9), "the save shows")
	save_script("edited", RED_SQUARE.replace("quad {", "qaud {"))
	await until(func() -> bool: return not _log.errors.is_empty())
	expect_error("res://effects/edited.lua:4 ")
	check_color(await middle(), Color.BLUE)
	DirAccess.remove_absolute("res://effects/edited.lua")


func test_a_name_that_was_missing_plays_once_its_file_is_there() -> void:
	var effect := add_effect("late")
	var stopped := add_effect("late")
	stopped.stop()
	var weather := add_weather("late_weather", {"fade": 0})
	add(MizzleZone.new(), {"weather": "late_zone"})
	expect_error("late")
	var saying := 'local e = effect {} function e.update(fx) fx:signal("%s", 1) end return e'
	var names := ["late", "late_weather", "late_zone"]
	for own: String in names:
		save_script(own, saying % own)
	check(await until(effect.is_playing), "the effect plays")
	check(await until(func() -> bool: return weather.get_value("late_zone") > 0), "the zone plays")
	camera.position.x = 1000
	var is_outside := func() -> bool: return weather.get_value("late_weather") > 0
	check(await until(is_outside), "the weather plays")
	check(not stopped.is_playing(), "what was stopped stays so")
	# A reload may have come between the saves.
	_log.errors = _log.errors.filter(func(error: String) -> bool: return "late" not in error)
	for own: String in names:
		DirAccess.remove_absolute("res://effects/%s.lua" % own)


func test_a_missing_name_is_reported() -> void:
	var spell := MizzleEffect3D.cast(self, "firebal", Vector3.ZERO, Vector3.ONE)
	expect_error("fireball")
	add_weather("strom")
	expect_error("storm")
	add_effect("square").set("params/tnit", Color.RED)
	expect_error("tnit")
	add(MizzleZone.new(), {"weather": "nothing"})
	expect_error("nothing")
	await frames(2)
	check(not is_instance_valid(spell), "a spell that never began is freed")


func test_a_handler_may_free_its_node_or_cast_another_spell() -> void:
	var cast := []
	var spell := MizzleEffect3D.cast(self, "clock", Vector3.ZERO, Vector3.ONE)
	spell.event.connect(
		func(_event: StringName, _data: Variant) -> void:
			spell.kill()
			spell.queue_free()
			cast.append(MizzleEffect3D.cast(self, "square", Vector3.UP, Vector3.ZERO))
	)
	await frames(20)
	check(cast.size() == 1, cast)
	check_color(await middle(), Color.RED)


func test_freed_targets_cameras_and_meshes_are_let_go() -> void:
	var target := add_box(Vector3(3, 0, 0), Vector3.ONE)
	add_effect("square", {"target": target.get_path()})
	add_weather("clear", {"follow": target.get_path()})
	await frames(3)
	target.free()
	camera.free()
	await frames(3)
	add(Camera3D.new(), {"position": EYE})
	check_color(await middle(), Color.RED)


func test_a_reloaded_scene_leaves_nothing_behind() -> void:
	var counts := []
	for turn in 4:
		var scene: Node3D = add(Node3D.new())
		add(MizzleWeather.new(), {"weather": "drizzle"}, scene)
		add(MizzleEffect3D.new(), {"effect": "campfire"}, scene)
		add_box(Vector3.ZERO, Vector3.ONE, scene)
		await frames(3)
		scene.free()
		await frames(3)
		check(MizzleWeather.get_stats(self).instances == 0, MizzleWeather.get_stats(self))
		counts.append(get_tree().get_node_count())
	check(counts.count(counts[0]) == 4, counts)
	check_color(await middle(), BACKGROUND)


func test_numbers_that_are_not_finite_harm_nothing_else() -> void:
	add_effect("square")
	add_effect("campfire", {"position": Vector3(4, 0, 0), "intensity": NAN, "speed_scale": -INF})
	add_weather("clear", {"hour": NAN, "day_length": INF, "fade": NAN, "intensity": INF})
	check_color(await middle(), Color.RED)
	_log.errors = _log.errors.filter(func(error: String) -> bool: return "panic" in error)


func test_a_scene_can_be_built_on_a_thread() -> void:
	var node := add_effect("square", {"params/tint": Color.GREEN})
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	var thread := Thread.new()
	thread.start(scene.instantiate)
	add(thread.wait_to_finish())
	check_color(await middle(), Color.GREEN)
