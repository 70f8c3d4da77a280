extends "res://case.gd"
## The weather, the level that it falls on, and the light that the sky gives.


func add_room(parent: Node = self) -> CSGBox3D:
	var house: CSGBox3D = add(CSGBox3D.new(), {"size": Vector3(6, 4, 6), "position": EYE}, parent)
	var hollow := {"size": Vector3(5.6, 3.6, 5.6), "operation": CSGShape3D.OPERATION_SUBTRACTION}
	add(CSGBox3D.new(), hollow, house)
	return house


func count_streaks() -> int:
	var image := await picture()
	var count := 0
	for x in 319:
		for y in 180:
			count += int(distance(image.get_pixel(x, y), image.get_pixel(x + 1, y)) > 0.05)
	return count


func test_a_room_keeps_the_rain_out_until_it_is_ignored_or_moved() -> void:
	var house := add_room()
	var weather := add_weather("rain")
	await frames(3)
	check(weather.get_indoors(EYE) > 0.95, weather.get_indoors(EYE))
	check(await count_streaks() == 0, "the room is dry")
	house.add_to_group("mizzle_ignore")
	check(await until(func() -> bool: return await count_streaks() > 100), "it rains in the room")
	house.remove_from_group("mizzle_ignore")
	check(await until(func() -> bool: return weather.get_indoors(EYE) > 0.95), "it is back")
	house.position.x += 20
	check(await until(func() -> bool: return weather.get_indoors(house.position) > 0.95), "it moved")
	check(weather.get_indoors(EYE) == 0, "it has gone")


func test_characters_are_not_scenery_and_water_is_a_group() -> void:
	add_room(add(CharacterBody3D.new()))
	add_box(Vector3(10, -1, 0), Vector3(8, 1, 8))
	add_box(Vector3(10, 0.5, 0), Vector3(8, 0.1, 8)).add_to_group("mizzle_water")
	var weather := add_weather("clear")
	var probe := add_effect("probe", {"position": Vector3(10, 2, 0)})
	await frames(5)
	check(weather.get_indoors(EYE) == 0, weather.get_indoors(EYE))
	check(abs(probe.get_value("depth") - 1.05) < 0.02, probe.get_value("depth"))


func test_the_sky_drives_the_sun_and_gives_the_scene_back() -> void:
	var sun: DirectionalLight3D = add(DirectionalLight3D.new(), {"light_color": Color.GREEN})
	var environment := Environment.new()
	add(WorldEnvironment.new(), {"environment": environment})
	add_box(Vector3(0, 1, 4), Vector3.ONE)
	var weather := add_weather("clear", {"sky": true, "hour": 12})
	var noon := await picture()
	check(sun.global_basis.z.y > 0.6 and sun.light_color.r > 0.8, [sun.basis.z, sun.light_color])
	check(noon.get_pixel(10, 5).b > 0.5 and environment.fog_enabled, noon.get_pixel(10, 5))
	weather.hour = 17.5
	await frames(3)
	check(sun.global_basis.z.y < 0.3 and sun.light_color.b < 0.6, [sun.basis.z, sun.light_color])
	weather.hour = 0
	await frames(3)
	var night := await picture()
	for place: Vector2i in [Vector2i(10, 5), Vector2i(160, 90)]:
		check(night.get_pixelv(place).g < 0.6 * noon.get_pixelv(place).g, night.get_pixelv(place))
	weather.free()
	check(sun.light_color == Color.GREEN and sun.basis == Basis.IDENTITY, "the sun is as it was")
	check(environment.sky == null and not environment.fog_enabled, "so is the environment")


func test_the_clock_runs_and_a_climate_is_the_same_for_everyone() -> void:
	var weather := add_weather("temperate", {"hour": 6, "day_length": 24})
	await frames(31)
	check(abs(weather.hour - 7) < 0.1, weather.hour)
	var winds := []
	for world_time: float in [5000, 9000, 5000]:
		weather.synchronize(4, world_time)
		await frames(3)
		winds.append(weather.get_wind())
	check(winds[0].is_equal_approx(winds[2]) and winds[0] != winds[1], winds)


func test_the_weathers_events_are_signals() -> void:
	var heard := []
	var weather := add_weather("clock")
	weather.event.connect(func(event: StringName, _data: Variant) -> void: heard.append(event))
	await frames(2)
	weather.weather = "clear"
	weather.weather = "clock"
	await frames(20)
	check(&"half" in heard, heard)


func test_a_zone_has_its_own_weather_and_can_move() -> void:
	add_weather("clear")
	var zone: MizzleZone = add(MizzleZone.new(), {"weather": "rain", "position": Vector3(900, 0, 0)})
	check(await count_streaks() == 0, "it is dry outside")
	zone.position = Vector3.ZERO
	await frames(20)
	check(await count_streaks() > 100, "it rains inside")


func test_the_first_frame_is_lit() -> void:
	add_box(Vector3(0, 1, 4), Vector3.ONE)
	add_weather("clear", {"sky": true, "hour": 12})
	await RenderingServer.frame_post_draw
	var first := get_viewport().get_texture().get_image().get_pixel(160, 90)
	check(first.g > 0.3, first)
	check_color(first, await middle(), 0.1)


func test_the_newest_weather_is_in_charge_until_it_leaves() -> void:
	add_weather("rain")
	var newer := add_weather("clear")
	check(await count_streaks() == 0, "it is dry")
	newer.free()
	check(await count_streaks() > 100, "it rains again")
