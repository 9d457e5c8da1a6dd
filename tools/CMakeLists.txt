add_subdirectory(kerf)
add_subdirectory(runner)
add_subdirectory(profiler)
# A plugin must share its LLVM with the compiler that loads it.
if(NOT KERF_STANDALONE)
  add_subdirectory(plugin)
endif()
