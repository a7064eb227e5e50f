# The C library as the target bitfall::bitfall, for FetchContent, add_subdirectory or installing.
cmake_minimum_required(VERSION 3.20)
file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(bitfall VERSION ${version} LANGUAGES C)
include(core/ffi/cmake/library.cmake)
