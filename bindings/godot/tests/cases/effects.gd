extends "res://case.gd"
## The effect nodes' properties, methods and signals.


func test_params_are_typed_properties_that_can_be_animated() -> void:
	var node := add_effect("square")
	var types := {}
	for property in node.get_property_list():
		types[property.name] = [property.type, property.hint]
	check(types["params/tint"] == [TYPE_COLOR, PROPERTY_HINT_COLOR_NO_ALPHA], types["params/tint"])
	check(types["params/size"] == [TYPE_FLOAT, PROPERTY_HINT_RANGE], types["params/size"])
	check(types["params/way"] == [TYPE_STRING, PROPERTY_HINT_ENUM], types["params/way"])
	check_color(await middle(), Color.RED)

	var animation := Animation.new()
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "%s:params/tint" % node.name)
	animation.track_insert_key(0, 0.0, Color.RED)
	animation.track_insert_key(0, 0.2, Color.BLUE)
	var library := AnimationLibrary.new()
	library.add_animation("cool", animation)
	var player: AnimationPlayer = add(AnimationPlayer.new())
	player.add_animation_library("", library)
	player.play("cool")
	await frames(10)
	check_color(await middle(), Color.BLUE)


func test_a_scene_keeps_the_params_that_were_set_and_no_others() -> void:
	var node := add_effect("square", {"params/tint": Color.GREEN})
	var scene := PackedScene.new()
	scene.pack(node)
	node.free()
	var names := range(scene.get_state().get_node_property_count(0)).map(
		func(place: int) -> String: return scene.get_state().get_node_property_name(0, place)
	)
	check("params/tint" in names and "params/size" not in names, names)
	add(scene.instantiate())
	check_color(await middle(), Color.GREEN)


func test_a_cast_spell_signals_its_events_and_frees_itself() -> void:
	var heard := []
	var spell := MizzleEffect3D.cast(self, "clock", Vector3.ZERO, Vector3(3, 0, -4))
	spell.event.connect(func(event: StringName, data: Variant) -> void: heard.append([event, data]))
	spell.finished.connect(func() -> void: heard.append("finished"))
	await frames(40)
	check(heard == [[&"half", {"pos": Vector3(3, 0, -4), "count": 3.0}], "finished"], heard)
	check(not is_instance_valid(spell), "it is freed")


func test_it_follows_pause_and_the_time_scale() -> void:
	var node := add_effect("clock")
	var always := add_effect("clock", {"process_mode": PROCESS_MODE_ALWAYS})
	await frames(4)
	get_tree().paused = true
	await frames(1)
	var before := node.get_value("time")
	await frames(6)
	check(before > 0 and node.get_value("time") == before, "it is paused")
	check(always.get_value("time") > before + 0.15, "one that always runs goes on")
	get_tree().paused = false
	Engine.time_scale = 0.5
	await frames(12)
	check(abs(node.get_value("time") - before - 0.2) < 0.06, node.get_value("time") - before)


func test_a_game_can_skip_ahead_and_set_state() -> void:
	var node := add_effect("clock")
	node.skip(0.6)
	node.set_state("given", 7)
	await frames(3)
	check(node.get_value("time") > 0.6 and node.get_value("given") == 7, node.get_value("time"))


func test_it_follows_its_parent_and_hides_with_it() -> void:
	var parent: Node3D = add(Node3D.new(), {"position": Vector3(5, 1, 0)})
	add(MizzleEffect3D.new(), {"effect": "square"}, parent)
	check_color(await middle(), BACKGROUND)
	parent.position.x = 0
	check_color(await middle(), Color.RED)
	parent.hide()
	check_color(await middle(), BACKGROUND)


func test_its_light_is_one_of_godots() -> void:
	add_box(Vector3(0, 1, -1.5), Vector3(8, 8, 1))
	var before := await middle()
	var lamp := add_effect("lamp")
	await frames(20)
	var lit := await middle()
	check(lit.g > before.g + 0.1 and lit.r < before.r + 0.05, [before, lit])
	lamp.free()
	check_color(await middle(), before)


func test_its_sound_goes_through_a_bus() -> void:
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Effects")
	var capture := AudioEffectCapture.new()
	AudioServer.add_bus_effect(1, capture)
	ProjectSettings.set_setting("mizzle/audio/bus", "Effects")
	add_effect("campfire", {"position": EYE + Vector3(2, -1, -1)})
	var power := [Vector2.ZERO]
	var is_heard := func() -> bool:
		for sample in capture.get_buffer(capture.get_frames_available()):
			power[0] += sample * sample
		return power[0].y > 0.05
	check(await until(is_heard), power)
	check(power[0].y > 1.2 * power[0].x, "it is on the right: %s" % power)
	ProjectSettings.set_setting("mizzle/audio/bus", "Master")
	AudioServer.remove_bus(1)


func test_particles_can_start_on_a_mesh() -> void:
	var box := add_box(Vector3(0, 1, -20), Vector3(0.1, 0.1, 0.1))
	box.hide()
	var node := add_effect("on_shape", {"position": Vector3(30, 0, 0)})
	node.set_shape(box)
	check_color(await middle(), Color.RED)


func test_an_effect_can_use_the_projects_images() -> void:
	add_effect("textured")
	check_color(await middle(), Color.GREEN)


func test_the_guides_script_casts_a_fireball() -> void:
	var caster: Node3D = add(Node3D.new(), {"script": load("res://guide.gd")})
	var press := InputEventAction.new()
	press.action = "ui_accept"
	press.pressed = true
	get_viewport().push_input(press)
	await frames(2)
	check(caster.get_child_count() == 1 and caster.get_child(0).is_playing(), "nothing was cast")
