find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

# `info` looks inside the loader, so the command links the static library; it takes none of the kernels.
add_executable(cublasx_command check.c imports.c info.c main.c run.c)
set_target_properties(cublasx_command PROPERTIES OUTPUT_NAME cublasx LINKER_LANGUAGE C)
target_include_directories(cublasx_command PRIVATE .. ../../symbols)
target_link_libraries(cublasx_command PRIVATE cublasx_static cublasx_cuda_runtime PkgConfig::LIBELF)
add_dependencies(cublasx_command cublasx_facades)
