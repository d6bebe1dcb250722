add_library(cobot_clock MODULE clock.cpp)
set_target_properties(cobot_clock PROPERTIES
    PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
target_compile_features(cobot_clock PRIVATE cxx_std_17)
# Preloaded code comes first in every lookup, so it must not bring a C++ runtime with it.
target_compile_options(cobot_clock PRIVATE -fno-exceptions -fno-threadsafe-statics)
target_link_options(cobot_clock PRIVATE -Wl,--as-needed)
target_link_libraries(cobot_clock PRIVATE ${CMAKE_DL_LIBS})
