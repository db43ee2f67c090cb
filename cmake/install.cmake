# Installation and packages. The folders are fixed, since the facades and the command find each other by relative paths.
include(CMakePackageConfigHelpers)

set_target_properties(cublasx_cuda_headers PROPERTIES EXPORT_NAME cuda_headers)
set_target_properties(cublasx_cuda_runtime PROPERTIES EXPORT_NAME cuda_runtime)
install(TARGETS cublasx cublasx_static cublasx_compat_headers cublasx_cuda_headers cublasx_cuda_runtime EXPORT cublasx
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(TARGETS ${cublasx_facade_targets} EXPORT cublasx
  RUNTIME DESTINATION lib/cublasx LIBRARY DESTINATION lib/cublasx ARCHIVE DESTINATION lib/cublasx)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include)
install(FILES LICENSE README.md DESTINATION share/doc/cublasx)
install(DIRECTORY docs DESTINATION share/doc/cublasx)
if(TARGET cublasx_command)
  set_target_properties(cublasx-bench PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
  install(TARGETS cublasx_command cublasx-bench DESTINATION bin)
endif()

install(EXPORT cublasx NAMESPACE cublasx:: FILE cublasx-targets.cmake DESTINATION lib/cmake/cublasx)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/cublasx-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/cublasx-config.cmake ${PROJECT_BINARY_DIR}/cublasx-config-version.cmake DESTINATION lib/cmake/cublasx)

if(WIN32)
  return()
endif()

install(FILES ${PROJECT_BINARY_DIR}/lib/cublasx/libcublas.so ${PROJECT_BINARY_DIR}/lib/cublasx/libcublasLt.so DESTINATION lib/cublasx)
foreach(module cublasx cublasx-compat)
  configure_file(cmake/${module}.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION lib/pkgconfig)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_FILE_NAME cublasx-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The cublasx authors")
  set(CPACK_PACKAGE_DESCRIPTION "Serves cuBLAS calls with NVIDIA's library where it is installed, and with its own kernels otherwise.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libelf1 | libelf1t64")
  include(CPack)
endif()
