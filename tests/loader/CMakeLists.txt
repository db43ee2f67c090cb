# Fake cuBLAS releases, in fakes/<name>/ and laid out as NVIDIA's are.
function(cublasx_add_fake name version)
  math(EXPR major "${version} / 10000")
  math(EXPR minor "${version} / 100 % 100")
  foreach(library cublasLt cublas)
    set(target fake_${library}_${name})
    add_library(${target} SHARED fake_cublas.c)
    target_compile_definitions(${target} PRIVATE FAKE_VERSION=${version} ${ARGN})
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME ${library} VERSION ${major}.${minor}.0 SOVERSION ${major} C_VISIBILITY_PRESET default
      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes/${name})
  endforeach()
  target_compile_definitions(fake_cublasLt_${name} PRIVATE FAKE_LT)
  target_link_libraries(fake_cublas_${name} PRIVATE -Wl,--no-as-needed fake_cublasLt_${name})
endfunction()

foreach(version 90100 120400 121000 130000 130100 140000)
  cublasx_add_fake(${version} ${version})
endforeach()
cublasx_add_fake(without_create 130100 FAKE_WITHOUT_CREATE)
cublasx_add_fake(without_dot 130100 FAKE_WITHOUT_DOT)

# A second copy of cublasx that poses as cuBLAS, so that the tests can run through the forwarding code without a GPU.
add_library(stand_in SHARED ../../symbols/facade.c
  $<TARGET_OBJECTS:cublasx_host> $<TARGET_OBJECTS:cublasx_no_loader> $<TARGET_OBJECTS:cublasx_kernels>)
target_include_directories(stand_in PRIVATE ../../include)
target_compile_definitions(stand_in PRIVATE FACADE_MAJOR=13)
target_link_libraries(stand_in PRIVATE cublasx_cuda_runtime m -Wl,--no-as-needed fake_cublasLt_130100)
target_link_options(stand_in PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/stand_in.map)
set_target_properties(stand_in PROPERTIES
  OUTPUT_NAME cublas SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fakes/stand_in/lib)
add_custom_command(TARGET stand_in POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_SONAME_FILE:fake_cublasLt_130100> $<TARGET_FILE_DIR:stand_in>)

add_executable(probe probe.c)
target_link_libraries(probe PRIVATE cublasx cublasx_cuda_runtime)
set_target_properties(probe PROPERTIES BUILD_RPATH "$ORIGIN/../nvidia/cublas/lib") # as in a pip installation

cublasx_add_test(settings)
target_compile_definitions(test_settings PRIVATE BUILT_WITH_LOADER=$<BOOL:${USE_CUBLAS}>)
if(USE_CUBLAS)
  cublasx_add_test(search)
endif()
