find_package(Boost REQUIRED COMPONENTS context)

add_library(cublasx_emulator SHARED driver.cpp memory.cpp scheduler.cpp streams.cpp warps.cpp)
target_include_directories(cublasx_emulator PUBLIC .. PRIVATE ../../src ../../include ../../kernels)
target_link_libraries(cublasx_emulator PRIVATE Boost::context cublasx_cuda_headers)
# Scripts load it as "libcudart.so".
set_target_properties(cublasx_emulator PROPERTIES OUTPUT_NAME cudart LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/emulator)
# Checking the scheduler's own accesses would double the time that tests take.
set_source_files_properties(scheduler.cpp warps.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=undefined")
