set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER ${CMAKE_CURRENT_LIST_DIR}/../../.toolchain/aarch64/bin/aarch64-conda-linux-gnu-gcc)
set(CMAKE_C_FLAGS_INIT -flto=auto) # as distributions build their packages
