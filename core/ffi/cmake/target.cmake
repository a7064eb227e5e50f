# Declares bitfall::bitfall from BITFALL_LOCATION and BITFALL_INCLUDE.
if(TARGET bitfall::bitfall)
  return()
endif()
add_library(bitfall::bitfall STATIC IMPORTED GLOBAL)
set_target_properties(bitfall::bitfall PROPERTIES
  IMPORTED_LOCATION "${BITFALL_LOCATION}" INTERFACE_INCLUDE_DIRECTORIES "${BITFALL_INCLUDE}")

# What Rust's standard library needs, and the flag that keeps only what a program calls.
if(WIN32)
  target_link_libraries(bitfall::bitfall INTERFACE kernel32 ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
  target_link_options(bitfall::bitfall INTERFACE LINKER:-dead_strip)
else()
  target_link_options(bitfall::bitfall INTERFACE LINKER:--gc-sections)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_libraries(bitfall::bitfall INTERFACE pthread dl m)
  endif()
endif()
