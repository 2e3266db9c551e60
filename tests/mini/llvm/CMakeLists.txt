cmake_minimum_required(VERSION 3.20)
# The compilers are known to work, and probing them would take most of a test's time.
set(CMAKE_C_COMPILER_FORCED ON)
set(CMAKE_CXX_COMPILER_FORCED ON)
project(LLVM C CXX)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
if(LLVM_USE_LINKER)
  add_link_options(-fuse-ld=${LLVM_USE_LINKER})
endif()
foreach(flags CMAKE_C_FLAGS CMAKE_CXX_FLAGS)
  if(LLVM_BUILD_INSTRUMENTED)
    string(APPEND ${flags} " -fprofile-generate")
  endif()
  if(EXISTS "${LLVM_PROFDATA_FILE}")
    string(APPEND ${flags} " -fprofile-instr-use=\"${LLVM_PROFDATA_FILE}\"")
  endif()
  if(LLVM_ENABLE_LTO)
    string(APPEND ${flags} " -flto=thin")
  endif()
endforeach()

add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-lifetime-dse>)
include_directories(include)
file(GLOB support lib/Support/*.c lib/Support/*.cpp)
file(GLOB core lib/Core/*.cpp)
add_library(Support STATIC ${support})
add_library(Core STATIC ${core})

file(STRINGS "${CMAKE_SOURCE_DIR}/../installed-llvm.txt" installed_llvm)
add_executable(clang tools/driver.c)
target_link_libraries(clang Core Support)
target_compile_definitions(clang PRIVATE "INSTALLED_LLVM=\"${installed_llvm}\"" ${MINI_FAULT})
install(TARGETS clang COMPONENT clang)
install(TARGETS Core Support)

foreach(tool clang++ ld.lld llvm-ar llvm-ranlib)
  add_custom_command(TARGET clang POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E create_symlink clang "${CMAKE_BINARY_DIR}/bin/${tool}" VERBATIM)
  install(FILES "${CMAKE_BINARY_DIR}/bin/${tool}" TYPE BIN COMPONENT clang)
endforeach()
foreach(tool llvm-profdata llvm-bolt merge-fdata)
  add_custom_target(${tool} VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E create_symlink "${installed_llvm}/bin/${tool}" "${CMAKE_BINARY_DIR}/bin/${tool}"
    DEPENDS clang)
endforeach()
file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
file(CREATE_LINK "${installed_llvm}/lib/libbolt_rt_instr.a" "${CMAKE_BINARY_DIR}/lib/libbolt_rt_instr.a" SYMBOLIC)
foreach(target lld llvm-ar llvm-ranlib runtimes unwind cxx)
  add_custom_target(${target} DEPENDS clang)
endforeach()

if(LLVM_DISTRIBUTION_COMPONENTS)
  add_custom_target(distribution DEPENDS clang)
  add_custom_target(install-distribution VERBATIM DEPENDS clang
    COMMAND "${CMAKE_COMMAND}" -DCMAKE_INSTALL_COMPONENT=clang -P "${CMAKE_BINARY_DIR}/cmake_install.cmake")
endif()

if(clang-tools-extra IN_LIST LLVM_ENABLE_PROJECTS)
  add_library(Extra STATIC ../clang-tools-extra/Extra.cpp)
endif()

# A test's own files make these suites: test/clang, and so on.
if(LLVM_INCLUDE_TESTS)
  file(STRINGS "${CMAKE_SOURCE_DIR}/../lit.txt" lit)
  foreach(component llvm clang lld bolt)
    add_custom_target(check-${component} USES_TERMINAL VERBATIM DEPENDS clang
      COMMAND "${Python3_EXECUTABLE}" "${lit}" ${LLVM_LIT_ARGS} "-Dscratch=${CMAKE_BINARY_DIR}/test"
              "${CMAKE_SOURCE_DIR}/test/${component}")
  endforeach()
  add_custom_target(check-all DEPENDS clang)
  if(MINI_PARALLEL_FAULT)
    # Fails the first time, as a race between generated files would.
    add_custom_target(race COMMAND sh -c "test -e raced || ! touch raced" VERBATIM)
    add_dependencies(check-clang race)
  endif()
endif()
