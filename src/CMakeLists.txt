add_library(cublasx_loader OBJECT
  platform/inspect.c platform/libraries.c platform/search.c vendor/candidates.c vendor/load.c)
add_library(cublasx_no_loader OBJECT vendor/absent.c)
set_target_properties(cublasx_loader cublasx_no_loader PROPERTIES EXCLUDE_FROM_ALL ON)

add_library(cublasx_host OBJECT
  platform/system.c
  report/report.c report/status.c
  backend/backend.c backend/settings.c
  stream/context.c stream/driver.c stream/functions.c stream/launch.c stream/mailbox.c stream/memory.c stream/scratch.c
  blas/types.c blas/operands.c blas/level1.c blas/level1_shapes.c blas/gemv_shapes.c
  blas/axpy.c blas/copy.c blas/dot.c blas/gemv.c blas/nrm2.c blas/scal.c
  handle/handle.c handle/per_thread.c
  x/forward.c x/routines.c x/serve.c
  abi/ex.c abi/resolve.c abi/symbols.c abi/transfer.c abi/version.c)

foreach(part cublasx_host cublasx_loader cublasx_no_loader)
  target_include_directories(${part} PRIVATE . ../include ../kernels ../symbols)
  target_link_libraries(${part} PRIVATE cublasx_cuda_headers)
  target_compile_options(${part} PRIVATE -fno-semantic-interposition)
endforeach()
if(CUBLASX_EMULATOR)
  set_source_files_properties(platform/search.c PROPERTIES COMPILE_DEFINITIONS CX_SYSTEM_ROOT=".")
endif()

if(USE_CUBLAS)
  set(vendor cublasx_loader)
else()
  set(vendor cublasx_no_loader)
endif()
find_package(Threads REQUIRED)

function(cublasx_add_library name kind)
  add_library(${name} ${kind} $<TARGET_OBJECTS:cublasx_host> $<TARGET_OBJECTS:${vendor}> $<TARGET_OBJECTS:cublasx_kernels>)
  add_library(cublasx::${name} ALIAS ${name})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME cublasx LINKER_LANGUAGE C)
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${name} PUBLIC cublasx_cuda_headers PRIVATE cublasx_cuda_runtime Threads::Threads ${CMAKE_DL_LIBS} m)
endfunction()

cublasx_add_library(cublasx_static STATIC)
cublasx_add_library(cublasx SHARED)

# nodelete: graphs and ending threads call back into the library, possibly after a dlclose.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(cublasx PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions,-z,nodelete,-z,defs)
set_target_properties(cublasx PROPERTIES LINK_DEPENDS ${exports})
