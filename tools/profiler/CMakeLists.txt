# The library that is loaded into users' programs. It shows them only its hooks,
# and needs no library of theirs but C's.
kerf_library(kerfProfiler Collector.cpp Cuda.cpp Kokkos.cpp Returned.cpp ShapeTable.cpp)
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(kerf-profiler MODULE ${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp)
add_dependencies(kerf-profiler kerfProfiler)
target_link_libraries(kerf-profiler PRIVATE
  $<TARGET_OBJECTS:kerfProfiler> ${LLVM_LIBRARY_DIR}/libLLVMSupport.a
  ${LLVM_LIBRARY_DIR}/libLLVMDemangle.a ${CMAKE_DL_LIBS})
# Kokkos unloads its tools before the profile is written.
target_link_options(kerf-profiler PRIVATE -static-libstdc++ -static-libgcc -s
  LINKER:--gc-sections,-z,nodelete,--no-undefined
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Hooks.map)
set_target_properties(kerf-profiler PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kerf)
add_dependencies(kerf kerf-profiler)
install(TARGETS kerf-profiler DESTINATION lib/kerf)

kerf_static_program(kerf-profile bin Main.cpp)
