# Written by llboot, format 1. `. env.sh` puts LLVM ${version} on the PATH.
llvm_root=${prefix}
${settings}
unset llvm_root
