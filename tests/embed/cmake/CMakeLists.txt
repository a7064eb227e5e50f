# A user's project, whose program is PROGRAM. With SOURCE it fetches the library, and else finds it.
cmake_minimum_required(VERSION 3.20)
project(user C)

if(SOURCE)
  include(FetchContent)
  FetchContent_Declare(bitfall SOURCE_DIR "${SOURCE}")
  FetchContent_MakeAvailable(bitfall)
else()
  find_package(bitfall 0.1 REQUIRED)
endif()

add_executable(program ${PROGRAM})
target_link_libraries(program PRIVATE bitfall::bitfall)
