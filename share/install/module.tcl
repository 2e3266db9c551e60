#%Module
# Written by llboot, format 1. Use it where it is, or copy it into your tree of modules.
module-whatis "LLVM ${version}: ${components}"
conflict llvm
set root ${prefix}
regexp {^(.*)/share/llboot/modulefiles/llvm/} $ModulesCurrentModulefile whole root
proc ModulesHelp {} {
    global root
    puts stderr "LLVM ${version}: ${components}.\nThe compilers need no flag to find their own libraries."
    if {![catch {open $root/share/llboot/offload.txt} notes]} {
        puts stderr [read $notes]
        close $notes
    }
}
${load_modules}${settings}
if {[file exists $root/share/llboot/site/module.tcl]} {
    source $root/share/llboot/site/module.tcl
}
