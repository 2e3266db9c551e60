# What the store keeps of a stage that is thrown away: what later stages run, include and link.
kept:
  - bin/*
  - lib/clang
  - lib/*-linux-*
  - lib/libbolt_rt_*
  - lib/*.so*
  - include/c++
  - include/*-linux-*
# The step `prepare` writes the .cfg files, and `boost` its own clang. llvm-lit names the work directory.
except: ["bin/*.cfg", "bin/llboot-@(boosted|pruned)*", bin/llvm-lit]
