# llboot's own patches, with the versions and switches that get them. Each starts with the reason for it.
# They come after the user's, and one that does not apply is left out: the source has that fix already.
cstdint-llvm.patch: llvm=18
cstdint-mlir.patch: llvm>=18 llvm<20
no-termio.patch: llvm>=18 llvm<21
no-scc.patch: llvm>=18 llvm<22
gpu-descriptors.patch: llvm=22
nvptx-arrays.patch: llvm=23
multicall-wrappers.patch: multicall llvm>=22 llvm<24
