# What LLVM's versions need of the GPU toolkits. Where the keys are conditions, the first that
# holds counts.
# 23's own recipes build for amdgpu-amd-amdhsa, where its clang does not look.
triple:
  cuda: nvptx64-nvidia-cuda
  amdgpu: amdgcn-amd-amdhsa

# CUDA 13 changed the header of its GPU programs. Older offload runtimes cannot read it.
loads_every_cuda: 21.1.8
newest_cuda:
  llvm<21.1.8: "12"

# The CUDA versions that compile for each GPU. Those not named work with any that is still in use.
cuda_by_gpu:
  - {names: sm_35 sm_37, first: "7.0", last: "11.8"}
  - {names: sm_50 sm_52 sm_53, first: "7.0", last: "12.9"}
  - {names: sm_60 sm_61 sm_62, first: "8.0", last: "12.9"}
  - {names: sm_70, first: "9.0", last: "12.9"}
  - {names: sm_72, first: "9.1", last: "12.9"}
  - {names: sm_75, first: "10.0"}
  - {names: sm_80, first: "11.0"}
  - {names: sm_86, first: "11.1"}
  - {names: sm_87, first: "11.4"}
  - {names: sm_89 sm_90, first: "11.8"}
  - {names: sm_90a, first: "12.0"}
  - {names: sm_100 sm_100a sm_120 sm_120a, first: "12.8"}
  - {names: sm_101 sm_101a, first: "12.8", last: "12.9"}
  - {names: sm_101f, first: "12.9", last: "12.9"}
  - {names: sm_100f sm_103 sm_103a sm_103f sm_120f sm_121 sm_121a sm_121f, first: "12.9"}
  - {names: sm_88 sm_110 sm_110a sm_110f, first: "13.0"}

# The oldest driver that loads what each CUDA makes.
driver_for_cuda: {"11": "450", "12": "525", "13": "580"}

# The version of AMD's code objects that clang writes, and the first ROCm that has it.
rocm_abi:
  llvm<21: 500 5.3
  llvm>=21: 600 6.3

# The AMD GPUs on which a feature can be turned on or off.
amd_features:
  xnack: >-
    gfx801 gfx810 gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx940 gfx941 gfx942 gfx950
    gfx1010 gfx1011 gfx1012 gfx1013 gfx9-generic gfx9-4-generic gfx10-1-generic
  sramecc: gfx906 gfx908 gfx90a gfx940 gfx941 gfx942 gfx950 gfx9-4-generic
