# GPU architectures by the first and last major version of LLVM that serves them.
#   compiler: clang knows the name
#   runtime:  OpenMP's device runtime serves it too, and the offload library loads its programs
- names: sm_35 sm_37 sm_50 sm_52 sm_53 sm_60 sm_61 sm_62 sm_70 sm_72 sm_75 sm_80 sm_86 sm_87 sm_89 sm_90
  compiler: 18
  runtime: 18
- names: sm_20 sm_21 sm_30 sm_32
  compiler: 18
- names: sm_90a
  compiler: 18
  runtime: 20
- names: sm_100
  compiler: 20
  runtime: 21
- names: sm_100a sm_101 sm_101a sm_120 sm_120a
  compiler: 21
  runtime: 21

- names: >-
    gfx700 gfx701 gfx801 gfx803 gfx900 gfx902 gfx906 gfx908 gfx90a gfx90c gfx942 gfx1010
    gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 gfx1101 gfx1102 gfx1103
    gfx1150 gfx1151
  compiler: 18
  runtime: 18
- names: gfx940 gfx941
  compiler: 18
  runtime: 18
  last: 20
- names: gfx600 gfx601 gfx602
  compiler: 18
- names: gfx702 gfx703 gfx704 gfx705 gfx802 gfx805 gfx810 gfx904 gfx909 gfx1011 gfx1012 gfx1013 gfx1200 gfx1201
  compiler: 18
  runtime: 20
- names: gfx1152 # 19 builds a runtime for it, and then refuses to load its programs
  compiler: 19
  runtime: 20
- names: gfx9-generic gfx10-1-generic gfx10-3-generic gfx11-generic gfx12-generic
  compiler: 19
  runtime: 20
- names: gfx950 gfx1153 gfx9-4-generic
  compiler: 20
  runtime: 20
- names: gfx1250
  compiler: 21
  runtime: 21
- names: sm_88 sm_103 sm_103a sm_110 sm_110a sm_121 sm_121a gfx1251
  compiler: 22
  runtime: 22
- names: >-
    sm_100f sm_101f sm_103f sm_110f sm_120f sm_121f gfx1154 gfx1170 gfx1171 gfx1172 gfx1310
    gfx11-7-generic gfx12-5-generic gfx13-generic
  compiler: 23
  runtime: 23
