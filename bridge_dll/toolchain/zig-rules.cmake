# Where zig differs from the Clang that CMake takes it for. Read after CMake has set its own rules.
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
set(CMAKE_CXX_LINKER_WRAPPER_FLAG "-Wl,")
set(CMAKE_CXX_LINKER_WRAPPER_FLAG_SEP ",")

if(PROJECT_NAME STREQUAL "cobot" AND NOT WIN32)
  cmake_language(DEFER CALL target_sources cobot PRIVATE toolchain/unload.cpp)
endif()
