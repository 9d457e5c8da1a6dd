add_library(kerf-llvm MODULE Llvm.cpp)
target_link_libraries(kerf-llvm PRIVATE kerfIr)
target_link_options(kerf-llvm PRIVATE LINKER:--as-needed)
target_compile_definitions(kerf-llvm PRIVATE KERF_VERSION="${PROJECT_VERSION}")
set_target_properties(kerf-llvm PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kerf)
add_dependencies(kerf kerf-llvm)
install(TARGETS kerf-llvm DESTINATION lib/kerf)
