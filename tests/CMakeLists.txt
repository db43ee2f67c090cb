enable_language(CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(cublasx_test_support STATIC support/harness.c support/operand.c support/shell.c
  support/reference.c support/trials.c support/fused_trials.c support/matrix_trials.c support/blas_trials.c)
target_include_directories(cublasx_test_support PUBLIC .)
target_link_libraries(cublasx_test_support PUBLIC cublasx cublasx_blas_calls cublasx_numbers cublasx_cuda_runtime PkgConfig::CMOCKA)
set_source_files_properties(support/shell.c PROPERTIES
  COMPILE_DEFINITIONS "BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\";SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)

# test_<name>.c, or SOURCE, as a program and a ctest. With EACH_BACKEND it runs on our kernels and through cuBLAS.
function(cublasx_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "EACH_BACKEND" "SOURCE;LABEL" "")
  set(environment CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} CUDA=${cuda_headers})
  if(NOT test_SOURCE)
    set(test_SOURCE test_${name}.c)
  endif()
  add_executable(test_${name} ${test_SOURCE})
  target_link_libraries(test_${name} PRIVATE cublasx_test_support)

  set(backends native)
  if(test_EACH_BACKEND AND USE_CUBLAS)
    list(APPEND backends auto fastest)
  endif()
  if(CUBLASX_DEVICE STREQUAL emulator)
    list(APPEND environment CUDA_HOME=${PROJECT_BINARY_DIR}/fakes/stand_in CUDA_PATH= LD_LIBRARY_PATH=)
  endif()
  foreach(backend ${backends})
    add_test(NAME ${name}.${backend} COMMAND test_${name})
    set_tests_properties(${name}.${backend} PROPERTIES
      ENVIRONMENT "CUBLASX_BACKEND=${backend};${environment}" SKIP_RETURN_CODE 77 LABELS "${test_LABEL}" TIMEOUT 900)
  endforeach()
endfunction()

foreach(name level1 rotations gemv bands gemm geam_trsm triangles factors blas_edges fused krylov edges matrix_edges arguments handles streams facade matrix_facade
    lt lt_edges plans)
  cublasx_add_test(${name} EACH_BACKEND)
endforeach()
cublasx_add_test(cpp EACH_BACKEND SOURCE test_cpp.cpp)
cublasx_add_test(faults EACH_BACKEND LABEL faults)
cublasx_add_test(huge EACH_BACKEND LABEL huge)
foreach(test test_lt test_lt_edges)
  target_sources(${test} PRIVATE support/lt.c)
endforeach()
foreach(test test_blas_edges test_facade test_matrix_facade test_lt test_lt_edges)
  target_link_libraries(${test} PRIVATE cublasx::cublas13 cublasx::cublasLt13)
  target_link_options(${test} PRIVATE LINKER:--disable-new-dtags) # so that LD_LIBRARY_PATH cannot swap the facade out
  target_include_directories(${test} PRIVATE ../symbols)
endforeach()

add_subdirectory(netlib)

if(CUBLASX_DEVICE STREQUAL emulator)
  cublasx_add_test(headers SOURCE compile/test_headers.c)
  cublasx_add_test(emulated)
  cublasx_add_test(programs)
  add_subdirectory(loader)
else()
  cublasx_add_test(binaries)
  if(USE_CUBLAS)
    cublasx_add_test(package SOURCE package/test_package.c)
    cublasx_add_test(platforms SOURCE cross/test_platforms.c)
  endif()
endif()
