# C calls Fortran, which calls C. Each language's driver links one program, so CMake must have
# learned from flang where its runtime is.
cmake_minimum_required(VERSION 3.24)
project(Mixed C Fortran)
add_library(sums sums.f90 square.c)

add_executable(by-fortran main.f90)
target_link_libraries(by-fortran sums)
add_custom_command(TARGET by-fortran POST_BUILD COMMAND by-fortran)

add_executable(program main.c)
target_link_libraries(program sums)
set_target_properties(program PROPERTIES LINKER_LANGUAGE C)
