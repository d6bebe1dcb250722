# Installs what a self-contained bridge needs: one static libzmq with libsodium in it, and msgpack-cxx.
# Each library's features are stated here. Their own builds find features by running test programs,
# which a cross build cannot do, and then silently leave out keepalive and close-on-exec.
cmake_minimum_required(VERSION 3.21...3.31)
project(cobot_libraries C CXX)
set(ARCHIVES "" CACHE PATH "A folder with the three source archives, under any names, in place of downloads")

function(unpack name url sha256)
  if(ARCHIVES)
    file(GLOB offered "${ARCHIVES}/*.tar.gz")
  endif()
  foreach(candidate IN LISTS offered)
    file(SHA256 "${candidate}" found)
    if(found STREQUAL sha256)
      set(archive "${candidate}")
    endif()
  endforeach()
  if(NOT archive)
    set(archive "${PROJECT_BINARY_DIR}/${name}.tar.gz")
    file(DOWNLOAD "${url}" "${archive}" STATUS status INACTIVITY_TIMEOUT 60 TLS_VERIFY ON)
    file(SHA256 "${archive}" found)
    if(NOT found STREQUAL sha256)
      list(GET status 1 reason)
      message(FATAL_ERROR " error: no download with the pinned hash from ${url}: ${reason}."
                          " Put the file in a folder and name that in COBOT_ARCHIVES")
    endif()
  endif()
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${PROJECT_BINARY_DIR}")
endfunction()

unpack(libzmq https://github.com/zeromq/libzmq/archive/refs/tags/v4.3.5.tar.gz
       6c972d1e6a91a0ecd79c3236f04cf0126f2f4dfbbad407d72b4606a7ba93f9c6)
unpack(libsodium https://github.com/jedisct1/libsodium/archive/1.0.18.tar.gz
       d59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4)
unpack(msgpack https://github.com/msgpack/msgpack-c/releases/download/cpp-7.0.0/msgpack-cxx-7.0.0.tar.gz
       7504b7af7e7b9002ce529d4f941e1b7fb1fb435768780ce7da4abaac79bb156f)
set(zmq "${PROJECT_BINARY_DIR}/libzmq-4.3.5")
set(sodium "${PROJECT_BINARY_DIR}/libsodium-1.0.18")
set(msgpack "${PROJECT_BINARY_DIR}/msgpack-cxx-7.0.0")

set(sodium_headers "${sodium}/src/libsodium/include")
file(COPY "${sodium}/builds/msvc/version.h" DESTINATION "${sodium_headers}/sodium")
file(GLOB_RECURSE sodium_sources "${sodium}/src/libsodium/*.c")
add_library(sodium OBJECT ${sodium_sources})
target_include_directories(sodium PUBLIC "${sodium_headers}" PRIVATE "${sodium_headers}/sodium")
target_compile_definitions(sodium PUBLIC SODIUM_STATIC PRIVATE CONFIGURED NATIVE_LITTLE_ENDIAN)
target_compile_options(sodium PRIVATE -fno-strict-aliasing -fno-strict-overflow)

set(features ZMQ_HAVE_CURVE ZMQ_USE_LIBSODIUM ZMQ_HAVE_NOEXCEPT ZMQ_USE_CV_IMPL_STL11 HAVE_STRNLEN)
if(WIN32)
  list(APPEND features ZMQ_HAVE_WINDOWS ZMQ_IOTHREAD_POLLER_USE_SELECT ZMQ_POLL_BASED_ON_SELECT)
  set(system _WIN32_WINNT=0x0601 FD_SETSIZE=1024)
else()
  list(APPEND features
       ZMQ_IOTHREAD_POLLER_USE_EPOLL ZMQ_POLL_BASED_ON_POLL ZMQ_HAVE_EVENTFD ZMQ_HAVE_IPC ZMQ_HAVE_UIO
       ZMQ_IOTHREAD_POLLER_USE_EPOLL_CLOEXEC ZMQ_HAVE_EVENTFD_CLOEXEC ZMQ_HAVE_O_CLOEXEC ZMQ_HAVE_SOCK_CLOEXEC
       ZMQ_HAVE_SO_KEEPALIVE ZMQ_HAVE_TCP_KEEPCNT ZMQ_HAVE_TCP_KEEPIDLE ZMQ_HAVE_TCP_KEEPINTVL
       ZMQ_HAVE_IFADDRS ZMQ_HAVE_STRUCT_SOCKADDR_UN ZMQ_HAVE_PTHREAD_SETNAME_2
       HAVE_ACCEPT4 HAVE_CLOCK_GETTIME HAVE_FORK HAVE_IF_NAMETOINDEX HAVE_MKDTEMP)
  set(system _GNU_SOURCE)
  target_compile_definitions(sodium PRIVATE _GNU_SOURCE HAVE_PTHREAD HAVE_INLINE_ASM)
endif()
foreach(feature IN LISTS features)
  set(${feature} ON)
endforeach()
set(ZMQ_CACHELINE_SIZE 64)
configure_file("${zmq}/builds/cmake/platform.hpp.in" "${zmq}/src/platform.hpp")

file(GLOB zmq_sources "${zmq}/src/*.cpp")
list(FILTER zmq_sources EXCLUDE REGEX "/wss?_[a-z]+\\.cpp$") # WebSockets
add_library(zmq STATIC ${zmq_sources})
target_compile_features(zmq PRIVATE cxx_std_17)
target_compile_definitions(zmq PRIVATE ${system})
target_link_libraries(zmq PRIVATE sodium)
set_target_properties(zmq PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)

install(TARGETS zmq DESTINATION lib)
install(FILES "${zmq}/include/zmq.h" DESTINATION include)
install(DIRECTORY "${msgpack}/include" DESTINATION .)
install(FILES "${zmq}/LICENSE" DESTINATION licences RENAME libzmq.txt)
install(FILES "${sodium}/LICENSE" DESTINATION licences RENAME libsodium.txt)
install(FILES "${msgpack}/LICENSE_1_0.txt" DESTINATION licences RENAME msgpack-cxx.txt)
