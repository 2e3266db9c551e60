# Rough relative costs of the lines that Ninja prints, for the time left. The first match counts.
# Those of batches, TableGen and links are the means of real builds; 30 is 19 s there.
# A second figure is added for each megabyte of a batch's own source files, fitted to those builds.
"*flang/unittests/*Unity/unity_*_cxx.cxx.o": 11
"*unittests/*Unity/unity_*_cxx.cxx.o": 6 350
"*flang/lib/Optimizer/*Unity/unity_*_cxx.cxx.o": 60
"*flang/lib/*/Unity/unity_*_cxx.cxx.o": 320
"*flang/tools/*/Unity/unity_*_cxx.cxx.o": 54
"*mlir/lib/*/Unity/unity_*_cxx.cxx.o": 18
"*mlir/*/Unity/unity_*_cxx.cxx.o": 29
"*clang/lib/*/Unity/unity_*_cxx.cxx.o": 12 54
"*lib/*/Unity/unity_*_cxx.cxx.o": 10 33
"*/Unity/unity_*_cxx.cxx.o": 2 90
"*/flang/runtime/*.cpp.o": 9
"*/flang/*.cpp.o": 20
"*/unittests/*.cpp.o": 8
"*/mlir/*.cpp.o": 7
"*/Support/*.cpp.o": 1.5
"*.cpp.o": 4
"*Building *.h.inc...": 0.05 # MLIR's
"*Building *.cpp.inc...": 0.05
"*Building *Gen[A-Z]*.inc...": 5 # a back end's
"*Building *.inc...": 0.2
"*Copying *": 0.02
"*Linking CXX executable*": 0.6
"*": 0.2
