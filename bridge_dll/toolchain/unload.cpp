// Runs a library's static destructors as it is unloaded. Other compilers' start-up files do this, and zig's do
// not: the destructors would run as the server exits, from code that is no longer there.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the C++ ABI's own names
extern "C" __attribute__((visibility("hidden"))) void* __dso_handle;
extern "C" void __cxa_finalize(void* library);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

__attribute__((destructor)) void run_static_destructors() { __cxa_finalize(static_cast<void*>(&__dso_handle)); }

}  // namespace
