# A build for another platform has no kernels and no CUDA runtime, only what stands in for them.
add_library(cublasx_kernels OBJECT no_device.c)
target_include_directories(cublasx_kernels PRIVATE ../../kernels)
target_link_libraries(cublasx_kernels PRIVATE cublasx_cuda_headers)

include(../loader/fakes.cmake)
add_executable(probe probe.c)
target_link_libraries(probe PRIVATE cublasx ${CMAKE_DL_LIBS})
