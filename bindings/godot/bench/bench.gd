extends Node3D
## Plays the scene that its argument names, and prints the median microseconds of a whole frame.
## The siege and its camera are those of `benches/host.c`.

const SPELLS_A_FRAME := 5
## The particles of each emitter of `heal` and of `missile`, about 90 to a spell.
const EMITTERS: Array[Array] = [[1, 14, 6, 60], [20, 25, 25, 18, 1, 8, 1, 20]]
## Seconds.
const SPELL_LASTS := 2.0
const WARM_UP := 240
const TIMED := 120

var _scene := OS.get_cmdline_user_args()[0]
var _times: Array[int] = []
var _last := 0
var _cast := 0
var _pool: Array[Node3D] = []


func _ready() -> void:
	var camera := Camera3D.new()
	camera.position = Vector3(0, 1.7, 8)
	camera.fov = 55
	add_child(camera)
	if _scene == "storm":
		var weather := MizzleWeather.new()
		weather.weather = "storm"
		weather.sky = false
		weather.atmosphere = false
		add_child(weather)
	elif _scene == "particles":
		_fill_pool()


func _process(_delta: float) -> void:
	var now := Time.get_ticks_usec()
	_times.append(now - _last)
	_last = now
	for spell in SPELLS_A_FRAME if _scene in ["siege", "particles"] else 0:
		_cast_spell()
	if _times.size() == WARM_UP + TIMED:
		var timed := _times.slice(WARM_UP)
		timed.sort()
		print("microseconds ", timed[TIMED >> 1], " ", MizzleWeather.get_stats(self))
		get_tree().quit()


func _cast_spell() -> void:
	var origin := Vector3(_cast * 37 % 200 / 10.0 - 13, 0, -8 - _cast * 53 % 300 / 10.0)
	if _scene == "siege":
		var effect := "missile" if _cast % 2 else "heal"
		MizzleEffect3D.cast(self, effect, origin, origin + Vector3(6, 0, 0))
	else:
		var spell := _pool[_cast % _pool.size()]
		spell.position = origin
		for emitter: GPUParticles3D in spell.get_children():
			emitter.restart()
	_cast += 1


## Godot's spells are made once and share their materials, which is their cheapest use.
func _fill_pool() -> void:
	var motion := ParticleProcessMaterial.new()
	var look := StandardMaterial3D.new()
	look.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	look.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	look.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	var quad := QuadMesh.new()
	quad.material = look
	for number in int(SPELLS_A_FRAME * 60 * SPELL_LASTS):
		var spell := Node3D.new()
		for amount: int in EMITTERS[number % 2]:
			var emitter := GPUParticles3D.new()
			emitter.amount = amount
			emitter.one_shot = true
			emitter.lifetime = SPELL_LASTS / 2
			emitter.process_material = motion
			emitter.draw_pass_1 = quad
			spell.add_child(emitter)
		add_child(spell)
		_pool.append(spell)
