include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit)

if(NOT TARGET cublasx::cublasx)
  include(${CMAKE_CURRENT_LIST_DIR}/cublasx-targets.cmake)
  set_property(TARGET cublasx::cuda_headers PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${CUDAToolkit_INCLUDE_DIRS})
  # The facades of the version that the program's own toolkit has.
  foreach(library cublas cublasLt)
    add_library(cublasx::${library} INTERFACE IMPORTED)
    target_link_libraries(cublasx::${library} INTERFACE cublasx::${library}$<IF:$<EQUAL:${CUDAToolkit_VERSION_MAJOR},12>,12,13>)
  endforeach()
endif()
