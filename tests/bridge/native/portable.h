// Loading and exporting, on Linux and on Windows.
#pragma once

#ifdef _WIN32
#include <windows.h>
#define STDCALL __stdcall
#define EXPORT extern "C" __declspec(dllexport)
inline void* open_library(const char* path) { return LoadLibraryA(path); }
inline void close_library(void* library) { FreeLibrary(static_cast<HMODULE>(library)); }
inline void* symbol(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
#else
#include <dlfcn.h>
#define STDCALL
#define EXPORT extern "C"
inline void* open_library(const char* path) { return dlopen(path, RTLD_NOW); }
inline void close_library(void* library) { dlclose(library); }
inline void* symbol(void* library, const char* name) { return dlsym(library, name); }
#endif

template <class Function>
Function* exported(void* library, const char* name) {
    return reinterpret_cast<Function*>(symbol(library, name));
}
