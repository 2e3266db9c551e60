# The peak memory to expect from one compile, until this work directory has seen the real one.
# Paths start at the root of LLVM's source, and the first pattern that matches counts.
flang/lib/Lower/*: 5G
flang/lib/Frontend/*: 5G
flang/lib/FrontendTool/*: 4G
flang/lib/Semantics/*: 4G
flang/lib/Evaluate/*: 4G
flang/lib/Parser/*: 3G
flang/tools/*: 4G
flang/unittests/*: 3G
flang/lib/*: 2G
mlir/*: 1.5G
clang/lib/Sema/*: 1.5G
clang/lib/AST/*: 1.25G
clang/lib/CodeGen/*: 1.5G
clang/lib/Frontend/*: 1.5G
llvm/lib/Passes/*: 1.5G
clang/lib/ASTMatchers/*: 1.5G
clang/unittests/*: 1.5G
"*": 768M
