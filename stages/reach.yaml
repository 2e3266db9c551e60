# What `try` and `bisect` know of which files matter to which tests. Patterns are for paths below the
# root of the source.

# Only a build reads these, or a test that names them.
compiled: "*.@(c|cc|cpp|h|hpp|inc|def|td|S|s|ll|proto)"
# No build and no tool reads these.
prose: "*.@(rst|md|html|png|svg) */docs/* */www/* .git* ?(*/)@(LICENSE|CREDITS|README|CODE_OWNERS|Maintainers)*"
# These decide what is built, or how tests run.
settings: "*CMakeLists.txt *.cmake *.in */lit.*cfg* llvm/utils/lit/*"
tests: "*/@(test|tests|unittests)/*"

# Programs that others start, though no test names them.
starts:
  clang: lld ld.lld clang-linker-wrapper clang-offload-bundler clang-offload-packager llvm-offload-binary llvm-ar
  flang: clang lld ld.lld
  bugpoint: opt llc lli
  lli: lli-child-target
  llvm-jitlink: llvm-jitlink-executor
# lit's settings start these, or give up without them.
lit_needs:
  all: llvm-config FileCheck not count
  clang: clang
  clang-tools-extra: clang
  bolt: clang lld llvm-bolt
  lld: lld
  flang: flang

# The objects that `bisect` compiles without optimization: all but TableGen's, which would run for minutes.
unoptimized: "!(lib/@(Support|TableGen)/*|utils/TableGen/*)"
