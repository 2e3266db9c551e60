# As in 19's table. Only LLVM, clang and lld were measured.
clang/lib/*: 1G
clang/tools/*: 1G
llvm/lib/Passes/*: 1.25G
llvm/lib/Target/AMDGPU/*: 1.25G
llvm/lib/Transforms/Vectorize/*: 1G
