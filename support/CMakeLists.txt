add_library(cublasx_numbers STATIC numbers.c)
target_include_directories(cublasx_numbers PUBLIC . ../include)
target_link_libraries(cublasx_numbers PUBLIC cublasx_cuda_headers m)
