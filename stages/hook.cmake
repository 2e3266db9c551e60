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

# LLVM would build without a profile that is missing, and say nothing.
if(LLVM_PROFDATA_FILE)
  file(SHA256 "${LLVM_PROFDATA_FILE}" llboot_sum)
  string(APPEND llboot_identity "${llboot_sum}")
endif()

# Ninja notices no changed compiler, .cfg or profile, only a changed command line.
# The launcher removes these markers again.
string(SHA256 llboot_identity "${llboot_identity}")
string(SUBSTRING "${llboot_identity}" 0 16 llboot_identity)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-DLLBOOT_COMPILER=${llboot_identity}>")
if(LLBOOT_PCH)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-DLLBOOT_PCH>")
endif()

# The launcher does this for C and C++, but assembly does not pass through it. compiler-rt would
# drop a compile option.
string(APPEND CMAKE_ASM_FLAGS " \"-fdebug-prefix-map=${llboot_work}/=\"")

# A profile names a static function with its file. Without the folders, it serves any source tree.
if(LLBOOT_PGO)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-mllvm -static-func-full-module-prefix=false>")
endif()

# Not in CMAKE_EXE_LINKER_FLAGS, which the runtimes inherit. Their probes link with no default
# libraries, and fail when clang calls these unused.
if(LLBOOT_LINK_OPTIONS)
  add_link_options(${LLBOOT_LINK_OPTIONS})
  list(APPEND CMAKE_REQUIRED_LINK_OPTIONS ${LLBOOT_LINK_OPTIONS})
endif()

if(LLBOOT_BOLT)
  cmake_language(DEFER CALL target_link_options clang PRIVATE LINKER:--emit-relocs)
endif()

function(llboot_mend_targets)
  # The component that installs flang's modules does not build them.
  if(TARGET module_files AND TARGET distribution AND flang IN_LIST LLVM_DISTRIBUTION_COMPONENTS)
    add_dependencies(distribution module_files)
  endif()
  # The runtimes' tests wait for clang, which a multicall build does not export.
  if(LLVM_RUNTIMES_BUILD AND NOT TARGET clang)
    add_custom_target(clang)
  endif()
endfunction()
cmake_language(DEFER CALL llboot_mend_targets)

