add_library(cublasx_numbers STATIC numbers.c)
target_include_directories(cublasx_numbers PUBLIC . ../include)
target_link_libraries(cublasx_numbers PUBLIC cublasx_cuda_headers m)

add_library(cublasx_blas_calls STATIC blas_calls.c blas_names.c)
target_include_directories(cublasx_blas_calls PUBLIC . ../src ../kernels ../symbols)
target_link_libraries(cublasx_blas_calls PUBLIC cublasx)
