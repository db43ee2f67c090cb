# Languages, warnings and output folders, and the two targets through which everything reaches CUDA:
# cublasx_cuda_headers, and cublasx_cuda_runtime, which is the static runtime or what tests put in its place.

# Cross compilers come later than native ones, and 15 has all of C23 that we use.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16 AND NOT CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "cublasx needs GCC 16, and ${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_VERSION}; set CC")
elseif(CMAKE_C_COMPILER_ID STREQUAL MSVC)
  message(FATAL_ERROR "cublasx needs C23; set CC to Visual Studio's clang-cl, and leave MSVC to nvcc")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20) # the newest that nvcc has
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# The build tree is laid out like an installation, and can be moved like one.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_library(cublasx_cuda_runtime INTERFACE)
if(CUBLASX_DEVICE STREQUAL gpu)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90a-real 100-real 120-real 90-virtual)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)
  set(CMAKE_CUDA_RUNTIME_LIBRARY None)
  # The C compiler links, and nvcc's older host compiler may bring a glibc of its own.
  set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES "")
  target_link_libraries(cublasx_cuda_runtime INTERFACE CUDA::cudart_static)
elseif(CUBLASX_DEVICE STREQUAL emulator)
  enable_language(CXX)
  find_package(CUDAToolkit 12.8 REQUIRED)
  add_compile_definitions(CUBLASX_EMULATOR)
  # With a stack for each emulated thread, this check of AddressSanitizer's would triple the time that tests take.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=asan-use-after-return=0>)
  target_link_libraries(cublasx_cuda_runtime INTERFACE cublasx_emulator)
elseif(NOT CUBLASX_DEVICE STREQUAL none)
  message(FATAL_ERROR "CUBLASX_DEVICE is \"${CUBLASX_DEVICE}\"; use gpu, emulator or none")
endif()
if(CUDAToolkit_VERSION_MAJOR EQUAL 12)
  set(cublasx_cuda_major 12)
else()
  set(cublasx_cuda_major 13)
endif()

add_library(cublasx_cuda_headers INTERFACE)
target_include_directories(cublasx_cuda_headers SYSTEM INTERFACE "$<BUILD_INTERFACE:${CUDAToolkit_INCLUDE_DIRS}>")
target_link_libraries(cublasx_cuda_runtime INTERFACE cublasx_cuda_headers)

add_compile_definitions(CUBLASX_OWN_TYPES)
if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)
else()
  add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)
  # Linkers differ in their default kind of run path, and only the new one yields to LD_LIBRARY_PATH.
  add_link_options(LINKER:--as-needed,--enable-new-dtags)
endif()
if(MSVC)
  add_compile_options("$<$<COMPILE_LANGUAGE:C>:/W3>")
else()
  # Without -Wundef, a constant that is no macro would count as 0 in an #if.
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wundef>"
    "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wconversion;-Wmissing-prototypes>")
endif()
