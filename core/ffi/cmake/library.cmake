# Builds the library with cargo, or takes a prebuilt one, and installs a package for find_package.

set(BITFALL_TARGET "" CACHE STRING "The Rust target, such as thumbv6m-none-eabi. Empty for this machine.")
set(BITFALL_ARCHIVE "" CACHE FILEPATH "A prebuilt library to use, so that no Rust is needed.")
set(BITFALL_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds.")
get_filename_component(ffi "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

if(BITFALL_ARCHIVE)
  if(NOT EXISTS "${BITFALL_ARCHIVE}")
    message(FATAL_ERROR "BITFALL_ARCHIVE names ${BITFALL_ARCHIVE}, which does not exist")
  endif()
  set(archive "${BITFALL_ARCHIVE}")
else()
  if(CMAKE_CROSSCOMPILING AND NOT BITFALL_TARGET)
    message(FATAL_ERROR "To cross-compile bitfall, set BITFALL_TARGET to the Rust target, "
      "or BITFALL_ARCHIVE to a prebuilt library")
  endif()
  find_program(BITFALL_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT BITFALL_CARGO)
    message(FATAL_ERROR "bitfall needs Rust's cargo, or BITFALL_ARCHIVE set to a prebuilt library")
  endif()
  set(profile release)
  set(flags --release)
  if(BITFALL_TARGET MATCHES "-none")
    # As core/ffi/build.sh does, whatever the build type: no other fits a chip.
    foreach(setting codegen-units=1 "lto='fat'" "opt-level='s'" "panic='abort'")
      list(APPEND flags --config "profile.release.${setting}")
    endforeach()
  elseif(CMAKE_BUILD_TYPE STREQUAL "Debug")
    set(profile debug)
    set(flags)
  endif()
  if(BITFALL_TARGET)
    list(APPEND flags --target ${BITFALL_TARGET})
  endif()
  set(file libbitfall_ffi.a)
  if(MSVC)
    set(file bitfall_ffi.lib)
  endif()
  cmake_path(APPEND BITFALL_CARGO_DIR ${BITFALL_TARGET} ${profile} ${file} OUTPUT_VARIABLE archive)
  add_custom_target(bitfall_cargo ALL
    COMMAND "${BITFALL_CARGO}" rustc -q --locked --manifest-path "${ffi}/Cargo.toml"
      --target-dir "${BITFALL_CARGO_DIR}" --crate-type staticlib ${flags}
    BYPRODUCTS "${archive}" USES_TERMINAL VERBATIM)
endif()

set(BITFALL_LOCATION "${archive}")
set(BITFALL_INCLUDE "${ffi}/include")
include("${CMAKE_CURRENT_LIST_DIR}/target.cmake")
if(TARGET bitfall_cargo)
  add_dependencies(bitfall::bitfall bitfall_cargo)
endif()

# A project that only fetches it installs nothing of it.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(CMakePackageConfigHelpers)
  get_filename_component(file "${archive}" NAME)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/config.cmake.in" bitfall-config.cmake @ONLY)
  write_basic_package_version_file(bitfall-config-version.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES "${archive}" DESTINATION lib)
  install(FILES "${ffi}/include/bitfall.h" "${ffi}/include/bitfall.hpp" DESTINATION include)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/bitfall-config.cmake"
    "${CMAKE_CURRENT_BINARY_DIR}/bitfall-config-version.cmake"
    "${CMAKE_CURRENT_LIST_DIR}/target.cmake" DESTINATION lib/cmake/bitfall)
endif()
