# The bridge under AddressSanitizer and UBSan, with what the tests run it in. tests/bridge/conftest.py builds this.
cmake_minimum_required(VERSION 3.18)
project(cobot_tests CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_BUILD_TYPE Debug)
set(CMAKE_CXX_FLAGS_DEBUG "")
option(SANITIZE "Build with AddressSanitizer and UBSan" ON)

get_filename_component(bridge "${CMAKE_CURRENT_SOURCE_DIR}/../../../bridge_dll" ABSOLUTE)
add_subdirectory("${bridge}" bridge EXCLUDE_FROM_ALL)

# To build quickly: the codec is compiled once for both its users, and the rest in two large units.
get_target_property(sources cobot SOURCES)
list(FILTER sources EXCLUDE REGEX "link/codec.cpp$")
set_target_properties(cobot PROPERTIES SOURCES "${sources}" UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
file(GLOB host "${bridge}/host.cpp" "${bridge}/engine/*.cpp" "${bridge}/link/*.cpp" "${bridge}/roster/*.cpp")
file(GLOB play "${bridge}/bo*.cpp" "${bridge}/combat/*.cpp" "${bridge}/combat/aim/*.cpp"
     "${bridge}/movement/*.cpp" "${bridge}/senses/*.cpp")
set_source_files_properties(${host} TARGET_DIRECTORY cobot PROPERTIES UNITY_GROUP host)
set_source_files_properties(${play} TARGET_DIRECTORY cobot PROPERTIES UNITY_GROUP play)
add_library(codec OBJECT "${bridge}/link/codec.cpp")
set_target_properties(codec PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(cobot PRIVATE codec)

add_executable(codec_tool $<TARGET_OBJECTS:codec> codec_tool.cpp)  # Of a template in both, the first copy is kept.
add_executable(fake_engine fake_engine.cpp)
file(GLOB combat "${bridge}/combat/*.cpp" "${bridge}/combat/aim/*.cpp")
add_executable(shooting_range shooting_range.cpp ${combat} "${bridge}/senses/duels.cpp" "${bridge}/senses/sight.cpp"
                              "${bridge}/senses/darkness.cpp" "${bridge}/engine/amx_mod_x.cpp"
                              "${bridge}/engine/engine.cpp" "${bridge}/engine/game.cpp" "${bridge}/engine/text.cpp")
set_target_properties(shooting_range PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_library(fake_game MODULE fake_game.cpp)
add_library(probe MODULE EXCLUDE_FROM_ALL probe.cpp)
add_library(fake_metamod MODULE fake_metamod.cpp)
target_compile_definitions(fake_metamod PRIVATE FAKE_GAME="$<TARGET_FILE:fake_game>" BRIDGE="$<TARGET_FILE:cobot>")
set_target_properties(fake_game fake_metamod probe PROPERTIES PREFIX "")
add_dependencies(fake_engine cobot)
if(WIN32)
    target_sources(fake_game PRIVATE fake_game.def)
endif()
foreach(target codec codec_tool fake_engine fake_game fake_metamod probe shooting_range)
    target_link_libraries(${target} PRIVATE cobot_headers ${CMAKE_DL_LIBS})
endforeach()

if(SANITIZE)
    foreach(target cobot codec)
        target_compile_options(${target} PRIVATE -g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
                                                 -fsanitize=address,undefined,float-cast-overflow)
    endforeach()
    foreach(target cobot codec_tool fake_engine)
        target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    endforeach()
endif()
