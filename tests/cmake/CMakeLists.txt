# A game that has only the packaged folder, and a Lua of its own.
cmake_minimum_required(VERSION 3.16)
project(game C)

find_package(mizzle 0.1 REQUIRED)
find_package(Lua51 REQUIRED)
foreach(kind mizzle static)
  add_executable(with_${kind} game.c)
  target_include_directories(with_${kind} PRIVATE ${LUA_INCLUDE_DIR})
  target_link_libraries(with_${kind} mizzle::${kind} ${LUA_LIBRARIES})
endforeach()
