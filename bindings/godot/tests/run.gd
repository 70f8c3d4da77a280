extends Node
## Runs the tests in `cases`, or those whose names hold one of the arguments after `--`.

const Case := preload("res://case.gd")


func _ready() -> void:
	await get_tree().process_frame
	var counts := Vector2i.ZERO
	for file in ResourceLoader.list_directory("res://cases"):
		counts += await Case.run_all(load("res://cases/" + file), self)
	print("%d tests ran, and %d failed" % [counts.x, counts.y])
	get_tree().quit(1 if counts.x == 0 or counts.y > 0 else 0)
