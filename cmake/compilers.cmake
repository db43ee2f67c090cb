# Languages, warnings and output folders, and the two targets through which everything reaches CUDA:
# cublasx_cuda_headers, and cublasx_cuda_runtime, which is the static runtime or the emulator.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# The build tree is laid out like an installation, and can be moved like one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_library(cublasx_cuda_runtime INTERFACE)
if(CUBLASX_EMULATOR)
  enable_language(CXX)
  find_package(CUDAToolkit 12.8 REQUIRED)
  add_compile_definitions(CUBLASX_EMULATOR)
  target_link_libraries(cublasx_cuda_runtime INTERFACE cublasx_emulator)
else()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90a-real 100-real 120-real 90-virtual CACHE STRING "GPUs to build for")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  target_link_libraries(cublasx_cuda_runtime INTERFACE CUDA::cudart_static)
endif()

add_library(cublasx_cuda_headers INTERFACE)
target_include_directories(cublasx_cuda_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(cublasx_cuda_runtime INTERFACE cublasx_cuda_headers)

add_compile_definitions(CUBLASX_OWN_TYPES $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wconversion;-Wstrict-prototypes;-Wmissing-prototypes>")
add_link_options(LINKER:--as-needed)
