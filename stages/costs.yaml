# Rough relative costs of the lines that Ninja prints, for the time left. The first match counts.
# They are means of real builds (ci/fit_costs.py), but for single files of unit tests outside clang.
# 1 is about half a second on an EPYC (Zen 3). boost's least_cost in training.yaml is in this unit too.
# A second figure is added for each megabyte of a batch's own source files, fitted to those builds.
"thinlto *Linking CXX executable bin/clang-[0-9]*": 3700 # only a stage with thinlto has this word
"thinlto *Linking CXX executable bin/lld": 2400
"*/Unity/unity_pruned_*": 0.05
"*flang/unittests/*Unity/unity_*_cxx.cxx.o": 10
"*unittests/*Unity/unity_*_cxx.cxx.o": 6 350
"*flang/lib/Optimizer/*Unity/unity_*_cxx.cxx.o": 37
"*flang/lib/*/Unity/unity_*_cxx.cxx.o": 217
"*flang/tools/*/Unity/unity_*_cxx.cxx.o": 51
"*mlir/lib/*/Unity/unity_*_cxx.cxx.o": 16
"*mlir/*/Unity/unity_*_cxx.cxx.o": 17
"*clang/lib/*/Unity/unity_*_cxx.cxx.o": 18 45
"*lib/*/Unity/unity_*_cxx.cxx.o": 15 51
"*/Unity/unity_*_cxx.cxx.o": 2 120
"*/flang/runtime/*.cpp.o": 7.5
"*/flang/lib/Lower/*.cpp.o": 125
"*/flang/lib/Evaluate/*.cpp.o": 60
"*/flang/lib/Semantics/*.cpp.o": 52
"*/flang/lib/Frontend*/*.cpp.o": 42
"*/flang/lib/Parser/*.cpp.o": 22
"*/flang/lib/*.cpp.o": 8
"*/flang/tools/*.cpp.o": 55
"*/flang/*.cpp.o": 20
"*clang/unittests/*.cpp.o": 12
"*/unittests/*.cpp.o": 8
"*/mlir/*.cpp.o": 6.5
"*/Support/*.cpp.o": 0.8
"*lib/MC*.cpp.o": 1
"*lib/DebugInfo/*.cpp.o": 1.3
"*clang/lib/Basic/*.cpp.o": 1.5
"*clang/lib/Sema/*.cpp.o": 13
"*clang/lib/*.cpp.o": 5.5
"*lib/Target/*.cpp.o": 5
"*.cpp.o": 4
"*Building *.h.inc...": 0.03 # MLIR's
"*Building *.cpp.inc...": 0.03
"*Building AMDGPUGen*.inc...": 36
"*Building *Gen[A-Z]*.inc...": 5 # a back end's
"*Building *.inc...": 0.2
"*Copying *": 0.02
"*Linking CXX executable*": 0.6
"*": 0.2
