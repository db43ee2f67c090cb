find_package(Boost REQUIRED COMPONENTS context)

add_library(cublasx_emulator SHARED driver.cpp memory.cpp scheduler.cpp streams.cpp)
target_include_directories(cublasx_emulator PUBLIC .. PRIVATE ../../src ../../include)
target_link_libraries(cublasx_emulator PRIVATE Boost::context cublasx_cuda_headers)
# Checking the scheduler's own accesses would double the time that tests take.
set_source_files_properties(scheduler.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=undefined")
