set(lists cublas.def blas.def level3.def lt.def settings.def typed.def forwarded.def)

# The list's names, as the C preprocessor expands them.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lists})
file(CONFIGURE OUTPUT names.c CONTENT "#define CX_NAME(name) listed name\n#include \"expand.h\"\n")
execute_process(COMMAND ${CMAKE_C_COMPILER} -E -I${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/names.c
  OUTPUT_VARIABLE expanded ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "listed[ \t\r\n]+cublas[A-Za-z0-9_]+" names "${expanded}")
list(TRANSFORM names REPLACE "listed[ \t\r\n]+" "")

# What the opt-in headers expand, gathered in the build tree as it is installed.
set(staged ${PROJECT_BINARY_DIR}/include/cublasx/symbols)
foreach(file ${lists} cublas_constants.def cublasLt_constants.def expand.h prototypes.h)
  configure_file(${file} ${staged}/${file} COPYONLY)
endforeach()
set(short_names ${names})
list(FILTER short_names INCLUDE REGEX "_v2")
list(REMOVE_ITEM short_names cublasSetMathMode_v2)
list(TRANSFORM short_names REPLACE "^(.*)_v2(.*)$" "#define \\1\\2 \\1_v2\\2\n")
string(JOIN "" short_names ${short_names})
file(CONFIGURE OUTPUT ${staged}/short_names.h CONTENT "/* The names that programs write. */\n${short_names}")

add_library(cublasx_compat_headers INTERFACE)
add_library(cublasx::compat_headers ALIAS cublasx_compat_headers)
# Not a system folder, so that it comes before the toolkit's.
set_target_properties(cublasx_compat_headers PROPERTIES EXPORT_NAME compat_headers EXPORT_NO_SYSTEM ON)
target_include_directories(cublasx_compat_headers INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/cublasx/compat;${PROJECT_BINARY_DIR}/include>"
  "$<INSTALL_INTERFACE:include/cublasx/compat;include>")
target_link_libraries(cublasx_compat_headers INTERFACE cublasx_cuda_headers)

if(WIN32)
  enable_language(ASM_MASM)
endif()

# Programs ask for name@libcublas.so.N, so a facade has that soname and a version node of the same name.
function(cublasx_shape_elf_facade target library major)
  set(versions ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${versions} CONTENT "lib${library}.so.${major} { global: cublas*; local: *; };\n")
  target_link_options(${target} PRIVATE LINKER:--version-script=${versions},-z,defs)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${library} SUFFIX .so.${major} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cublasx
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  if(major EQUAL cublasx_cuda_major)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cublasx)
    file(CREATE_LINK lib${library}.so.${major} ${PROJECT_BINARY_DIR}/lib/cublasx/lib${library}.so SYMBOLIC)
  endif()
endfunction()

function(cublasx_shape_windows_facade target library major)
  if(library STREQUAL cublasLt)
    list(FILTER names INCLUDE REGEX "^cublasLt")
  else()
    list(FILTER names EXCLUDE REGEX "^cublasLt")
  endif()
  set(exports "EXPORTS\n")
  foreach(name ${names})
    string(APPEND exports "${name}\n")
    string(APPEND jumps "${name} PROC\n    lea r11, slot_${name}\n    jmp QWORD PTR [r11]\n${name} ENDP\n")
    string(APPEND slots "ALIGN 8\nslot_${name} QWORD cx_facade_binder, 0\n    BYTE \"${name}\", 0\n")
  endforeach()
  configure_file(jumps.asm.in ${target}.asm @ONLY)
  file(CONFIGURE OUTPUT ${target}.def CONTENT "${exports}")
  target_sources(${target} PRIVATE ${target}.asm ${target}.def)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${library}64_${major} PREFIX "" RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/cublasx)
endfunction()

foreach(library cublas cublasLt)
  foreach(major 12 13)
    set(target cublasx_${library}${major})
    add_library(${target} SHARED facade.c)
    add_library(cublasx::${library}${major} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${library}${major})
    target_compile_definitions(${target} PRIVATE
      FACADE_MAJOR=${major} FACADE_SECTIONS=$<IF:$<STREQUAL:${library},cublas>,CX_ALL_OF_BLAS,CX_ALL_OF_LT>)
    target_link_libraries(${target} PRIVATE cublasx INTERFACE cublasx_cuda_headers)
    if(WIN32)
      cublasx_shape_windows_facade(${target} ${library} ${major})
    else()
      cublasx_shape_elf_facade(${target} ${library} ${major})
    endif()
    list(APPEND facades ${target})
  endforeach()
  add_library(cublasx::${library} ALIAS cublasx_${library}${cublasx_cuda_major})
endforeach()
add_custom_target(cublasx_facades DEPENDS ${facades})
set(cublasx_facade_targets ${facades} PARENT_SCOPE)
