# The memory to expect where clang compiles one file of this version, with precompiled headers and
# no debug information. Each figure is at least a tenth above the peaks of a real last stage, the
# making of the headers included. The first pattern that matches counts, and else stages/memory.yaml.
flang/lib/Frontend/FrontendActions.cpp: 5G
flang/lib/Frontend*/*: 2G
flang/lib/Lower/Bridge.cpp: 4G
flang/lib/Lower/ConvertExpr.cpp: 4G
flang/lib/Lower/OpenACC.cpp: 4.25G
flang/lib/Lower/PFTBuilder.cpp: 4G
flang/lib/Lower/OpenMP/*: 4.5G
flang/lib/Lower/*: 3.5G
flang/lib/Semantics/resolve-names.cpp: 2.75G
flang/lib/Semantics/semantics.cpp: 2.5G
flang/lib/Semantics/*: 2.25G
flang/lib/Evaluate/*: 2.25G
flang/lib/Parser/*-parsers.cpp: 2G
flang/lib/Parser/*: 1.5G
flang/lib/Optimizer/Builder/Runtime/Intrinsics.cpp: 2G
flang/lib/Optimizer/CodeGen/CodeGen.cpp: 1.75G
flang/lib/Optimizer/*: 1.5G
flang/tools/bbc/*: 3.75G
flang/tools/*: 1.75G
mlir/lib/CAPI/RegisterEverything/*: 1.5G
mlir/lib/Dialect/LLVMIR/IR/LLVMDialect.cpp: 1.75G
mlir/lib/Dialect/SPIRV/IR/SPIRVDialect.cpp: 1.75G
mlir/lib/*: 1G
mlir/test/*: 1G
mlir/tools/mlir-tblgen/*: 768M
clang/lib/*: 1G
clang/unittests/*: 1G
llvm/lib/Passes/*: 1G
llvm/lib/Target/AMDGPU/MCTargetDesc/*: 1G
