# How `optimize` and `boost` learn what clang spends its time on.

# The training compiles this many of clang's own files, each from another library, and links them.
# BOLT's instrumented clang is far slower, and a layout needs fewer counts: boost gains from one file.
files: {pgo: 48, bolt: 12}
# One after another, these are added to the files' own flags: people compile in all these ways.
variants: ["", "", -g, -O0 -g]

# Whether a profile fits is tried on files of libraries that run in every compile.
fit:
  files: 12
  objects: "*/?(LLVM)@(Core|Support|Analysis).dir/* */?(obj.)clang@(AST|Sema).dir/*"

# -use-gnu-stack leaves a program that strip and patchelf can still work on.
bolt: >-
  -reorder-blocks=ext-tsp -reorder-functions=cdsort -split-functions -split-all-cold -split-eh
  -use-gnu-stack

boost:
  # One file is enough, and an instrumented clang takes eight times as long.
  file: "*/Dominators.cpp"
  flags: -O3 -fPIC -fno-exceptions -ffunction-sections -fdata-sections -Wall -Wextra -pedantic
  # Of costs.yaml. Boosting takes about 250, while every other job compiles as much with the plain
  # clang. A quarter of the rest is then saved.
  least_cost: 1500
  least_cost_per_job: 350
  # BOLT's peak while it instruments, for each byte of clang.
  memory_per_byte: 160
