add_subdirectory(kerf)
add_subdirectory(runner)
add_subdirectory(profiler)
add_subdirectory(plugin)
