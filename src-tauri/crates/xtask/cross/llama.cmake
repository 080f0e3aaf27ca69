# What llama.cpp needs to be built with MinGW on Linux, and what makes that quick.

# It leaves the prefix off its libraries, and Rust then doesn't find them.
set(CMAKE_STATIC_LIBRARY_PREFIX_C lib)
set(CMAKE_STATIC_LIBRARY_PREFIX_CXX lib)
# MinGW 10 lacks a type that the C code uses from Windows 8 on.
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG -D_WIN32_WINNT=0x0601")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
# It assumes these instructions only when it isn't cross-built.
foreach(instructions AVX AVX2 F16C FMA)
    set(GGML_${instructions} ON)
endforeach()
# The engine uses none of this library, which is half of the work.
set(LLAMA_BUILD_COMMON OFF)
