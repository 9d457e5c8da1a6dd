add_library(kernels kernels.cu)
add_library(pair::kernels ALIAS kernels)
target_link_libraries(app PRIVATE $<BUILD_INTERFACE:pair::kernels>)

add_library(other EXCLUDE_FROM_ALL other.cu)
kerf_check(other WARNINGS_AS_ERRORS EXCLUDE_FROM_ALL ARGS --checks=kerf-device-*)
