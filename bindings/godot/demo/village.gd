extends Node3D
## Walks about the village, changes its weather and its hour, and casts fireballs.

const WEATHERS: Array[String] = ["storm", "blizzard", "autumn", "summer_night", "clear"]
## Metres, radians and hours a second.
const WALKING := 4.0
const TURNING := 1.5
const WINDING := 3.0
## Metres.
const THROW := 10.0

@onready var _weather: MizzleWeather = $MizzleWeather
@onready var _camera: Camera3D = $Camera3D


func _process(delta: float) -> void:
	_camera.rotate_y(Input.get_axis("ui_right", "ui_left") * TURNING * delta)
	_camera.position += _ahead() * Input.get_axis("ui_down", "ui_up") * WALKING * delta
	var winding := int(Input.is_key_pressed(KEY_E)) - int(Input.is_key_pressed(KEY_Q))
	if winding != 0:
		_weather.hour += winding * WINDING * delta


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo:
		return
	if key.keycode == KEY_SPACE:
		var feet := _camera.position * Vector3(1, 0, 1)
		MizzleEffect3D.cast(self, "fireball", feet + 2.0 * _ahead(), feet + THROW * _ahead())
	elif key.keycode == KEY_W:
		_weather.weather = WEATHERS[(WEATHERS.find(_weather.weather) + 1) % WEATHERS.size()]


func _ahead() -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, _camera.rotation.y)
