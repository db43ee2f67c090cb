# Compiled once, for the shared and the static library alike. Nothing here depends on USE_CUBLAS.
set(sources
  batched/lu.cu batched/qr.cu
  level1/asum.cu level1/axpby.cu level1/axpy.cu level1/copy.cu level1/divide.cu level1/dot.cu level1/nrm2.cu
  level1/rot.cu level1/rotg.cu level1/scal.cu
  level2/band_map.cu level2/band_product.cu level2/band_solution.cu
  level2/gemv_n.cu level2/gemv_t.cu level2/gemv_tall.cu
  level3/batched_gemv.cu level3/convert.cu level3/geam.cu level3/ones.cu level3/probe.cu level3/small.cu level3/split_sum.cu level3/thin.cu
  level3/trsm.cu level3/warpgroup.cu
  level3/tile_boxes.cu level3/tile_complex.cu level3/tile_double.cu level3/tile_float.cu level3/tile_narrow.cu
  level3/tile_shifting.cu)

add_library(cublasx_kernels OBJECT ${sources})
target_include_directories(cublasx_kernels PRIVATE . ../include)
set_target_properties(cublasx_kernels PROPERTIES CUDA_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)

if(CUBLASX_DEVICE STREQUAL emulator)
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  target_include_directories(cublasx_kernels PRIVATE ../tests)
  target_link_libraries(cublasx_kernels PRIVATE cublasx_cuda_headers)
  target_compile_options(cublasx_kernels PRIVATE -fno-strict-aliasing)
else()
  target_compile_options(cublasx_kernels PRIVATE --expt-relaxed-constexpr -Xfatbin=-compress-all)
  if(cublasx_cuda_major GREATER 12) # drivers before CUDA 12.4 cannot unpack this
    target_compile_options(cublasx_kernels PRIVATE --compress-mode=size)
  endif()
  if(NOT MSVC) # the host half of these files must need nothing from libstdc++
    target_compile_options(cublasx_kernels PRIVATE -Xcompiler=-fno-exceptions,-fno-rtti,-fno-threadsafe-statics)
  endif()
endif()
