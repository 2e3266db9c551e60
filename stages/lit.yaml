# Lines that llboot adds to the settings that CMake wrote for a component's tests.
#   component: whose; "gpu" is the one that has offload's tests in this version
#   files:     a pattern, below the build folder
#   after:     the start of the line that they follow
#   with:      they are added only if this placeholder has a value
# A placeholder becomes a Python string.

# The GPU tests use the install's CUDA. flang has no flag for it, and goes by PATH.
- component: gpu
  files: "{offload,openmp/libomptarget}/test/*/lit.site.cfg"
  after: config.cuda_path =
  with: cuda_path
  lines:
    - config.cuda_path = ${cuda_path}
    - config.environment['PATH'] = config.cuda_path + '/bin:' + config.environment['PATH']

# compiler-rt's tests turn .cfg files off, and would take the newest GCC, even one with no C++.
- component: compiler-rt
  files: compiler-rt/test/lit.common.configured
  after: lit.llvm.initialize(
  with: config_flag
  lines:
    - lit_config.params['append_target_cflags'] = ${config_flag}

# flang's tests leave them on, and the pinned GCC would win over one that a test names.
- component: flang
  files: tools/flang/test/lit.site.cfg.py
  after: lit.llvm.initialize(
  with: config_flag
  lines:
    - config.substitutions.append(('--gcc-toolchain=', '--no-default-config --gcc-toolchain='))
