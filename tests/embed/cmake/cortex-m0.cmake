# A Cortex-M0 with no C library. tests/firmware/c.sh sets the variables of the environment.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER clang-14)
set(CMAKE_C_COMPILER_TARGET thumbv6m-none-eabi)
set(CMAKE_C_FLAGS_INIT "-ffreestanding -Os -I$ENV{BARE_INCLUDE}")
set(CMAKE_EXE_LINKER_FLAGS_INIT "$ENV{BARE_LINK}")
