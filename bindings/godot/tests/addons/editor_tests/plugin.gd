@tool
extends EditorPlugin

const SCENE := "res://addons/editor_tests/scene.tscn"
const SCRIPT := "res://effects/square.lua"

var _failures := 0


func _ready() -> void:
	if "editor" not in OS.get_cmdline_user_args():
		return
	await _until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	await get_tree().create_timer(2).timeout
	EditorInterface.open_scene_from_path(SCENE)
	EditorInterface.set_main_screen_editor("3D")
	_check("the effect plays in the viewport", await _until(_is_in_view.bind(Color.RED)))
	var effect := EditorInterface.get_edited_scene_root().get_node("Effect")
	var weather := EditorInterface.get_edited_scene_root().get_node("Weather")
	_check("the project's effects are offered", "square" in _choices(effect, "effect"))
	_check("so are the bundled ones", "fireball" in _choices(effect, "effect"))
	_check("so are the climates", "temperate" in _choices(weather, "weather"))
	await _try_saving(effect)
	await _try_help()
	get_tree().quit(_failures)


func _try_saving(effect: Node) -> void:
	var code := FileAccess.get_file_as_string(SCRIPT)
	_save(code.replace("#ff0000", "#0000ff").replace("params = {", "params = { extra = { default = 5 },"))
	_check("a saved script shows", await _until(_is_in_view.bind(Color.BLUE)))
	_check("its new param is a property", await _until(func() -> bool: return effect.get("params/extra") == 5))
	_save(code)
	EditorInterface.save_scene()
	var saved := FileAccess.get_file_as_string(SCENE)
	var traces := ["light_color", "transform", "sky", "fog", "params/"]
	_check("the sky leaves no trace in a saved scene", "uid" in saved and not traces.any(saved.contains))


func _try_help() -> void:
	EditorInterface.set_main_screen_editor("Script")
	for type: String in ["MizzleWeather", "MizzleEffect3D", "MizzleEffect2D", "MizzleZone"]:
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		var is_its_page := func(label: RichTextLabel) -> bool:
			var text := label.get_parsed_text()
			return type in text.left(40) and "The name of a" in text
		var is_shown := func() -> bool:
			return get_tree().root.find_children("*", "RichTextLabel", true, false).any(is_its_page)
		_check(type + " has a help page", await _until(is_shown))


func _check(what: String, is_true: bool) -> void:
	print("ok" if is_true else "FAILED", " editor: ", what)
	_failures += int(not is_true)


func _until(condition: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + 20000
	while Time.get_ticks_msec() < deadline and not condition.call():
		await get_tree().process_frame
	return condition.call()


func _save(code: String) -> void:
	FileAccess.open(SCRIPT, FileAccess.WRITE).store_string(code)


func _choices(node: Node, name_of_property: String) -> PackedStringArray:
	for property in node.get_property_list():
		if property.name == name_of_property:
			return property.hint_string.split(",")
	return []


## It looks beside the middle, where the editor draws its axes.
func _is_in_view(color: Color) -> bool:
	var image := EditorInterface.get_editor_viewport_3d().get_texture().get_image()
	var found := image.get_pixelv(image.get_size() / 2 + Vector2i(-20, -45))
	return Vector3(found.r - color.r, found.g - color.g, found.b - color.b).length() < 0.3
