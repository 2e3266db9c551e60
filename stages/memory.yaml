# The peak memory to expect from one compile, until this work directory has seen the real one.
# Paths start at the root of LLVM's source, and the first pattern that matches counts.
# No compile of a batched build of the default preset took more than this, with what
# the launcher adds for a batch. llvm/MAJOR/peaks.yaml has lower figures for single files.
flang/lib/Lower/*: 6.25G
flang/lib/Frontend/*: 5G
flang/lib/FrontendTool/*: 4G
flang/lib/Semantics/*: 5G
flang/lib/Evaluate/*: 4G
flang/lib/Parser/*: 4G
flang/lib/Optimizer/Builder/*: 2.5G
flang/lib/Common/*: 768M
flang/lib/Decimal/*: 768M
flang/lib/*: 2G
flang/tools/*: 4G
flang/unittests/Decimal/*: 768M
flang/unittests/*: 3G
mlir/lib/Dialect/LLVMIR/*: 2G
mlir/tools/*: 1.75G
mlir/*: 1.5G
clang/lib/Sema/*: 1.5G
clang/lib/AST/*: 1.25G
clang/lib/ARCMigrate/*: 1.25G
clang/lib/CodeGen/*: 1.5G
clang/lib/Frontend/*: 1.5G
clang/lib/ASTMatchers/*: 1.5G
clang/unittests/*: 1.5G
llvm/lib/Passes/*: 1.5G
llvm/lib/Target/AMDGPU/MCTargetDesc/*: 2G
llvm/lib/Target/AMDGPU/AsmParser/*: 1G
"*": 768M
