include(fakes.cmake)

# Copies of cublasx that pose as cuBLAS and cuBLASLt, so that the tests can run through the forwarding code without a GPU.
foreach(library cublas cublasLt)
  set(target stand_in_${library})
  add_library(${target} SHARED ../../symbols/facade.c
    $<TARGET_OBJECTS:cublasx_host> $<TARGET_OBJECTS:cublasx_no_loader> $<TARGET_OBJECTS:cublasx_kernels>)
  target_include_directories(${target} PRIVATE ../../include)
  target_compile_definitions(${target} PRIVATE
    FACADE_MAJOR=13 FACADE_SECTIONS=$<IF:$<STREQUAL:${library},cublas>,CX_BLAS,CX_LT>)
  target_link_libraries(${target} PRIVATE cublasx_cuda_runtime m)
  target_link_options(${target} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/stand_in.map)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${library} SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes/stand_in/lib)
endforeach()

add_executable(probe probe.c)
target_link_libraries(probe PRIVATE cublasx cublasx_cuda_runtime)
set_target_properties(probe PROPERTIES BUILD_RPATH "$ORIGIN/../nvidia/cublas/lib") # as in a pip installation

# Its cuBLAS is not on its run path, which has only a folder where libraries could be bundled.
add_executable(client client.c)
target_link_libraries(client PRIVATE cublasx_compat_headers cublasx_cuda_runtime fake_cublas_120400 fake_cublasLt_120400)
set_target_properties(client PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../bundled;$ORIGIN/../emulator")

foreach(name settings facades command)
  cublasx_add_test(${name})
  target_compile_definitions(test_${name} PRIVATE BUILT_WITH_LOADER=$<BOOL:${USE_CUBLAS}>)
endforeach()
if(USE_CUBLAS)
  cublasx_add_test(search)
endif()
