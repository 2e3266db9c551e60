# llboot hook, format 1. CMake reads this after project(), in every stage and runtimes build.
include_guard(GLOBAL)

get_filename_component(llboot_work "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(llboot_identity "")
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_LAUNCHER "${llboot_work}/bin/llboot-cc")
  set(CMAKE_${language}_LINKER_LAUNCHER "${llboot_work}/bin/llboot-cc")
  if(CMAKE_${language}_COMPILER)
    get_filename_component(llboot_compiler "${CMAKE_${language}_COMPILER}" REALPATH)
    get_filename_component(llboot_bin "${llboot_compiler}" DIRECTORY)
    foreach(file "${llboot_compiler}" "${llboot_bin}/clang.cfg" "${llboot_bin}/clang++.cfg")
      if(EXISTS "${file}")
        file(SHA256 "${file}" llboot_sum)
        string(APPEND llboot_identity "${llboot_sum}")
      endif()
    endforeach()
  endif()
endforeach()

# Ninja notices neither a changed compiler nor a changed .cfg, only a changed command line.
# The launcher removes these markers again.
string(SHA256 llboot_identity "${llboot_identity}")
string(SUBSTRING "${llboot_identity}" 0 16 llboot_identity)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-DLLBOOT_COMPILER=${llboot_identity}>")
if(LLBOOT_PCH)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-DLLBOOT_PCH>")
endif()

# The runtimes' build takes an installed LLVM for a build tree, and would write headers and
# libraries into it. This stand-in finds the same LLVM, and has them written here.
if(LLBOOT_INSTALLED_LLVM)
  set(LLVM_BINARY_DIR "${CMAKE_BINARY_DIR}")
  file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/lib/cmake/llvm/LLVMConfig.cmake" @ONLY CONTENT [[
include("${LLBOOT_INSTALLED_LLVM}/lib/cmake/llvm/LLVMConfig.cmake")
set(LLVM_BINARY_DIR "${CMAKE_BINARY_DIR}")
set(LLVM_LIBRARY_DIR "${CMAKE_BINARY_DIR}/lib")
set(LLVM_LIT_OUTPUT_DIR "${CMAKE_BINARY_DIR}/bin")
set(PACKAGE_VERSION "${LLVM_PACKAGE_VERSION}")
set(LLVM_DEFAULT_EXTERNAL_LIT "")
include_directories(SYSTEM "${CMAKE_BINARY_DIR}/lib/clang/${LLVM_VERSION_MAJOR}/include")
foreach(tool clang FileCheck not)
  if(NOT TARGET ${tool})
    add_custom_target(${tool})
  endif()
endforeach()
]])
endif()
