# Each preset is a recipe. "base" lies under all of them.
base:
  llvm: 19.1.7
  stages: 3
  targets: auto
  tests: all
  max_failed: 10
  batch: early
  pch: on
  compare: sample
  install: true
  test_timeout: 600

default:
  projects: [clang, flang, lld, mlir]
  runtimes: [compiler-rt, openmp, offload]

core:
  projects: [clang, lld]

runtimes:
  stages: 1
  runtimes: [openmp, offload]
