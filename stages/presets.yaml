# Each preset is a recipe. "base" lies under all of them.
base:
  llvm: 22.1.8
  store: on
  store_size: 8G
  stages: 3
  targets: auto
  build_type: Release
  cpu: generic
  rtti: on
  pic: on
  ompt: on
  gpu_fortran_runtime: on
  zlib: on
  zstd: on
  libxml2: on
  ncurses: on
  libffi: on
  components: all
  tests: all
  max_failed: 10
  batch: early
  pch: on
  boost: auto
  compare: sample
  install: true
  test_timeout: 600
  distcc: auto
  slurm_nodes: 1
  slurm_test_jobs: 4
  slurm_gpu_args: [--gres=gpu:1]

default:
  projects: &projects [clang, flang, lld, mlir]
  runtimes: &runtimes [compiler-rt, openmp, offload]

core:
  projects: [clang, lld]

full-llvm:
  projects: *projects
  runtimes: *runtimes
  full_llvm: true

portable:
  projects: [clang, lld]
  runtimes: [openmp, offload]
  full_llvm: true
  standalone: true
  components: toolchain
  strip: true
  multicall: true
  zlib: static
  zstd: static
  ncurses: static
  libffi: static

minimal:
  stages: 1
  shared: true

# Batches and precompiled headers would hide a missing include.
ci:
  projects: [clang, lld]
  assertions: true
  targets: all
  batch: none
  pch: off
  boost: none
  compare: all
  max_failed: 0
  install: false

runtimes:
  stages: 1
  runtimes: [openmp, offload]
