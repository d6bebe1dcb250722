# Cross-compiles with zig, which links its own C++ runtime statically and can target an old glibc.
# Give ZIG (the program) and ZIG_TARGET (such as x86-linux-gnu.2.17).
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF) # zig's linker has no such option
set(CMAKE_PROJECT_INCLUDE "${CMAKE_CURRENT_LIST_DIR}/zig-rules.cmake")
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "${ZIG_TARGET}")

set(flags "-g0 -fvisibility=hidden -ffunction-sections -fdata-sections -DZMQ_STATIC")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-s -Wl,--gc-sections")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86")
  # The engine calls with a stack that is not aligned as SSE code assumes.
  string(APPEND flags " -mstackrealign")
endif()
if(ZIG_TARGET MATCHES "windows")
  set(CMAKE_SYSTEM_NAME Windows)
  set(CMAKE_CXX_STANDARD_LIBRARIES "-lws2_32 -liphlpapi -ladvapi32" CACHE STRING "")
else()
  set(CMAKE_SYSTEM_NAME Linux)
  string(APPEND flags " -fPIC")
  string(APPEND CMAKE_SHARED_LINKER_FLAGS_INIT " -Wl,-z,noexecstack -Wl,-z,defs")
endif()
set(CMAKE_MODULE_LINKER_FLAGS_INIT "${CMAKE_SHARED_LINKER_FLAGS_INIT}")

set(CMAKE_C_COMPILER "${ZIG}" cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER "${ZIG}" c++ -target ${ZIG_TARGET})
set(CMAKE_C_FLAGS_INIT "${flags}")
set(CMAKE_CXX_FLAGS_INIT "${flags}")

# This machine's own libraries and headers are never the target's.
set(CMAKE_FIND_ROOT_PATH "${CMAKE_PREFIX_PATH}")
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
