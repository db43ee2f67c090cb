add_library(netlib_adapter SHARED adapter.c)
target_include_directories(netlib_adapter PRIVATE ../../symbols)
target_compile_definitions(netlib_adapter PRIVATE CUBLASX_OWN_TYPES)
target_link_libraries(netlib_adapter PRIVATE cublasx::cublas13 cublasx_compat_headers cublasx_cuda_runtime)
target_link_options(netlib_adapter PRIVATE LINKER:--disable-new-dtags)
set_target_properties(netlib_adapter PROPERTIES C_VISIBILITY_PRESET default
  OUTPUT_NAME blas SUFFIX .so.3 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/netlib)

find_path(NETLIB_TESTERS xblat3z PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas REQUIRED DOC "Debian's libblas-test")
foreach(precision s d c z)
  foreach(level 1 2 3)
    add_test(NAME netlib.${precision}${level}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_tester.sh ${NETLIB_TESTERS} $<TARGET_FILE:netlib_adapter> ${precision} ${level})
    set_tests_properties(netlib.${precision}${level} PROPERTIES ENVIRONMENT CUBLASX_BACKEND=native SKIP_RETURN_CODE 77 TIMEOUT 900)
  endforeach()
endforeach()
