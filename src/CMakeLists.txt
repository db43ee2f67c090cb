if(WIN32)
  set(platform platform/windows)
else()
  set(platform platform/linux)
endif()

add_library(cublasx_loader OBJECT
  ${platform}/inspect.c ${platform}/libraries.c ${platform}/search.c vendor/candidates.c vendor/load.c)
add_library(cublasx_no_loader OBJECT vendor/absent.c)
set_target_properties(cublasx_loader cublasx_no_loader PROPERTIES EXCLUDE_FROM_ALL ON)

set(host_sources
  ${platform}/system.c platform/thread_id.c
  report/report.c report/status.c report/tally.c
  backend/backend.c backend/settings.c
  stream/context.c stream/driver.c stream/functions.c stream/launch.c stream/mailbox.c stream/memory.c stream/scratch.c
  stream/temporaries.c
  blas/types.c blas/operands.c blas/scalars.c blas/level1.c blas/level1_shapes.c blas/gemv_shapes.c
  blas/axpy.c blas/copy.c blas/dot.c blas/fused.c blas/gemv.c blas/nrm2.c blas/scal.c
  blas/arguments.c blas/asum.c blas/rot.c blas/rotg.c blas/level2/bands.c blas/level2/maps.c blas/level2/products.c
  blas/level3/symm.c blas/level3/syrk.c blas/batched/factors.c
  blas/level3/arguments.c blas/level3/columns.c blas/level3/geam.c blas/level3/gemm.c blas/level3/trsm.c
  blas/level3/matmul.c blas/level3/matmul_checks.c blas/level3/product.c blas/level3/repack.c blas/level3/thin.c
  blas/level3/gradients.c blas/level3/small.c blas/level3/splits.c blas/level3/tensors.c blas/level3/tile_layout.c
  blas/level3/tile_shapes.c blas/level3/tiles.c blas/level3/warpgroup_shapes.c blas/level3/warpgroups.c
  handle/handle.c handle/per_thread.c
  x/forward.c x/routines.c x/matrix_forward.c x/matrix_routes.c x/matrix_routines.c x/matrix_serve.c
  x/blas.c x/blas_forward.c x/plans.c x/plan_forward.c x/rotations.c
  abi/ex.c abi/logger.c abi/products.c abi/resolve.c abi/symbols.c abi/transfer.c abi/version.c
  abi/lt/algorithms.c abi/lt/attributes.c abi/lt/descriptors.c abi/lt/layouts.c abi/lt/matmul.c abi/lt/transform.c)

add_library(cublasx_host OBJECT ${host_sources})

# The shared library is optimised across files; see platform/compiler.h. An archive made that way would tie its users to
# one compiler.
set(shared_host cublasx_host)
if(CUBLASX_DEVICE STREQUAL gpu AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(shared_host cublasx_shared_host)
  add_library(${shared_host} OBJECT ${host_sources})
  # A vector load of fields that were just stored one by one must wait for them. On x86, GCC would also clear structs
  # with an instruction that is slow to start.
  target_compile_options(${shared_host} PRIVATE -flto -fno-plt -fno-tree-vectorize -fno-math-errno
    $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mstringop-strategy=libcall>)
endif()

foreach(part cublasx_host ${shared_host} cublasx_loader cublasx_no_loader)
  target_include_directories(${part} PRIVATE . ../include ../kernels ../symbols)
  target_compile_definitions(${part} PRIVATE CUBLASX_BUILDING)
  target_link_libraries(${part} PRIVATE cublasx_cuda_headers)
  target_compile_options(${part} PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
endforeach()
if(NOT CUBLASX_DEVICE STREQUAL gpu)
  set_source_files_properties(platform/linux/search.c PROPERTIES COMPILE_DEFINITIONS CX_SYSTEM_ROOT=".")
endif()

if(USE_CUBLAS)
  set(vendor cublasx_loader)
else()
  set(vendor cublasx_no_loader)
endif()

function(cublasx_add_library target kind public_name host)
  add_library(${target} ${kind} $<TARGET_OBJECTS:${host}> $<TARGET_OBJECTS:${vendor}> $<TARGET_OBJECTS:cublasx_kernels>)
  add_library(cublasx::${public_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${public_name} LINKER_LANGUAGE C)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(${target} PUBLIC cublasx_cuda_headers PRIVATE cublasx_cuda_runtime)
  if(NOT WIN32)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME cublasx)
    target_link_libraries(${target} PRIVATE pthread ${CMAKE_DL_LIBS} m)
  endif()
endfunction()

cublasx_add_library(cublasx_static STATIC static cublasx_host)
cublasx_add_library(cublasx SHARED cublasx ${shared_host})
if(shared_host STREQUAL cublasx_shared_host)
  target_link_options(cublasx PRIVATE -flto=auto)
endif()

if(WIN32)
  target_sources(cublasx PRIVATE platform/windows/dll.c)
  target_include_directories(cublasx PRIVATE . ../include)
  set_target_properties(cublasx PROPERTIES PREFIX "")
else()
  # nodelete: graphs and ending threads call back into the library, possibly after a dlclose.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(cublasx PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions,-z,nodelete,-z,defs)
  set_target_properties(cublasx PROPERTIES LINK_DEPENDS ${exports})
endif()
