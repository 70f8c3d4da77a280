extends "res://case.gd"
## Compares Godot's pictures with those of `mizzle render`, which `scripts/godot` has made.

## Of 255: the mean difference of a pixel's worst channel, and what counts as far off.
const MEAN := 1.0
const FAR_OFF := 24
## The share of the pixels that may be far off.
const MOST_FAR_OFF := 0.005


func test_the_bundled_effects_look_as_mizzle_renders_them() -> void:
	var is_gamma := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	camera.position = Vector3(2, 1.5, 7)
	add_weather("", {"hour": 10})
	for line in FileAccess.get_file_as_string("res://scenes.txt").split("\n", false):
		var effect := line.get_slice(" ", 0)
		var node := await play_until(effect, float(line.get_slice(" ", 1)))
		var ours := await picture()
		node.free()
		ours.save_png("res://%s.png" % effect)
		var path := "res://assets/references/%s_%s.png" % [effect, "gamma" if is_gamma else "linear"]
		var theirs := Image.new()
		theirs.load_png_from_buffer(FileAccess.get_file_as_bytes(path))
		compare(effect, ours, theirs)


func play_until(effect: String, time: float) -> MizzleEffect3D:
	Engine.time_scale = 0
	await frames(2)
	var node := add_effect(effect, {"seed": 7, "position": Vector3.ZERO})
	if effect not in ["campfire", "portal", "rain", "sky"]:
		node.look_at(Vector3.RIGHT)
	else:
		node.target_position = Vector3(6, 0, 0)
	await frames(2)
	Engine.time_scale = 1
	await frames(roundi(time * 30))
	Engine.time_scale = 0
	return node


func compare(effect: String, ours: Image, theirs: Image) -> void:
	var sum := 0.0
	var far_off := 0.0
	var drawn := 0
	for x in 320:
		for y in 180:
			var difference := 255 * distance(ours.get_pixel(x, y), theirs.get_pixel(x, y))
			sum += difference
			far_off += int(difference > FAR_OFF)
			drawn += int(distance(theirs.get_pixel(x, y), BACKGROUND) > 0.1)
	var mean := sum / (320 * 180)
	print("  %s: a mean of %.2f, and %d far off among %d drawn" % [effect, mean, far_off, drawn])
	check(drawn > 100 and far_off < drawn / 10.0, "%s: %d of %d" % [effect, far_off, drawn])
	check(mean <= MEAN and far_off / (320 * 180) <= MOST_FAR_OFF, "%s differs" % effect)
