-- Written by llboot, format 1. Use it where it is, or copy it into your tree of modules.
whatis("LLVM ${version}: ${components}")
family("llvm")
local root = ${prefix}
root = myFileName():match("^(.*)/share/llboot/lmod/llvm/") or root
${load_modules}${settings}
local notes = io.open(root .. "/share/llboot/offload.txt")
help("LLVM ${version}: ${components}.\nThe compilers need no flag to find their own libraries.\n" .. (notes and notes:read("*a") or ""))
if notes then notes:close() end
local site = root .. "/share/llboot/site/module.lua"
if isFile(site) then assert(loadfile(site))(root) end
