# kerf_check(TARGET [WARNINGS_AS_ERRORS] [EXCLUDE_FROM_ALL] [ARGS argument...])
#
# Adds the target TARGET-kerf, which checks TARGET together with the project's
# libraries that it links. docs/integrations.md has the rest.

cmake_policy(PUSH)
cmake_policy(VERSION 3.16)

function(kerf_check target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WARNINGS_AS_ERRORS;EXCLUDE_FROM_ALL" "" ARGS)
  if(CMAKE_VERSION VERSION_LESS 3.20 OR NOT CMAKE_GENERATOR MATCHES "Makefiles|^Ninja$")
    message(FATAL_ERROR "kerf_check needs CMake 3.20, with Ninja or make")
  elseif(NOT TARGET ${target})
    message(FATAL_ERROR "kerf_check: there is no target '${target}'")
  elseif(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "kerf_check: '${arg_UNPARSED_ARGUMENTS}' must follow ARGS")
  endif()
  find_program(KERF_EXECUTABLE kerf REQUIRED
    HINTS "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin")

  if(NOT arg_WARNINGS_AS_ERRORS)
    list(PREPEND arg_ARGS --exit-zero)
  endif()
  set(all ALL)
  if(arg_EXCLUDE_FROM_ALL)
    set(all "")
  endif()
  # kerf's cache knows which files have changed, so the command always runs.
  add_custom_target(${target}-kerf ${all}
    COMMAND "${KERF_EXECUTABLE}" check -p "${CMAKE_BINARY_DIR}" --root "${CMAKE_SOURCE_DIR}"
      "$<TARGET_PROPERTY:${target}-kerf,KERF_TARGETS>" ${arg_ARGS}
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
    COMMENT "Checking ${target} with kerf"
    COMMAND_EXPAND_LISTS VERBATIM)
  # Generated headers must be there.
  add_dependencies(${target}-kerf ${target})
  # Libraries may be linked, or even declared, after this call.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
    CALL _kerf_detail_export [[${target}]])")
endfunction()

# Puts the commands of the target and its libraries into the compile database.
function(_kerf_detail_export checked)
  set(pending ${checked})
  set(seen "")
  while(NOT pending STREQUAL "")
    list(POP_FRONT pending target)
    if(target IN_LIST seen OR NOT TARGET "${target}")
      continue()
    endif()
    list(APPEND seen ${target})
    foreach(property ALIASED_TARGET LINK_LIBRARIES INTERFACE_LINK_LIBRARIES SOURCES IMPORTED TYPE)
      get_property(${property} TARGET ${target} PROPERTY ${property})
    endforeach()
    string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" objects "${SOURCES}")
    string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names
      "${ALIASED_TARGET};${LINK_LIBRARIES};${INTERFACE_LINK_LIBRARIES};${objects}")
    list(APPEND pending ${names})
    if(NOT ALIASED_TARGET AND NOT IMPORTED AND NOT TYPE STREQUAL INTERFACE_LIBRARY)
      set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
      set_property(TARGET ${checked}-kerf APPEND PROPERTY KERF_TARGETS --target=${target})
    endif()
  endwhile()
endfunction()

cmake_policy(POP)
