# Builds uses_llvm.c in both ways that people do: with LLVM's CMake package, and with llvm-config.
cmake_minimum_required(VERSION 3.20)
project(UsesLLVM C CXX)
find_package(LLVM REQUIRED CONFIG NO_DEFAULT_PATH PATHS "${TOOLCHAIN}")
include_directories(${LLVM_INCLUDE_DIRS})

add_executable(by-package uses_llvm.c)
target_link_libraries(by-package "$<IF:$<BOOL:${LLVM_LINK_LLVM_DYLIB}>,LLVM,LLVMCore>")

execute_process(COMMAND "${TOOLCHAIN}/bin/llvm-config" --ldflags --libs core --system-libs
                OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "${TOOLCHAIN}" "\"${TOOLCHAIN}\"" flags "${flags}") # it does not quote spaces
separate_arguments(flags UNIX_COMMAND "${flags}")
add_executable(program uses_llvm.c)
target_link_libraries(program ${flags})
set_target_properties(by-package program PROPERTIES LINKER_LANGUAGE CXX BUILD_RPATH "${TOOLCHAIN}/lib")
add_custom_command(TARGET by-package POST_BUILD COMMAND by-package)
