add_library(kerf-llvm MODULE Llvm.cpp)
target_link_libraries(kerf-llvm PRIVATE kerfIr)
target_compile_definitions(kerf-llvm PRIVATE KERF_VERSION="${PROJECT_VERSION}")

add_library(kerf-clang SHARED Clang.cpp)
target_link_libraries(kerf-clang PRIVATE kerfChecks kerfDriver)

# The checks come from the plugin for Clang, and the rest from clang-tidy itself.
add_library(kerf-tidy MODULE Tidy.cpp)
target_link_libraries(kerf-tidy PRIVATE kerfOptions kerf-clang)

foreach(plugin kerf-clang kerf-llvm kerf-tidy)
  target_link_options(${plugin} PRIVATE LINKER:--as-needed)
  set_target_properties(${plugin} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kerf
    INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(kerf ${plugin})
  install(TARGETS ${plugin} DESTINATION lib/kerf)
endforeach()
foreach(plugin kerf-clang kerf-tidy)
  target_precompile_headers(${plugin} REUSE_FROM kerfClangHeaders)
  set_target_properties(${plugin} PROPERTIES DEFINE_SYMBOL "")
endforeach()
