add_executable(cublasx-bench
  calls.c case.c contestant.c lt.c main.c matrices.c options.c report.c routines.c suite.c timing.c verify.c workload.c)
target_link_libraries(cublasx-bench PRIVATE cublasx cublasx_blas_calls cublasx_compat_headers)
target_compile_definitions(cublasx-bench PRIVATE CUBLASX_OWN_TYPES)
set(programs cublasx-bench)

if(CUBLASX_DEVICE STREQUAL gpu)
  # It times the loading of the library, so it cannot link it.
  add_executable(cublasx-startup startup.c)
  list(APPEND programs cublasx-startup)
endif()

foreach(program ${programs})
  target_include_directories(${program} PRIVATE ../src ../symbols)
  target_link_libraries(${program} PRIVATE cublasx_numbers cublasx_cuda_runtime ${CMAKE_DL_LIBS})
  add_dependencies(${program} cublasx_facades)
endforeach()
