# What is installed beside the programs, and the .deb that holds it all.

install(FILES tools/cmake/KerfCheck.cmake DESTINATION share/cmake/kerf)
install(FILES README.md DESTINATION share/doc/kerf)
install(DIRECTORY docs DESTINATION share/doc/kerf)

if(KERF_STANDALONE)
  install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include DESTINATION lib/kerf/clang)
endif()
if(KERF_BUNDLE_FROM)
  include(tools/package/wheel/Bundle.cmake)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The kerf project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds lost speed in CUDA, Kokkos and alpaka kernels")
set(CPACK_PACKAGE_DESCRIPTION
  "kerf reads an existing build, proves each loss in the compiled code, and
rewrites the source. It needs no GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/lib/kerf)
# dpkg-shlibdeps loses libLLVM behind a link, and cannot know that a parse needs
# Clang's headers and a C++ library's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libllvm${LLVM_VERSION_MAJOR}, libclang-common-${LLVM_VERSION_MAJOR}-dev, g++")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, libomp-${LLVM_VERSION_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-${LLVM_VERSION_MAJOR}, nvidia-cuda-toolkit")
include(CPack)