# Since this library has C files too, LLVM gives each C++ file the flags that are the library's
# elsewhere, and CMake batches no file that has flags of its own.
function(llboot_batch_support_library)
  if(NOT TARGET LLVMSupport)
    return()
  endif()
  get_target_property(folder LLVMSupport SOURCE_DIR)
  get_target_property(sources LLVMSupport SOURCES)
  list(FILTER sources INCLUDE REGEX "^[^/]*\\.cpp$")
  list(TRANSFORM sources PREPEND "${folder}/")
  list(GET sources 0 first)
  get_property(shared SOURCE "${first}" DIRECTORY "${folder}" PROPERTY COMPILE_FLAGS)
  foreach(source IN LISTS sources)
    get_property(own SOURCE "${source}" DIRECTORY "${folder}" PROPERTY COMPILE_FLAGS)
    if(own STREQUAL shared)
      set_property(SOURCE "${source}" DIRECTORY "${folder}" PROPERTY COMPILE_FLAGS)
    endif()
  endforeach()
  target_compile_options(LLVMSupport PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:${shared}>")
endfunction()
if(CMAKE_UNITY_BUILD)
  cmake_language(DEFER CALL llboot_batch_support_library)
endif()

# Before 20, clang and lit link the GPUs' archive even when they offload only to the host, and
# LLVM makes none without a GPU. An empty one serves.
function(llboot_add_empty_device_runtime)
  if(NOT LIBOMPTARGET_LLVM_LIBRARY_INTDIR OR TARGET omptarget.devicertl)
    return()
  endif()
  set(archive "${LIBOMPTARGET_LLVM_LIBRARY_INTDIR}/libomptarget.devicertl.a")
  file(WRITE "${archive}" "!<arch>\n")
  if(OFFLOAD_INSTALL_LIBDIR)
    install(FILES "${archive}" DESTINATION "${OFFLOAD_INSTALL_LIBDIR}")
  else()
    install(FILES "${archive}" DESTINATION "lib${LLVM_LIBDIR_SUFFIX}")
  endif()
endfunction()
if(DEFINED LIBOMPTARGET_BUILD_DEVICERTL_BCLIB AND NOT LIBOMPTARGET_BUILD_DEVICERTL_BCLIB)
  cmake_language(DEFER CALL llboot_add_empty_device_runtime)
endif()

# libc++.so is a linker script, whose run path CMake would try to change as it installs.
function(llboot_link_libcxx_as_installed)
  if(TARGET cxx_shared)
    set_target_properties(cxx_shared PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  endif()
endfunction()
cmake_language(DEFER CALL llboot_link_libcxx_as_installed)

# The runtimes' build takes an installed LLVM for a build tree, and would write headers,
# libraries and tools into it. This stand-in finds the same LLVM, and has them written here.
if(LLBOOT_INSTALLED_LLVM)
  if(NOT LLBOOT_OUTPUT)
    set(LLBOOT_OUTPUT "${CMAKE_BINARY_DIR}")
  endif()
  set(LLVM_BINARY_DIR "${CMAKE_BINARY_DIR}")
  file(MAKE_DIRECTORY "${LLBOOT_OUTPUT}/bin")
  file(GLOB llboot_tools RELATIVE "${LLBOOT_INSTALLED_LLVM}/bin" "${LLBOOT_INSTALLED_LLVM}/bin/*")
  list(FILTER llboot_tools EXCLUDE REGEX "^flang|lit$|^offload-tblgen$|device-info$|kernel-replay$")
  foreach(tool IN LISTS llboot_tools)
    file(CREATE_LINK "${LLBOOT_INSTALLED_LLVM}/bin/${tool}" "${LLBOOT_OUTPUT}/bin/${tool}" SYMBOLIC)
  endforeach()
  set(llboot_test_flags "")
  foreach(triple IN LISTS LLBOOT_DEVICE_TRIPLES)
    string(APPEND llboot_test_flags " -Xoffload-linker-${triple} -L${LLBOOT_OUTPUT}/lib/${triple}")
    if(triple MATCHES "^nvptx")
      string(APPEND llboot_test_flags " --libomptarget-nvptx-bc-path=${LLBOOT_OUTPUT}/lib/${triple}")
    endif()
  endforeach()
  if(llboot_test_flags)
    set(llboot_test_flags " --start-no-unused-arguments${llboot_test_flags} --end-no-unused-arguments")
  endif()
  file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/lib/cmake/llvm/LLVMConfig.cmake" @ONLY CONTENT [[
include("${LLBOOT_INSTALLED_LLVM}/lib/cmake/llvm/LLVMConfig.cmake")
set(LLVM_BINARY_DIR "${CMAKE_BINARY_DIR}")
set(LLVM_LIBRARY_DIR "${LLBOOT_OUTPUT}/lib")
set(LLVM_TOOLS_BINARY_DIR "${LLBOOT_OUTPUT}/bin")
set(LLVM_LIT_OUTPUT_DIR "${CMAKE_BINARY_DIR}/bin")
set(PACKAGE_VERSION "${LLVM_PACKAGE_VERSION}")
set(LLVM_VERSION "${LLVM_PACKAGE_VERSION}")
set(LLVM_DEFAULT_EXTERNAL_LIT "")
set(llboot_headers "${CMAKE_BINARY_DIR}/lib/clang/${LLVM_VERSION_MAJOR}/include")
include_directories(SYSTEM "${llboot_headers}")
set(OPENMP_TEST_FLAGS "-isystem ${llboot_headers}${llboot_test_flags}" CACHE STRING "")
foreach(tool clang FileCheck not)
  if(NOT TARGET ${tool})
    add_custom_target(${tool})
  endif()
endforeach()
]])
endif()

# From 22 on, each GPU's OpenMP runtime is a CMake run of its own, which only a build of all of LLVM
# starts. These have the folders that they would have there.
foreach(triple IN LISTS LLBOOT_DEVICE_TRIPLES)
  include(ExternalProject)
  set(llboot_nested "${CMAKE_BINARY_DIR}/runtimes/runtimes-${triple}")
  set(llboot_settings "")
  foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_INSTALL_PREFIX CMAKE_MAKE_PROGRAM
          CMAKE_PROJECT_INCLUDE LLBOOT_INSTALLED_LLVM LLVM_ENABLE_PER_TARGET_RUNTIME_DIR Python3_EXECUTABLE)
    list(APPEND llboot_settings "-D${name}=${${name}}")
  endforeach()
  foreach(language C CXX ASM)
    list(APPEND llboot_settings -DCMAKE_${language}_COMPILER_TARGET=${triple} -DCMAKE_${language}_COMPILER_WORKS=ON)
  endforeach()
  ExternalProject_Add(runtimes-${triple}
    SOURCE_DIR "${CMAKE_SOURCE_DIR}" BINARY_DIR "${llboot_nested}-bins" STAMP_DIR "${llboot_nested}-stamps"
    CMAKE_ARGS --no-warn-unused-cli ${llboot_settings} -DLLVM_ENABLE_RUNTIMES=openmp -DLLVM_INCLUDE_TESTS=OFF
               -DLLVM_DEFAULT_TARGET_TRIPLE=${triple} "-DLLBOOT_OUTPUT=${CMAKE_BINARY_DIR}"
    BUILD_ALWAYS ON INSTALL_COMMAND "")
  install(SCRIPT "${llboot_nested}-bins/cmake_install.cmake")
endforeach()
