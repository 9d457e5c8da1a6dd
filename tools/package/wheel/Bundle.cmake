# What a wheel takes from the conda-forge toolchain at KERF_BUNDLE_FROM, so that
# it works on a machine with no compiler, and the licences of all that it holds.

set(sysroot ${KERF_BUNDLE_FROM}/x86_64-conda-linux-gnu/sysroot)
file(GLOB libstdcxx ${KERF_BUNDLE_FROM}/lib/gcc/x86_64-conda-linux-gnu/*/include/c++)
install(DIRECTORY ${sysroot}/usr/include ${libstdcxx} DESTINATION lib/kerf/host/usr)
install(PROGRAMS ${CMAKE_CURRENT_LIST_DIR}/clang++ DESTINATION libexec/kerf)

set(licences share/doc/kerf/licences)
install(DIRECTORY ${sysroot}/usr/share/licenses/glibc
  ${KERF_BUNDLE_FROM}/share/licenses/libstdc++ DESTINATION ${licences})
set(notice "This wheel holds unchanged parts of these conda-forge packages.\n\n")
foreach(package IN ITEMS llvmdev clangdev llvm-openmp zlib zstd-static
    libstdcxx-devel_linux-64 libgcc-devel_linux-64 sysroot_linux-64 kernel-headers_linux-64)
  file(GLOB record ${KERF_BUNDLE_FROM}/conda-meta/${package}-[0-9]*.json)
  file(READ ${record} record)
  foreach(field IN ITEMS version license extracted_package_dir)
    string(JSON ${field} GET "${record}" ${field})
  endforeach()
  string(APPEND notice "${package} ${version}: ${license}\n")
  # GCC's packages install theirs, which is taken above.
  if(NOT package MATCHES "-devel_")
    install(DIRECTORY ${extracted_package_dir}/info/licenses/ DESTINATION ${licences}/${package})
  endif()
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/NOTICE ${notice})
install(FILES ${PROJECT_BINARY_DIR}/NOTICE DESTINATION ${licences})
