enable_language(CXX)

foreach(source conjugate_gradient.c graph_solvers.c multiply.c norm.cpp row_major.c)
  cmake_path(GET source STEM example)
  add_executable(${example} ${source})
  target_include_directories(${example} PRIVATE ../support)
  target_link_libraries(${example} PRIVATE cublasx cublasx_cuda_runtime m)
endforeach()
target_link_libraries(row_major PRIVATE cublasx::cublas13 cublasx_compat_headers)
