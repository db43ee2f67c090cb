# Programs ask for name@libcublas.so.N, so a facade has that soname and a version node of the same name.
function(cublasx_add_facade target library major)
  set(versions ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${versions} CONTENT "lib${library}.so.${major} { global: cublas*; local: *; };\n")
  add_library(${target} SHARED ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/facade.c)
  target_compile_definitions(${target} PRIVATE FACADE_MAJOR=${major})
  target_link_libraries(${target} PRIVATE cublasx INTERFACE cublasx_cuda_headers)
  target_link_options(${target} PRIVATE LINKER:--version-script=${versions},-z,defs)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${library} SOVERSION ${major} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cublasx
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
endfunction()

cublasx_add_facade(cublasx_cublas13 cublas 13)
add_library(cublasx::cublas ALIAS cublasx_cublas13)
