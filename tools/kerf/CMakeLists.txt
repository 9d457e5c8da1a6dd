find_program(KERF_TABLEGEN llvm-tblgen REQUIRED
  HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
add_custom_command(OUTPUT Options.inc
  COMMAND ${KERF_TABLEGEN} -gen-opt-parser-defs -I ${LLVM_INCLUDE_DIR}
    ${CMAKE_CURRENT_SOURCE_DIR}/Options.td -o Options.inc
  DEPENDS Options.td
  VERBATIM)

add_executable(kerf
  Check.cpp
  Compare.cpp
  Completion.cpp
  Db.cpp
  Explain.cpp
  Findings.cpp
  Layout.cpp
  Main.cpp
  Manual.cpp
  Merge.cpp
  Optimize.cpp
  Options.cpp
  Options.inc
  Profile.cpp
  Ptx.cpp
  Specialize.cpp
  Tune.cpp)
target_include_directories(kerf SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(kerf PRIVATE kerfCompare kerfLayout kerfOptimize kerfSpecialize)
target_precompile_headers(kerf REUSE_FROM kerfSupportHeaders)
set_source_files_properties(Main.cpp Manual.cpp PROPERTIES
  COMPILE_DEFINITIONS KERF_VERSION="${PROJECT_VERSION}")
set_target_properties(kerf PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(KERF_STANDALONE)
  target_link_options(kerf PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
else()
  set_target_properties(kerf PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# kerf looks for the runtime's headers in ../include.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_BINARY_DIR}/include
  SYMBOLIC)
install(TARGETS kerf DESTINATION bin)

add_custom_command(TARGET kerf POST_BUILD COMMAND kerf --print-manual > kerf.1
  BYPRODUCTS kerf.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kerf.1 DESTINATION share/man/man1)
install(FILES completion/kerf.bash DESTINATION share/bash-completion/completions
  RENAME kerf)
install(FILES completion/kerf.zsh DESTINATION share/zsh/vendor-completions RENAME _kerf)
install(FILES completion/kerf.fish DESTINATION share/fish/vendor_completions.d)
