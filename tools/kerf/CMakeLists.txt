find_program(KERF_TABLEGEN llvm-tblgen REQUIRED
  HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
add_custom_command(OUTPUT Options.inc
  COMMAND ${KERF_TABLEGEN} -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
    ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td
  VERBATIM)

# The checks' pages become part of the program, which then needs no other file.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(cases "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  string(REGEX REPLACE "^kerf-" "" name ${name})
  file(READ ${page} text)
  string(APPEND cases "{\"kerf-${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT Pages.inc CONTENT "@cases@" @ONLY)

add_executable(kerf
  Check.cpp
  CheckNames.cpp
  Explain.cpp
  Layout.cpp
  Main.cpp
  Options.cpp
  Options.inc
  Ptx.cpp
  Specialize.cpp
  Tune.cpp)
target_include_directories(kerf SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kerf PRIVATE kerfChecks kerfLayout kerfSpecialize kerfDriver)
target_precompile_headers(kerf REUSE_FROM kerfSupportHeaders)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS KERF_VERSION="${PROJECT_VERSION}")
set_target_properties(kerf PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  INSTALL_RPATH_USE_LINK_PATH ON)

# kerf looks for the runtime's headers in ../include.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/include
  SYMBOLIC)
install(TARGETS kerf DESTINATION bin)
