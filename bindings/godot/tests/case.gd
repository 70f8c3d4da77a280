extends Node3D
## A scene for one test, with a camera. A test fails on any error that it does not expect.

const RED_SQUARE := """
local e = effect { params = { tint = { default = "#ff0000" }, size = { default = 2, max = 4 } } }
e:emitter("square", { burst = 1, life = 1000 }, function(p, fx)
  quad { pos = p.origin, size = fx.params.size, color = fx.params.tint, lit = false }
end)
return e
"""
const BACKGROUND := Color(0.2, 0.2, 0.2)
const EYE := Vector3(0, 1, 8)

var camera := Camera3D.new()
var failures: Array[String] = []
var _log := Log.new()


class Log:
	extends Logger

	var errors: Array[String] = []

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		errors.append("%s:%d %s %s" % [file, line, code, rationale])


## Returns how many ran, and how many failed.
static func run_all(script: GDScript, parent: Node) -> Vector2i:
	var counts := Vector2i.ZERO
	var filters := Array(OS.get_cmdline_user_args())
	for method in script.get_script_method_list():
		var title: String = "%s: %s" % [script.resource_path.get_file().get_basename(), method.name]
		var is_chosen := filters.is_empty() or filters.any(title.contains)
		if method.name.begins_with("test_") and is_chosen:
			var found: Array[String] = await script.new().run(method.name, parent)
			print("FAILED " if found else "ok ", title, "\n  ".join([""] + found))
			counts += Vector2i(1, int(not found.is_empty()))
	return counts


func run(method: String, parent: Node) -> Array[String]:
	OS.add_logger(_log)
	var viewport := SubViewport.new()
	viewport.size = Vector2i(320, 180)
	viewport.own_world_3d = true
	viewport.audio_listener_enable_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	camera.position = EYE
	camera.fov = 50
	add_child(camera)
	viewport.add_child(self)
	parent.add_child(viewport)
	await call(method)
	get_tree().paused = false
	Engine.time_scale = 1
	OS.remove_logger(_log)
	# Left until the frame ends, its world could report errors during the next test.
	parent.remove_child(viewport)
	viewport.queue_free()
	return failures + _log.errors


func check(is_true: bool, what: Variant) -> void:
	if not is_true:
		failures.append("%s (line %d)" % [what, get_stack()[1].line])


func check_color(found: Color, wanted: Color, tolerance := 0.03) -> void:
	if distance(found, wanted) > tolerance:
		failures.append("%s is not %s (line %d)" % [found, wanted, get_stack()[1].line])


## Fails unless an error that holds [param text] has been logged.
func expect_error(text: String) -> void:
	var others := _log.errors.filter(func(error: String) -> bool: return text not in error)
	if others.size() == _log.errors.size():
		failures.append("no error says `%s`" % text)
	_log.errors.assign(others)


static func distance(a: Color, b: Color) -> float:
	return max(abs(a.r - b.r), abs(a.g - b.g), abs(a.b - b.b))


func add(node: Node, properties := {}, parent: Node = self) -> Variant:
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	return node


func add_effect(effect: String, properties := {}) -> MizzleEffect3D:
	return add(MizzleEffect3D.new(), {"effect": effect, "position": Vector3.UP}.merged(properties, true))


## With no sky and no atmosphere, unless [param properties] ask for them.
func add_weather(weather: String, properties := {}) -> MizzleWeather:
	var plain := {"weather": weather, "sky": false, "atmosphere": false}
	return add(MizzleWeather.new(), plain.merged(properties, true))


func add_box(at: Vector3, size: Vector3, parent: Node = self) -> MeshInstance3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	return add(MeshInstance3D.new(), {"mesh": mesh, "position": at}, parent)


func save_script(effect: String, code: String) -> void:
	var file := FileAccess.open("res://effects/%s.lua" % effect, FileAccess.WRITE)
	file.store_string(code)
	file.close()


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## For what is done on other threads. It gives up after twenty seconds.
func until(condition: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + 20000
	while Time.get_ticks_msec() < deadline:
		if await condition.call():
			return true
		await frames(1)
	return false


## Time stands still until every shader is in use.
func picture(viewport := get_viewport()) -> Image:
	await frames(2)
	var time_scale := Engine.time_scale
	Engine.time_scale = 0
	await frames(2)
	var is_ready := func() -> bool: return MizzleWeather.get_stats(self).shaders_pending == 0
	check(await until(is_ready), "the shaders were never ready")
	await RenderingServer.frame_post_draw
	Engine.time_scale = time_scale
	return viewport.get_texture().get_image()


func middle(viewport := get_viewport()) -> Color:
	var image := await picture(viewport)
	return image.get_pixelv(image.get_size() / 2)
