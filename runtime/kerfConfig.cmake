include("${CMAKE_CURRENT_LIST_DIR}/kerfRuntime.cmake")
# It is missing where only the runtime is installed.
include("${CMAKE_CURRENT_LIST_DIR}/KerfCheck.cmake" OPTIONAL)
